package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.condition.SideSums;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The calls that lead from the one value of the folded side that an expression reads, outward to
 * the whole expression. They tell whether it rises or falls with that value.
 */
record ArgumentPath(
    JoinScope scope, JoinSide folded, List<ArgumentPath.Step> steps, ArgumentPath.Shape shape) {
  /** How an expression changes as the folded value rises, for one kept row. */
  enum Shape {
    RISING,
    FALLING,
    /** Rising or falling, as the kept row has it. */
    MONOTONE,
    VALLEY,
    PEAK;

    Shape negated() {
      return switch (this) {
        case RISING -> FALLING;
        case FALLING -> RISING;
        case MONOTONE -> MONOTONE;
        case VALLEY -> PEAK;
        case PEAK -> VALLEY;
      };
    }

    boolean isMonotone() {
      return this != VALLEY && this != PEAK;
    }
  }

  /**
   * A call on the way from the argument down to the folded value, and the operand that leads on.
   */
  record Step(RexCall call, int moving) {
    RexNode inner() {
      return operand(call, moving);
    }
  }

  /**
   * Returns null if the argument reads the folded side in several places, or has no known shape.
   */
  static @Nullable ArgumentPath of(JoinScope scope, JoinSide folded, RexNode argument) {
    List<Step> steps = new ArrayList<>();
    RexNode node = argument;
    while (scope.isMixed(node) || Addend.isExactWidening(node) || Addend.isExactAsDouble(node)) {
      RexCall outer = gathered(scope, folded, (RexCall) node);
      List<RexNode> moving =
          outer.operands.stream().filter(operand -> scope.reads(operand, folded)).toList();
      if (moving.size() != 1) {
        return null;
      }
      node = moving.get(0);
      steps.add(0, new Step(outer, outer.operands.indexOf(node)));
    }
    Shape shape = steps.isEmpty() ? null : Shape.RISING;
    for (Step step : steps) {
      shape = shape == null ? null : apply(step, shape);
    }
    return shape == null ? null : new ArgumentPath(scope, folded, steps, shape);
  }

  /** The value of the folded side. */
  RexNode value() {
    return steps.get(0).inner();
  }

  /** The expression with something else in place of the value. */
  RexNode at(RexNode value) {
    RexNode result = value;
    for (Step step : steps) {
      List<RexNode> operands = new ArrayList<>(step.call.operands);
      operands.set(step.moving, result);
      result = step.call.clone(scope.nullable(step.call.getType()), operands);
    }
    return result;
  }

  /** Whether it is NULL where the value is. LEAST and GREATEST make a value even of a NULL. */
  boolean isStrict() {
    return steps.stream().noneMatch(step -> Piecewise.isExtreme(step.call));
  }

  /** Whether it does arithmetic on doubles, which does not keep the order of NaN and infinity. */
  boolean computesWithDoubles() {
    return steps.stream()
        .anyMatch(
            step ->
                !Piecewise.isExtreme(step.call)
                    && SqlTypeUtil.isApproximateNumeric(step.inner().getType()));
  }

  /** The operands beside the path, which are constants and terms of the kept side. */
  List<RexNode> fixedOperands() {
    return steps.stream()
        .flatMap(step -> step.call.operands.stream())
        .filter(operand -> !scope.reads(operand, folded))
        .toList();
  }

  /** The same call with what it reads of the folded side in one operand, if that is possible. */
  private static RexCall gathered(JoinScope scope, JoinSide folded, RexCall outer) {
    if (Piecewise.isExtreme(outer)) {
      return new Piecewise(scope, folded.other(), List.of()).paired(outer);
    }
    List<Addend> addends = Addend.of(scope, outer, node -> !scope.isMixed(node));
    boolean scattered =
        addends.stream().filter(own -> scope.reads(own.value(), folded)).count() > 1;
    SideSums sums = scattered ? SideSums.of(scope, folded, addends) : null;
    return sums == null
        ? outer
        : (RexCall)
            scope.like(
                outer,
                scope.arithmetic(sums.own().getType(), SqlKind.MINUS, sums.own(), sums.rest()));
  }

  /** The shape of a call whose moving operand has the given one, or null if it has none. */
  private static @Nullable Shape apply(Step step, Shape inner) {
    RexCall outer = step.call;
    boolean numeric =
        SqlTypeUtil.isNumeric(outer.getType()) && SqlTypeUtil.isNumeric(step.inner().getType());
    if (outer.isA(List.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.MINUS_PREFIX))
        ? numeric || Addend.isExactSum(outer)
        : ScalarTrait.SECONDS_BETWEEN.holdsFor(outer)) {
      boolean subtracted = !outer.isA(SqlKind.PLUS) && step.moving == outer.operands.size() - 1;
      return subtracted ? inner.negated() : inner;
    } else if (Piecewise.isExtreme(outer)
        || TimeDifferences.isElapsedSeconds(outer)
        || ScalarTrait.EXPONENTIAL.holdsFor(outer)
        || (numeric && outer.isA(SqlKind.CAST))) {
      return inner;
    } else if (ScalarTrait.ABSOLUTE_VALUE.holdsFor(outer)) {
      return inner.isMonotone() ? Shape.VALLEY : null;
    } else if (ScalarTrait.POWER.holdsFor(outer) && step.moving == 1) {
      BigDecimal base = TimeDifferences.number(operand(outer, 0));
      return base == null || base.signum() <= 0
          ? null
          : scaled(inner, base.subtract(BigDecimal.ONE));
    } else if (numeric
        && (outer.isA(SqlKind.TIMES) || (outer.isA(SqlKind.DIVIDE) && step.moving == 0))) {
      return scaled(inner, TimeDifferences.number(operand(outer, 1 - step.moving)));
    }
    return null;
  }

  private static @Nullable Shape scaled(Shape shape, @Nullable BigDecimal factor) {
    if (factor == null || factor.signum() == 0) {
      return shape.isMonotone() ? Shape.MONOTONE : null;
    }
    return factor.signum() > 0 ? shape : shape.negated();
  }
}
