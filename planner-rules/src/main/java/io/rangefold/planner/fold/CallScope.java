package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.DisjointForm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * An aggregate call over some of a join's pairs, and where to put what its parts need.
 *
 * @param conditions those of the call's filter, and of the arms that lead to these pairs
 */
record CallScope(
    JoinScope scope,
    JoinSide kept,
    PartialCollector partials,
    Folding.Split split,
    AggregateCall call,
    List<RexNode> conditions) {

  /** The least power of two that the runtime does not count as moderate. */
  private static final double LEAST_EXTREME = 0x1p201;

  CallScope where(List<RexNode> further) {
    return new CallScope(
        scope, kept, partials, split, call, Expressions.concat(conditions, further));
  }

  Piecewise pieces() {
    return new Piecewise(scope, kept, List.of())
        .given(List.of(partials.condition()))
        .given(conditions);
  }

  boolean readsFolded(RexNode expression) {
    return scope.reads(expression, kept.other());
  }

  /** Adds a fold for these pairs, unless they differ from another's only by the folded rows. */
  Selection select() throws NotFoldable {
    List<RexNode> conjuncts = DisjointForm.conjuncts(scope, conditions);
    // A test that can fail may rely on one of the fold's, so it must be evaluated with the
    // arguments.
    List<RexNode> tests = within(kept.other());
    List<RexNode> further =
        conjuncts.stream().filter(conjunct -> !tests.contains(conjunct)).toList();
    // Likewise a key or a bound that can fail may rely on a test, which the fold then needs too.
    int pairSet = partials.where(further.stream().anyMatch(this::needsGuard) ? conjuncts : further);
    return new Selection(scope, partials, pairSet, tests, List.of());
  }

  /** Arithmetic of the kept side, as in {@code a.ts - 5}, is not worth a fold for each test. */
  private boolean needsGuard(RexNode expression) {
    if (scope.isMixed(expression)) {
      return ((RexCall) expression).getOperands().stream().anyMatch(this::needsGuard);
    }
    return !Risk.of(expression)
        .atMost(scope.isWithin(expression, kept) ? Risk.OVERFLOW : Risk.NONE);
  }

  /** Leaves to the pairs the rows in which a double of one side is infinite or extreme. */
  void requireModerate(RexNode value) {
    if (mayBeExtreme(value)) {
      split.doubles().add(whereNeeded(value));
    }
  }

  /** Leaves to them also the rows in which it is NaN. */
  void requireModerateNumber(RexNode value) {
    if (mayBeExtreme(value)) {
      RexNode most = scope.literal(Double.MAX_VALUE);
      refuse(scope.call(SqlStdOperatorTable.GREATER_THAN, scope.like(most, value), most), value);
    }
  }

  /**
   * Leaves to them the rows in which a number without its point, times a DOUBLE, reaches a limit.
   */
  void requireBelow(RexNode number, RexNode factor, double limit) {
    boolean certain =
        !Factors.isDouble(number)
            && Factors.isSmallLiteral(factor)
            && Math.pow(10, number.getType().getPrecision()) * Math.abs(Factors.valueOf(factor))
                < limit;
    if (!certain) {
      double unscaled = Math.pow(10, Addend.scale(number.getType()));
      List<RexNode> factors =
          List.of(
              scope.like(factor, number), factor, scope.literal(unscaled * LEAST_EXTREME / limit));
      requireModerateNumber(
          Factors.product(
              scope, factors.stream().map(own -> new Factors.Factor(own, false)).toList()));
    }
  }

  /** Requires ordinary values of some factors. */
  void requireFactors(List<Factors.Factor> factors, boolean refusesNaN) {
    for (Factors.Factor factor : factors) {
      if (factor.divides()) {
        requireDivisor(factor.value());
      }
      if (refusesNaN) {
        requireModerateNumber(factor.value());
      } else if (!factor.divides()) {
        requireModerate(factor.value());
      }
    }
  }

  /**
   * Leaves to the pairs the rows in which a DOUBLE is zero, since the pairs decide if that fails.
   */
  private void requireDivisor(RexNode value) {
    if (!Factors.isSmallLiteral(value)) {
      refuse(scope.call(SqlStdOperatorTable.EQUALS, value, scope.literal(0)), value);
    }
  }

  /**
   * Notes a folded time as a number, which fails at infinity. The pairs would not, if all its
   * partners fail some tests and so make the argument NULL.
   */
  void requireFinite(RexNode number, List<RexNode> keptTests) {
    if (!keptTests.isEmpty()) {
      split.dates().add(whereNeeded(number));
      split.dates().add(scope.onlyIf(keptTests, scope.rex().makeExactLiteral(BigDecimal.ZERO)));
    }
  }

  private void refuse(RexNode test, RexNode value) {
    RexNode extreme = scope.literal(Double.MAX_VALUE);
    split.doubles().add(whereNeeded(scope.choice(test, extreme, scope.like(extreme, value))));
  }

  private static boolean mayBeExtreme(RexNode value) {
    return SqlTypeUtil.isApproximateNumeric(value.getType())
        && !Addend.isExactAsDouble(value)
        && !Factors.isSmallLiteral(value);
  }

  private RexNode whereNeeded(RexNode value) {
    return scope.onlyIf(within(scope.sideOf(value)), value);
  }

  private List<RexNode> within(JoinSide side) {
    return DisjointForm.conjuncts(scope, conditions).stream()
        .filter(conjunct -> scope.isWithin(conjunct, side))
        .toList();
  }
}
