package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.condition.SideSums;
import io.rangefold.planner.fold.Factors.Factor;
import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A DOUBLE as the sum of a signed key of each side, times some factors that read no folded value.
 * The keys are both doubles, or else exact numbers of one scale that count without their points.
 */
record ScaledDifference(Addend kept, Addend folded, List<Factor> factors) {
  /** Returns null if the expression has another form, or no type holds the keys. */
  static @Nullable ScaledDifference of(CallScope call, Piecewise pieces, RexNode expression) {
    JoinScope scope = call.scope();
    Factors product = Factors.of(scope, expression);
    if (product == null
        || product.mixed().size() != 1
        || product.mixed().get(0).divides()
        || product.plain().stream().map(Factor::value).anyMatch(call::readsFolded)) {
      return null;
    }
    List<Monomial> sum = new Monomials(pieces).ofDouble(product.mixed().get(0).value());
    List<Addend> keys = sum == null || sum.isEmpty() ? null : keys(call, sum);
    if (sum == null || keys == null) {
      return null;
    }
    double unit = sum.get(0).unit() * Math.pow(10, -Addend.scale(keys.get(0).value().getType()));
    return new ScaledDifference(
        keys.get(0),
        keys.get(1),
        Expressions.concat(List.of(new Factor(scope.literal(unit), false)), product.plain()));
  }

  /** The kept key, and then the folded one. */
  private static @Nullable List<Addend> keys(CallScope call, List<Monomial> sum) {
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
    if (folded.size() == 1
        && kept.size() == 1
        && addends.stream().map(own -> Addend.scale(own.value().getType())).distinct().count()
            == 1) {
      return Expressions.concat(kept, folded);
    }
    SideSums sums = SideSums.of(scope, call.kept().other(), addends);
    return sums == null
        ? null
        : List.of(new Addend(sums.rest(), true), new Addend(sums.own(), false));
  }

  /** What a key is multiplied by. Those of the two keys differ in their sign alone. */
  RexNode slope(JoinScope scope, Addend key, List<Factor> further) {
    List<Factor> all =
        new ArrayList<>(List.of(new Factor(scope.literal(key.negated() ? -1 : 1), false)));
    all.addAll(factors);
    all.addAll(further);
    return Factors.product(scope, all);
  }
}
