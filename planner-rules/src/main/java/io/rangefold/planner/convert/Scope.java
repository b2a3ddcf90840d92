package io.rangefold.planner.convert;

import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.subquery.SubqueryJoins;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;

/**
 * Imports the expressions of one operator. Their subqueries and window calls become operators over
 * its input.
 */
final class Scope {
  private final Planning planning;
  private final Importer importer;
  private final List<Integer> columns;
  private final PendingWindows windows;
  private Plan rows;

  Scope(Planning planning, Importer importer, Projected input) {
    this.planning = planning;
    this.importer = importer;
    this.columns = input.columns();
    this.windows = new PendingWindows(planning);
    this.rows = input.plan();
  }

  /** The input, with what the expressions so far need. */
  Plan rows() {
    rows = windows.addTo(rows);
    return rows;
  }

  Plan filter(RexNode condition) {
    List<RexNode> conditions = conjuncts(condition);
    return Filter.of(rows(), conditions);
  }

  List<RexNode> conjuncts(RexNode condition) {
    return planning.simplifier().conjuncts(planning.simplifier().simplify(test(condition)));
  }

  /** Renumbers a condition whose being unknown counts as false, and so needs no telling apart. */
  private RexNode test(RexNode condition) {
    if (condition instanceof RexSubQuery query) {
      return join(query, /* twoValued= */ true);
    } else if (condition instanceof RexCall call && call.isA(Set.of(SqlKind.AND, SqlKind.OR))) {
      return call.clone(call.getType(), call.getOperands().stream().map(this::test).toList());
    }
    return condition.accept(new Renumbering());
  }

  private RexNode join(RexSubQuery query, boolean twoValued) {
    List<RexNode> operands = query.getOperands().stream().map(this::convert).toList();
    SubqueryJoins joins = new SubqueryJoins(planning, rows());
    RexNode value = joins.valueOf(query, operands, () -> importer.convert(query.rel), twoValued);
    rows = joins.rows();
    return value;
  }

  RexNode convert(RexNode expression) {
    return planning.simplifier().simplify(expression.accept(new Renumbering()));
  }

  private final class Renumbering extends RexShuttle {
    @Override
    public RexNode visitInputRef(RexInputRef ref) {
      return planning.ref(columns.get(ref.getIndex()));
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
      RexCorrelVariable variable = (RexCorrelVariable) access.getReferenceExpr();
      return planning.ref(importer.correlated(variable.id).get(access.getField().getIndex()));
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery query) {
      return join(query, /* twoValued= */ false);
    }

    @Override
    public RexNode visitOver(RexOver call) {
      RexOver renumbered = (RexOver) super.visitOver(call);
      if (windows.feed(renumbered)) {
        rows = windows.addTo(rows);
      }
      return planning.ref(windows.add(renumbered, rows.columns()));
    }
  }
}
