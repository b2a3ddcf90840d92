package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.fold.Factors.Factor;
import io.rangefold.planner.fold.Folding.Decayed;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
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
    Factors exponent = Factors.of(scope, operand(value, natural ? 0 : 1));
    Factor difference = exponent == null ? null : exponent.mixed();
    if (exponent == null
        || difference == null
        || difference.divides()
        || !exponent.plain().stream().allMatch(factor -> isConstant(factor.value()))) {
      return null;
    }
    List<Monomial> sum = new Monomials(presence.pieces()).ofDouble(difference.value());
    if (sum == null || sum.isEmpty() || !sum.stream().allMatch(own -> isAddend(scope, own))) {
      return null;
    }
    List<Factor> rate = new ArrayList<>(exponent.plain());
    double unit = sum.get(0).unit() * Math.pow(10, -sum.get(0).scale()) / Math.log(2);
    rate.add(new Factor(scope.literal(power.divides() ? -unit : unit), false));
    if (!natural) {
      rate.add(new Factor(logarithm(scope, operand(value, 0)), false));
    }
    Power kept = power(call, sum, false, rate);
    Power folded = power(call, sum, true, rate);
    return kept == null || folded == null ? null : new Decay(call, presence, kept, folded);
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
  private static RexNode logarithm(JoinScope scope, RexNode base) {
    if (Factors.isSmallLiteral(base) && Factors.valueOf(base) > 0) {
      return scope.literal(Math.log(Factors.valueOf(base)));
    }
    return scope.choice(
        scope.call(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, base, scope.literal(0)),
        scope.literal(Double.MAX_VALUE),
        scope.rex().makeCall(base.getType(), SqlStdOperatorTable.LN, List.of(base)));
  }

  /** The power of one side's monomials, or null if it has none or no type holds their sum. */
  private static @Nullable Power power(
      CallScope call, List<Monomial> sum, boolean folded, List<Factor> rate) {
    JoinScope scope = call.scope();
    List<Monomial> own =
        sum.stream()
            .filter(each -> each.factors().stream().anyMatch(call::readsFolded) == folded)
            .toList();
    Monomial only = own.size() == 1 ? own.get(0) : null;
    if (only != null && only.factors().size() == 1 && only.missingScale() == 0) {
      Factor sign = new Factor(scope.literal(only.negated() ? -1 : 1), false);
      return new Power(
          only.factors().get(0), Factors.product(scope, Expressions.concat(rate, List.of(sign))));
    }
    RexNode key = own.isEmpty() ? null : exactSum(scope, own);
    return key == null ? null : new Power(key, Factors.product(scope, rate));
  }

  private static @Nullable RexNode exactSum(JoinScope scope, List<Monomial> monomials) {
    RexNode sum = scope.rex().makeExactLiteral(BigDecimal.ZERO);
    for (Monomial monomial : monomials) {
      RexNode product = Monomial.product(scope, monomial.factors());
      if (product == null || Factors.isDouble(product)) {
        return null;
      }
      int digits =
          Math.max(
                  sum.getType().getPrecision(),
                  product.getType().getPrecision() + monomial.missingScale())
              + 1;
      if (digits > scope.maxDigits()) {
        return null;
      }
      RelDataType type = scope.decimal(digits, monomial.scale());
      sum = scope.arithmetic(type, monomial.negated() ? SqlKind.MINUS : SqlKind.PLUS, sum, product);
    }
    return sum;
  }

  private static boolean isAddend(JoinScope scope, Monomial monomial) {
    return monomial.isEverywhere()
        && monomial.factors().stream()
                .filter(factor -> !isConstant(factor))
                .map(scope::sideOf)
                .distinct()
                .count()
            <= 1;
  }

  private static boolean isConstant(RexNode value) {
    return Expressions.columns(value).isEmpty();
  }
}
