package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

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
import org.jspecify.annotations.Nullable;

/**
 * Rewrites an inequality of exact sums in which each LEAST or GREATEST picks the operand that is
 * worst for it. Such an inequality holds if it does for every choice of operands that are not NULL.
 *
 * <pre>
 * LEAST(a.e, b.e) - GREATEST(a.s, b.s) &gt; c
 *     a.e - a.s &gt; c, a.e - b.s &gt; c, b.e - a.s &gt; c, b.e - b.s &gt; c | a.e IS NULL, ... | ...
 * </pre>
 *
 * The other choices only make the difference larger, perhaps too large to compute, as where an
 * interval ends at infinity. A comparison that fails must therefore count as TRUE.
 */
record ExtremeSums(JoinScope scope) {

  /** Each multiplies the alternatives by three. */
  private static final int MAX_EXTREMES = 2;

  /** Tests for NULL, and an inequality for each choice of the other operands. */
  private record Choices(List<RexNode> nullTests, List<RexNode> inequalities) {}

  /** Disjoint conjunctions, of which the first has no NULL, or null if the form is another. */
  @Nullable List<List<RexNode>> alternatives(RexNode inequality) {
    List<RexCall> extremes = worstCases(inequality);
    if (extremes.isEmpty() || extremes.size() > MAX_EXTREMES) {
      return null;
    }
    List<Choices> all = List.of(new Choices(List.of(), List.of(inequality)));
    for (RexCall extreme : extremes) {
      all = all.stream().flatMap(choices -> choose(choices, extreme)).toList();
    }
    RexNode sample = UnlessFails.of(scope.rex(), inequality);
    if (scope.isOpaque(sample) || !all.get(0).inequalities.stream().allMatch(this::isPlain)) {
      return null;
    }
    return all.stream()
        .map(
            choices ->
                Expressions.concat(
                    choices.nullTests,
                    choices.inequalities.stream()
                        .map(each -> UnlessFails.of(scope.rex(), each))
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
        if (addend.value() instanceof RexCall call
            && scope.isMixed(call)
            && worst.holdsFor(call)
            && call.getOperands().size() == 2
            && call.getOperands().stream().noneMatch(scope::isMixed)) {
          extremes.add(call);
        } else if (scope.isMixed(addend.value())) {
          return List.of();
        }
      }
    }
    return extremes.stream().distinct().toList();
  }

  private Stream<Choices> choose(Choices choices, RexCall extreme) {
    List<RexNode> first = replace(choices.inequalities, extreme, operand(extreme, 0));
    List<RexNode> second = replace(choices.inequalities, extreme, operand(extreme, 1));
    return Stream.of(
        new Choices(choices.nullTests, Expressions.concat(first, second)),
        new Choices(withNull(choices, operand(extreme, 0)), second),
        new Choices(withNull(choices, operand(extreme, 1)), first));
  }

  private List<RexNode> withNull(Choices choices, RexNode value) {
    return Expressions.concat(choices.nullTests, List.of(scope.call(IS_NULL, value)));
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
        && !(scope.isMixed(inequality) && new BoundExtractor(scope).of(inequality).isEmpty());
  }
}
