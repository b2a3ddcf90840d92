package io.rangefold.engine.translate;

import com.google.common.collect.ImmutableList;
import io.rangefold.engine.function.Lambda;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/**
 * Stands for a subquery within a validated expression; the call's operands are compared with it.
 */
public final class SubqueryOperator extends SqlSpecialOperator implements Lambda.OverRows {
  private final SqlOperator use;
  private final BoundQuery query;
  private final List<DataType> types;

  /**
   * Makes the operator of one subquery.
   *
   * @param use SCALAR_QUERY, EXISTS, IN or a SOME
   * @param types what the subquery's columns are cast to
   * @param number tells it from the statement's other subqueries
   */
  public SubqueryOperator(SqlOperator use, BoundQuery query, List<DataType> types, int number) {
    super(use.getName() + " " + number, SqlKind.OTHER);
    this.use = use;
    this.query = query;
    this.types = types;
  }

  public static boolean occursIn(RexNode node) {
    return node instanceof RexCall call
        && (call.op instanceof SubqueryOperator
            || call.operands.stream().anyMatch(SubqueryOperator::occursIn));
  }

  /** A subquery may be volatile, and each copy of it would be planned and run by itself. */
  @Override
  public boolean isDeterministic() {
    return false;
  }

  RexNode translate(List<RexNode> operands, Translator translator, InputScope outer) {
    RelNode plan = translator.translate(query, types, outer);
    return switch (use.getKind()) {
      case SCALAR_QUERY -> RexSubQuery.scalar(plan);
      case EXISTS -> RexSubQuery.exists(plan);
      case IN -> RexSubQuery.in(plan, ImmutableList.copyOf(operands));
      default -> RexSubQuery.some(plan, ImmutableList.copyOf(operands), (SqlQuantifyOperator) use);
    };
  }
}
