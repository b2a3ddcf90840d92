package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A product of values of one side each, which some of the pairs add to a sum.
 *
 * @param factors exact numbers and doubles
 * @param scale the digits after the point of the exact sum that it is part of
 * @param unit what that sum is multiplied by, once it has become a double
 * @param region the pairs that add it, by inclusion and exclusion
 */
record Monomial(
    boolean negated, List<RexNode> factors, int scale, double unit, List<Subset> region) {
  static final List<Subset> ALL = List.of(new Subset(false, List.of()));

  /** The pairs that satisfy some conditions, which count for a region or against it. */
  record Subset(boolean excluded, List<RexNode> conditions) {}

  static Monomial of(RexNode value) {
    return new Monomial(false, List.of(value), 0, 1, ALL);
  }

  Monomial negate() {
    return new Monomial(!negated, factors, scale, unit, region);
  }

  Monomial withScale(int digits) {
    return new Monomial(negated, factors, digits, unit, region);
  }

  Monomial withUnit(double constant) {
    return new Monomial(negated, factors, scale, constant, region);
  }

  Monomial times(double constant) {
    return withUnit(unit * constant);
  }

  Monomial times(Monomial other) {
    return new Monomial(
            negated != other.negated,
            Expressions.concat(factors, other.factors),
            scale + other.scale,
            unit * other.unit,
            region)
        .within(other.region);
  }

  Monomial within(List<Subset> other) {
    List<Subset> both = new ArrayList<>();
    for (Subset one : region) {
      for (Subset two : other) {
        both.add(
            new Subset(
                one.excluded != two.excluded,
                Expressions.concat(two.conditions, one.conditions).stream().distinct().toList()));
      }
    }
    return new Monomial(negated, factors, scale, unit, both);
  }

  boolean isEverywhere() {
    return region.equals(ALL);
  }

  /** Whether another is added by just the pairs that do not add this one, as in the arms of ABS. */
  boolean isComplementedBy(Monomial other) {
    Subset excluded = new Subset(true, region.get(0).conditions);
    return region.size() == 1 && other.region.equals(List.of(ALL.get(0), excluded));
  }

  /** The digits after the point that the sum has and the product lacks. */
  int missingScale() {
    return scale - factors.stream().mapToInt(factor -> Addend.scale(factor.getType())).sum();
  }

  /** The most digits that the product can have, at the scale of the sum. */
  int digits() {
    return missingScale()
        + factors.stream().mapToInt(factor -> factor.getType().getPrecision()).sum();
  }

  /** The product of some factors in a type that holds every result, or null if there is none. */
  static @Nullable RexNode product(JoinScope scope, List<RexNode> factors) {
    RexNode product = factors.get(0);
    for (RexNode factor : factors.subList(1, factors.size())) {
      int digits = product.getType().getPrecision() + factor.getType().getPrecision();
      if (digits > scope.maxDigits()) {
        return null;
      }
      int places = Addend.scale(product.getType()) + Addend.scale(factor.getType());
      product = scope.arithmetic(scope.decimal(digits, places), SqlKind.TIMES, product, factor);
    }
    return product;
  }
}
