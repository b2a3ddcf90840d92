package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.SideSums;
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

  /** Brings that exponent to the least double that is not moderate. */
  private static final double TO_EXTREME = 0x1p201 / MAX_EXPONENT;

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
    Factors exponent = Factors.of(scope, scope.like(value, operand(value, natural ? 0 : 1)));
    Factor difference = exponent == null ? null : exponent.mixed();
    if (exponent == null
        || difference == null
        || difference.divides()
        || !exponent.plain().stream().allMatch(factor -> isConstant(factor.value()))) {
      return null;
    }
    List<Monomial> sum = new Monomials(presence.pieces()).ofDouble(difference.value());
    if (sum == null || sum.isEmpty()) {
      return null;
    }
    List<Factor> rate = new ArrayList<>(exponent.plain());
    double unit = sum.get(0).unit() / Math.log(2);
    rate.add(new Factor(scope.literal(power.divides() ? -unit : unit), false));
    if (!natural) {
      rate.add(new Factor(logarithm(scope, value), false));
    }
    return ofSum(call, presence, sum, rate);
  }

  /** The sum of the powers, each times a weight of the folded side and one of the kept side. */
  Part sum(RexNode weight, RexNode factor) throws NotFoldable {
    JoinScope scope = call.scope();
    requireWordExponent(kept);
    requireWordExponent(folded);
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

  private void requireWordExponent(Power power) {
    JoinScope scope = call.scope();
    boolean certain =
        !Factors.isDouble(power.key)
            && Factors.isSmallLiteral(power.rate)
            && Math.pow(10, power.key.getType().getPrecision())
                    * Math.abs(Factors.valueOf(power.rate))
                < MAX_EXPONENT;
    if (!certain) {
      double unscaled = Math.pow(10, Addend.scale(power.key.getType()));
      List<RexNode> factors =
          List.of(
              scope.like(power.rate, power.key), power.rate, scope.literal(unscaled * TO_EXTREME));
      call.requireModerateNumber(
          Factors.product(scope, factors.stream().map(own -> new Factor(own, false)).toList()));
    }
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

  /** The two powers of a sum of values, or null if no type holds the keys. */
  private static @Nullable Decay ofSum(
      CallScope call, Presence presence, List<Monomial> sum, List<Factor> rate) {
    JoinScope scope = call.scope();
    List<Addend> addends = new ArrayList<>();
    for (Monomial monomial : sum) {
      RexNode product = Monomial.product(scope, monomial.factors());
      if (product == null || !monomial.isEverywhere() || scope.isMixed(product)) {
        return null;
      }
      addends.add(new Addend(product, monomial.negated()));
    }
    List<Addend> folded = addends.stream().filter(own -> call.readsFolded(own.value())).toList();
    List<Addend> kept = addends.stream().filter(own -> !folded.contains(own)).toList();
    if (folded.size() != 1
        || kept.size() != 1
        || Addend.scale(folded.get(0).value().getType())
            != Addend.scale(kept.get(0).value().getType())) {
      SideSums sums = SideSums.of(scope, call.kept().other(), addends);
      return sums == null
          ? null
          : new Decay(
              call,
              presence,
              power(scope, new Addend(sums.rest(), true), rate),
              power(scope, new Addend(sums.own(), false), rate));
    }
    return new Decay(
        call, presence, power(scope, kept.get(0), rate), power(scope, folded.get(0), rate));
  }

  /** Two keys of one scale get rates that differ in their sign alone, and so round alike. */
  private static Power power(JoinScope scope, Addend key, List<Factor> rate) {
    double unit = Math.pow(10, -Addend.scale(key.value().getType()));
    Factor signed = new Factor(scope.literal(key.negated() ? -unit : unit), false);
    return new Power(
        key.value(), Factors.product(scope, Expressions.concat(List.of(signed), rate)));
  }

  private static boolean isConstant(RexNode value) {
    return Expressions.columns(value).isEmpty();
  }
}
