package io.rangefold.planner.fold;

import io.rangefold.planner.condition.CaseArm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Expressions;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The arguments of a call with DISTINCT, and the conditions under which a pair counts. The arms of
 * a CASE cannot be aggregated apart, since two of them may give the same value. But a CASE that has
 * only one value besides NULL is a filter:
 *
 * <pre>
 * CASE WHEN p THEN b.v WHEN q THEN b.v END     becomes     b.v FILTER (WHERE p OR q)
 * </pre>
 */
record DistinctArguments(List<RexNode> filter, List<RexNode> values) {
  static DistinctArguments of(JoinScope scope, List<RexNode> filter, List<RexNode> arguments) {
    List<CaseArm> arms =
        (arguments.size() == 1 ? CaseArm.of(scope, arguments.get(0)) : List.<CaseArm>of())
            .stream().filter(arm -> !RexUtil.isNullLiteral(arm.value(), true)).toList();
    if (arms.stream().map(CaseArm::value).distinct().count() != 1) {
      return new DistinctArguments(filter, arguments);
    }
    RexNode any =
        RexUtil.composeDisjunction(
            scope.rex(), arms.stream().map(arm -> scope.and(arm.conditions())).toList());
    return of(scope, Expressions.concat(filter, List.of(any)), List.of(arms.get(0).value()));
  }

  /**
   * Whether any row may stand for those with equal values. One month equals 30 days, yet a group
   * that meets only one of them must not sum the other.
   */
  boolean areInterchangeable(AggregateCall call) {
    return AggregateTrait.COUNTS.holdsFor(call)
        || values.stream().noneMatch(value -> SqlTypeUtil.isInterval(value.getType()));
  }

  boolean areOf(JoinScope scope, JoinSide side) {
    return values.stream().allMatch(value -> scope.isWithin(value, side))
        && values.stream().anyMatch(value -> scope.reads(value, side));
  }
}
