package io.rangefold.planner.fold;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.fold.Folding.Repetition;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * The pairs of a fold whose folded rows pass some tests.
 *
 * @param present values of the folded side that must not be NULL either
 */
record Selection(
    JoinScope scope,
    PartialCollector partials,
    int pairSet,
    List<RexNode> tests,
    List<RexNode> present) {

  /** The pairs whose folded rows pass further tests. */
  Selection where(List<RexNode> further) {
    return new Selection(scope, partials, pairSet, Expressions.concat(tests, further), present);
  }

  Selection having(List<RexNode> values) {
    return new Selection(scope, partials, pairSet, tests, values);
  }

  /** An aggregate of these pairs' folded rows, which skips a row with a NULL argument. */
  Partial partial(SqlAggFunction function, List<RexNode> arguments, RelDataType type) {
    List<RexNode> skipped =
        arguments.stream()
            .filter(Risk::isSafe)
            .flatMap(argument -> JoinScope.nullSources(argument).stream())
            .toList();
    boolean implied = skipped.containsAll(present) && arguments.stream().allMatch(Risk::isSafe);
    List<RexNode> guards = implied ? tests : allTests();
    return new Partial(
        function,
        arguments.stream().map(argument -> scope.onlyIf(guards, argument)).toList(),
        type,
        false);
  }

  int add(SqlAggFunction function, List<RexNode> arguments, RelDataType type) {
    return partials.add(pairSet, partial(function, arguments, type));
  }

  /**
   * The partial that counts the pairs. A count of one value is read from its sum, if it has one.
   */
  int count() {
    return present.size() == 1 && tests.isEmpty()
        ? add(SqlStdOperatorTable.COUNT, present, scope.type(SqlTypeName.BIGINT))
        : partials.count(pairSet, allTests());
  }

  /** The number of pairs, for a term of the kept side to read. */
  RexNode pairs() {
    return partials.expose(pairSet, count());
  }

  /** Whether each kept row with a match has a pair here. */
  boolean isEverything() {
    return pairSet == 0 && tests.isEmpty() && present.isEmpty();
  }

  /** A kept row may have matches and yet none in this selection, and must not fail then. */
  RexNode guarded(RexNode term) {
    return Risk.isSafe(term) || isEverything() ? term : ifAny(pairs(), term);
  }

  RexNode ifAny(RexNode pairs, RexNode term) {
    RexNode none = scope.rex().makeZeroLiteral(pairs.getType());
    return scope.onlyIf(List.of(scope.call(SqlStdOperatorTable.GREATER_THAN, pairs, none)), term);
  }

  /** Terms of the kept side, once for each pair. */
  Repetition repeat(List<RexNode> arguments) {
    return new Repetition(pairSet, count(), arguments.stream().map(this::guarded).toList());
  }

  private List<RexNode> allTests() {
    return Expressions.concat(tests, scope.notNull(present));
  }
}
