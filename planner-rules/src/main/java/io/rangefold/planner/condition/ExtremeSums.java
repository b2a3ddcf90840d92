package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_FALSE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.UNARY_MINUS;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.planner.plan.UnlessFails;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites an inequality of sums in which each LEAST or GREATEST picks the operand that is worst
 * for it. Such an inequality holds if it does for every choice of operands that are not NULL.
 *
 * <pre>
 * LEAST(a.e, b.e) - GREATEST(a.s, b.s) &gt; c
 *     a.e - a.s &gt; c, a.e - b.s &gt; c, b.e - a.s &gt; c, b.e - b.s &gt; c | a.e IS NULL, ... | ...
 * </pre>
 *
 * The other choices only make the difference larger, perhaps too large to compute, as where an
 * interval ends at infinity. A comparison that fails must therefore count as TRUE.
 *
 * <p>Doubles are taken only in just this form. NaN is the greatest of them, so a difference that is
 * NaN passes, and a start that is NaN decides alone.
 */
record ExtremeSums(JoinScope scope) {

  /** Each multiplies the alternatives by three or five. */
  private static final int MAX_EXTREMES = 2;

  /** Tests that rule out some operands, and an inequality for each choice of the others. */
  private record Choices(List<RexNode> tests, List<RexNode> inequalities) {
    Choices with(List<RexNode> chosen, RexNode... further) {
      return new Choices(Expressions.concat(tests, List.of(further)), chosen);
    }
  }

  /** Disjoint conjunctions, of which the first has no NULL, or null if the form is another. */
  @Nullable List<List<RexNode>> alternatives(RexNode inequality) {
    List<RexCall> exact = worstCases(inequality);
    List<RexCall> extremes = exact.isEmpty() ? ofFloatingLength(inequality) : exact;
    if (extremes.isEmpty() || extremes.size() > MAX_EXTREMES) {
      return null;
    }
    List<Choices> all = List.of(new Choices(List.of(), List.of(inequality)));
    for (RexCall extreme : extremes) {
      all = all.stream().flatMap(choices -> choose(choices, extreme)).toList();
    }
    RexNode sample = UnlessFails.ofBound(scope.rex(), inequality);
    if (scope.isOpaque(sample) || !all.get(0).inequalities.stream().allMatch(this::isPlain)) {
      return null;
    }
    return all.stream()
        .map(
            choices ->
                Expressions.concat(
                    choices.tests,
                    choices.inequalities.stream()
                        .map(each -> UnlessFails.ofBound(scope.rex(), each))
                        .toList()))
        .toList();
  }

  /** The extremes over both sides that are added or subtracted, if all are the worst case. */
  private List<RexCall> worstCases(RexNode inequality) {
    List<RexCall> extremes = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      boolean wantsLess = JoinScope.isLess(inequality.getKind()) == (i == 0);
      for (Addend addend :
          Addend.ofRounded(scope, operand(inequality, i), node -> !scope.isMixed(node))) {
        ScalarTrait worst =
            wantsLess != addend.negated() ? ScalarTrait.GREATEST : ScalarTrait.LEAST;
        if (isAcrossSides(addend.value(), worst)) {
          extremes.add((RexCall) addend.value());
        } else if (scope.isMixed(addend.value())) {
          return List.of();
        }
      }
    }
    return extremes.stream().distinct().toList();
  }

  private List<RexCall> ofFloatingLength(RexNode inequality) {
    int greater = JoinScope.isLess(inequality.getKind()) ? 1 : 0;
    RexNode length = operand(inequality, greater);
    return SqlTypeUtil.isApproximateNumeric(length.getType())
            && length.isA(SqlKind.MINUS)
            && isAcrossSides(operand(length, 0), ScalarTrait.LEAST)
            && isAcrossSides(operand(length, 1), ScalarTrait.GREATEST)
            && TimeDifferences.number(operand(inequality, 1 - greater)) != null
        ? List.of((RexCall) operand(length, 0), (RexCall) operand(length, 1))
        : List.of();
  }

  /** Whether a value is the given extreme of an operand of each side. */
  private boolean isAcrossSides(RexNode value, ScalarTrait extreme) {
    return extreme.holdsFor(value)
        && scope.isMixed(value)
        && ((RexCall) value).getOperands().size() == 2
        && ((RexCall) value).getOperands().stream().noneMatch(scope::isMixed);
  }

  private Stream<Choices> choose(Choices choices, RexCall extreme) {
    RexNode one = operand(extreme, 0);
    RexNode two = operand(extreme, 1);
    List<RexNode> first = replace(choices.inequalities, extreme, one);
    List<RexNode> second = replace(choices.inequalities, extreme, two);
    List<RexNode> both = Expressions.concat(first, second);
    Stream<Choices> withNull =
        Stream.of(
            choices.with(second, scope.call(IS_NULL, one)),
            choices.with(first, scope.call(IS_NULL, two)));
    if (!SqlTypeUtil.isApproximateNumeric(extreme.getType())
        || ScalarTrait.LEAST.holdsFor(extreme)) {
      return Stream.concat(Stream.of(choices.with(both)), withNull);
    }
    RexNode oneIsNumber = scope.call(IS_FALSE, isNaN(one));
    return Stream.concat(
        Stream.of(
            choices.with(both, oneIsNumber, scope.call(IS_FALSE, isNaN(two))),
            choices.with(first, isNaN(one), scope.call(IS_NOT_NULL, two)),
            choices.with(second, oneIsNumber, isNaN(two))),
        withNull);
  }

  /** Only NaN is greater than zero with either sign. */
  private RexNode isNaN(RexNode value) {
    RexNode zero = scope.rex().makeZeroLiteral(value.getType());
    RexNode negated = scope.rex().makeCall(value.getType(), UNARY_MINUS, List.of(value));
    return scope.and(
        List.of(scope.call(GREATER_THAN, value, zero), scope.call(GREATER_THAN, negated, zero)));
  }

  private List<RexNode> replace(List<RexNode> inequalities, RexCall extreme, RexNode chosen) {
    return new RexShuttle() {
      @Override
      public RexNode visitCall(RexCall call) {
        return call.equals(extreme)
            ? scope.like(extreme, chosen)
            : call.clone(
                scope.rex().getTypeFactory().createTypeWithNullability(call.getType(), true),
                visitList(call.getOperands()));
      }
    }.visitList(inequalities);
  }

  /** Whether an inequality is a bound or reads one side, and needs no other to guard it. */
  private boolean isPlain(RexNode inequality) {
    return Risk.of(inequality).atMost(Risk.OVERFLOW)
        && !(scope.isMixed(inequality)
            && new BoundExtractor(scope)
                .of(UnlessFails.ofBound(scope.rex(), inequality))
                .isEmpty());
  }
}
