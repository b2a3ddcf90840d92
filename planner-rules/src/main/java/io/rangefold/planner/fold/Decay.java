package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.fold.Factors.Factor;
import io.rangefold.planner.fold.Folding.Decayed;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * EXP or POWER of a constant times a difference between the sides, as a product of a power of two
 * for each side. {@code EXP((b.t - a.t) / 60.0)} is {@code 2^(b.t * r)} times {@code 2^(a.t * -r)}.
 * The runtime multiplies keys by rates exactly, and keeps each power's exponent apart from its
 * digits, so neither the size of the keys nor the length of the history costs any precision.
 */
record Decay(CallScope call, Presence presence, Power kept, Power folded) {
  /** The exponents of two powers must add up within a word. */
  private static final double MAX_EXPONENT = 0x1p62;

  /** Two to the power of {@code key * rate}, where an exact key counts without its point. */
  record Power(RexNode key, RexNode rate) {}

  /** Returns null if the factor is no such power. */
  static @Nullable Decay of(CallScope call, Presence presence, Factor power) {
    JoinScope scope = call.scope();
    RexNode value = power.value();
    boolean natural = ScalarTrait.EXPONENTIAL.holdsFor(value);
    if (!natural && !(ScalarTrait.POWER.holdsFor(value) && isConstant(operand(value, 0)))) {
      return null;
    }
    RexNode written = scope.like(value, operand(value, natural ? 0 : 1));
    ScaledDifference exponent = ScaledDifference.of(call, presence.pieces(), written);
    if (exponent == null || !exponent.factors().stream().allMatch(own -> isConstant(own.value()))) {
      return null;
    }
    List<Factor> base = new ArrayList<>();
    base.add(new Factor(scope.literal((power.divides() ? -1 : 1) / Math.log(2)), false));
    if (!natural) {
      base.add(new Factor(logarithm(scope, value), false));
    }
    return new Decay(
        call,
        presence,
        new Power(exponent.kept().value(), exponent.slope(scope, exponent.kept(), base)),
        new Power(exponent.folded().value(), exponent.slope(scope, exponent.folded(), base)));
  }

  /** The sum of the powers, each times a weight of the folded side and one of the kept side. */
  Part sum(RexNode weight, RexNode factor) throws NotFoldable {
    JoinScope scope = call.scope();
    call.requireBelow(kept.key, kept.rate, MAX_EXPONENT);
    call.requireBelow(folded.key, folded.rate, MAX_EXPONENT);
    if (Polynomials.readsTime(folded.key)) {
      call.requireFinite(folded.key, presence.keptTests());
    }
    Selection all = presence.among(call.select());
    int partial =
        all.add(
            PartialFunction.SUM_OF_POWERS,
            List.of(weight, folded.key, folded.rate),
            scope.nullable(weight.getType()));
    return new Decayed(
        all.pairSet(),
        partial,
        List.of(
            all.guarded(factor),
            all.guarded(scope.onlyIf(presence.keptTests(), kept.key)),
            all.guarded(kept.rate)));
  }

  /** A base that is not positive gives a rate so extreme that the pairs are visited. */
  private static RexNode logarithm(JoinScope scope, RexNode power) {
    RexNode base = operand(power, 0);
    if (Factors.isSmallLiteral(base) && Factors.valueOf(base) > 0) {
      return scope.literal(Math.log(Factors.valueOf(base)));
    }
    RexNode number = scope.like(power, base);
    return scope.choice(
        scope.call(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, number, scope.literal(0)),
        scope.literal(Double.MAX_VALUE),
        scope.rex().makeCall(number.getType(), SqlStdOperatorTable.LN, List.of(number)));
  }

  private static boolean isConstant(RexNode value) {
    return Expressions.columns(value).isEmpty();
  }
}
