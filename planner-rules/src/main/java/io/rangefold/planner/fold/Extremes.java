package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.condition.SideSums;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart MIN or MAX of an argument that reads one value of the folded side, and is at its
 * extreme where that value is. The least of {@code b.ts - a.ts} is the least {@code b.ts}, less
 * {@code a.ts}; the greatest of {@code a.w * b.v} comes from the least or the greatest {@code b.v}.
 *
 * <p>The argument is evaluated as written at those values, so it rounds as it does for the pairs.
 */
record Extremes(CallScope call) {
  /** How an expression changes as the folded value rises, for one kept row. */
  private enum Shape {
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

    /** The extremes of the folded value, one of which gives the greatest of the expression. */
    List<SqlAggFunction> peaks() {
      return switch (this) {
        case RISING -> List.of(SqlStdOperatorTable.MAX);
        case FALLING -> List.of(SqlStdOperatorTable.MIN);
        case MONOTONE, VALLEY -> List.of(SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX);
        case PEAK -> List.of();
      };
    }
  }

  /**
   * A call on the way from the argument down to the folded value, and the operand that leads on.
   */
  private record Step(RexCall call, int moving) {
    RexNode inner() {
      return operand(call, moving);
    }
  }

  /** The parts of the call, or null if the argument has another form. */
  @Nullable List<Part> of(RexNode argument) throws NotFoldable {
    List<Step> path = pathOf(argument);
    List<SqlAggFunction> ends = ends(path, AggregateTrait.MAXIMUM.holdsFor(call.call()));
    return ends.isEmpty() ? null : parts(path, ends);
  }

  /**
   * The orders of the folded value, one of which begins with a row that has the greatest or the
   * least key; none if the key has another form. A negated value is in descending order.
   */
  List<Addend> orders(RexNode key, boolean greatest) {
    List<Step> path = pathOf(key);
    List<SqlAggFunction> ends = ends(path, greatest);
    if (ends.isEmpty() || path.stream().anyMatch(step -> Piecewise.isExtreme(step.call))) {
      return List.of();
    }
    requireOrdinaryDoubles(path);
    return ends.stream()
        .map(end -> new Addend(path.get(0).inner(), AggregateTrait.MAXIMUM.holdsFor(end)))
        .toList();
  }

  private List<SqlAggFunction> ends(List<Step> path, boolean greatest) {
    Shape shape = path.isEmpty() ? null : Shape.RISING;
    for (Step step : path) {
      shape = shape == null ? null : apply(step, shape);
    }
    return shape == null ? List.of() : (greatest ? shape : shape.negated()).peaks();
  }

  private List<Part> parts(List<Step> path, List<SqlAggFunction> ends) throws NotFoldable {
    JoinScope scope = call.scope();
    RexNode value = path.get(0).inner();
    Selection selection = call.select();
    List<Part> parts = new ArrayList<>();
    for (SqlAggFunction end : ends) {
      int best = selection.add(end, List.of(value), scope.nullable(value.getType()));
      parts.add(selection.repeat(at(path, call.partials().expose(selection.pairSet(), best))));
    }
    if (path.stream().anyMatch(step -> Piecewise.isExtreme(step.call))
        && !call.pieces().isPresent(value)) {
      // LEAST and GREATEST make a value even of a NULL.
      Selection absent = selection.where(List.of(scope.call(SqlStdOperatorTable.IS_NULL, value)));
      parts.add(
          absent.repeat(at(path, scope.rex().makeNullLiteral(scope.nullable(value.getType())))));
    }
    requireOrdinaryDoubles(path);
    return parts;
  }

  /** Arithmetic on NaN and the infinities does not keep their order. */
  private void requireOrdinaryDoubles(List<Step> path) {
    for (Step step : path) {
      if (!Piecewise.isExtreme(step.call)
          && SqlTypeUtil.isApproximateNumeric(step.inner().getType())) {
        path.stream()
            .flatMap(each -> each.call.operands.stream())
            .filter(operand -> !call.readsFolded(operand) || operand.equals(path.get(0).inner()))
            .forEach(call::requireModerateNumber);
        return;
      }
    }
  }

  private List<RexNode> at(List<Step> path, RexNode value) {
    RexNode result = value;
    for (Step step : path) {
      List<RexNode> operands = new ArrayList<>(step.call.operands);
      operands.set(step.moving, result);
      result = step.call.clone(call.scope().nullable(step.call.getType()), operands);
    }
    return List.of(result);
  }

  /** The steps from the folded value outward; none if the argument reads it in several places. */
  private List<Step> pathOf(RexNode argument) {
    List<Step> path = new ArrayList<>();
    RexNode node = argument;
    while (call.scope().isMixed(node)
        || Addend.isExactWidening(node)
        || Addend.isExactAsDouble(node)) {
      RexCall outer = gathered((RexCall) node);
      List<RexNode> moving = outer.operands.stream().filter(call::readsFolded).toList();
      if (moving.size() != 1) {
        return List.of();
      }
      node = moving.get(0);
      path.add(0, new Step(outer, outer.operands.indexOf(node)));
    }
    return path;
  }

  /** The same call with what it reads of the folded side in one operand, if that is possible. */
  private RexCall gathered(RexCall outer) {
    JoinScope scope = call.scope();
    if (Piecewise.isExtreme(outer)) {
      return call.pieces().paired(outer);
    }
    List<Addend> addends = Addend.of(scope, outer, node -> !scope.isMixed(node));
    boolean scattered = addends.stream().filter(own -> call.readsFolded(own.value())).count() > 1;
    SideSums sums = scattered ? SideSums.of(scope, call.kept().other(), addends) : null;
    return sums == null
        ? outer
        : (RexCall)
            scope.like(
                outer,
                scope.arithmetic(sums.own().getType(), SqlKind.MINUS, sums.own(), sums.rest()));
  }

  /** The shape of a call whose moving operand has the given one, or null if it has none. */
  private @Nullable Shape apply(Step step, Shape inner) {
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
