package io.rangefold.engine.translate;

import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.typing.GeneratorOperator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites validated expressions in terms of the input of one operator. A value that this input
 * lacks is looked up in the scopes of the enclosing queries, and becomes a correlated reference. If
 * no scope has it, the query is in error: it has an ungrouped column, or an aggregate or window
 * function in the wrong clause.
 */
final class InputScope extends RexShuttle {
  private final Translator translator;
  private final RelDataType rowType;
  private final Map<RexNode, Integer> columns;
  private final @Nullable InputScope outer;
  private final String clause;
  private final ImmutableBitSet.Builder correlatedColumns = ImmutableBitSet.builder();
  private @Nullable CorrelationId correlation;

  InputScope(
      Translator translator,
      RelDataType rowType,
      Map<RexNode, Integer> columns,
      @Nullable InputScope outer,
      String clause) {
    this.translator = translator;
    this.rowType = rowType;
    this.columns = columns;
    this.outer = outer;
    this.clause = clause;
  }

  /** The variable by which subqueries have referred to this scope's row, if any has. */
  Set<CorrelationId> variables() {
    return correlation == null ? Set.of() : Set.of(correlation);
  }

  ImmutableBitSet correlatedColumns() {
    return correlatedColumns.build();
  }

  @Override
  public RexNode visitInputRef(RexInputRef column) {
    RexNode found = find(column);
    if (found == null) {
      throw translator.misplaced(
          column,
          clause.equals(SelectTranslator.ORDER_BY_DISTINCT)
              ? "With SELECT DISTINCT, ORDER BY can use only what is selected, and %s is not"
              : "Column %s must be in GROUP BY or inside an aggregate");
    }
    return found;
  }

  @Override
  public RexNode visitOver(RexOver over) {
    RexNode found = own(over);
    if (found == null) {
      throw translator.misplaced(over, "Window function %s is not allowed in " + clause);
    }
    return found;
  }

  /** The window function itself, over this scope's input. */
  RexNode window(RexOver over) {
    return super.visitOver(over);
  }

  @Override
  public RexNode visitDynamicParam(RexDynamicParam parameter) {
    return translator.casts().typed(parameter);
  }

  @Override
  public RexNode visitCall(RexCall call) {
    boolean aggregate = call.op instanceof AggregateOperator;
    RexNode found = aggregate ? find(call) : own(call);
    if (found != null) {
      return found;
    }
    if (aggregate) {
      throw translator.misplaced(call, "Aggregate %s is not allowed in " + clause);
    } else if (call.op instanceof GeneratorOperator generator) {
      throw generator.misplaced();
    }
    List<RexNode> operands = visitList(call.operands);
    if (call.op instanceof SubqueryOperator subquery) {
      return subquery.translate(operands, translator, this);
    }
    RelDataTypeFactory types = translator.cluster().getTypeFactory();
    return call.clone(
        types.createTypeWithNullability(call.getType(), isNullable(call, operands)), operands);
  }

  /** Validation took every column to be nullable, since that depends on the joins above it. */
  private static boolean isNullable(RexCall call, List<RexNode> operands) {
    Predicate<RexNode> nullable = operand -> operand.getType().isNullable();
    return switch (call.getKind()) {
      case COALESCE -> operands.stream().allMatch(nullable);
      case AND, OR, CASE, SEARCH -> operands.stream().anyMatch(nullable);
      default ->
          call.getType().isNullable()
              && (Strong.policy(call) != Strong.Policy.ANY
                  || call.getKind() == SqlKind.SAFE_CAST
                  || (call.op instanceof ScalarOperator function && function.makesNulls())
                  || operands.stream().anyMatch(nullable));
    };
  }

  private @Nullable RexNode own(RexNode expression) {
    Integer position = columns.get(expression);
    return position == null ? null : RexInputRef.of(position, rowType);
  }

  private @Nullable RexNode find(RexNode expression) {
    RexNode own = own(expression);
    for (InputScope scope = outer; own == null && scope != null; scope = scope.outer) {
      Integer position = scope.columns.get(expression);
      if (position != null) {
        return scope.correlate(position);
      }
    }
    return own;
  }

  private RexNode correlate(int position) {
    if (correlation == null) {
      correlation = translator.cluster().createCorrel();
    }
    correlatedColumns.set(position);
    RexBuilder builder = translator.cluster().getRexBuilder();
    return builder.makeFieldAccess(builder.makeCorrel(rowType, correlation), position);
  }
}
