package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.fold.Factors.Factor;
import io.rangefold.planner.fold.Folding.Duration;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.fold.Folding.Product;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Expressions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Takes apart COUNT, SUM or AVG of an argument that reads both sides. */
record Sums(CallScope call, Presence presence) {
  /** A part whose partials have not been asked for yet, since another may turn out impossible. */
  interface Pending {
    Part build() throws NotFoldable;
  }

  /** The parts of the call, or null if the argument does not come apart as a whole. */
  static @Nullable List<Part> of(CallScope call, RexNode argument) throws NotFoldable {
    List<Presence> sets = Presence.of(call.pieces(), argument);
    if (sets == null) {
      return null;
    }
    List<Pending> pending = new ArrayList<>();
    for (Presence set : sets) {
      Pending part = new Sums(call.where(set.guards()), set).part();
      if (part == null) {
        return null;
      }
      pending.add(part);
    }
    List<Part> parts = new ArrayList<>();
    for (Pending part : pending) {
      parts.add(part.build());
    }
    return parts;
  }

  private @Nullable Pending part() {
    RexNode argument = presence.argument();
    if (AggregateTrait.COUNTS.holdsFor(call.call())) {
      return () -> {
        Selection all = presence.among(call.select());
        return new Product(all.pairSet(), all.count(), polynomials(null).outerFactors(all, one()));
      };
    } else if (SqlTypeUtil.isInterval(argument.getType())) {
      return ofInterval(argument);
    }
    return SqlTypeUtil.isExactNumeric(argument.getType()) ? ofExact(argument) : ofDouble(argument);
  }

  private @Nullable Pending ofExact(RexNode argument) {
    List<Monomial> sum = monomials().ofExact(argument);
    if (sum == null || !polynomials(null).canHold(sum)) {
      return null;
    }
    Monomial only = sum.size() == 1 ? sum.get(0) : null;
    List<RexNode> folded =
        only == null ? List.of() : only.factors().stream().filter(call::readsFolded).toList();
    RexNode value = folded.isEmpty() ? null : Monomial.product(scope(), folded);
    if (only != null
        && value != null
        && only.isEverywhere()
        && !only.negated()
        && only.missingScale() == 0) {
      return () ->
          product(value, only.factors().stream().filter(x -> !call.readsFolded(x)).toList());
    }
    return () -> polynomials(null).sum(sum, one());
  }

  /** The call's own aggregate of one value, and so a part that any host can compute. */
  private Product product(RexNode value, List<RexNode> factors) throws NotFoldable {
    Selection all = presence.among(call.select());
    List<RexNode> tested = new ArrayList<>(factors.stream().map(all::guarded).toList());
    List<RexNode> sources =
        factors.stream().flatMap(x -> JoinScope.nullSources(x).stream()).toList();
    if (!scope().notNull(sources).containsAll(presence.keptTests())) {
      RexNode unit = Factors.isDouble(value) ? scope().literal(1) : one();
      tested.addAll(polynomials(null).outerFactors(all, unit));
    }
    int partial = all.add(call.call().getAggregation(), List.of(value), call.call().getType());
    return new Product(all.pairSet(), partial, tested);
  }

  /** An interval keeps its whole days apart from the rest, and so does a sum of intervals. */
  private @Nullable Pending ofInterval(RexNode argument) {
    RexNode total = new TimeDifferences(scope()).microsOfInterval(argument);
    if (total == null || ((RexCall) total).operands.stream().anyMatch(scope()::isMixed)) {
      return null;
    }
    RexNode day = scope().rex().makeBigintLiteral(BigDecimal.valueOf(TimeUnit.DAYS.toMicros(1)));
    RexNode days =
        operand(total, 0).getType().getSqlTypeName() == SqlTypeName.TIME
            ? scope().rex().makeBigintLiteral(BigDecimal.ZERO)
            : scope().arithmetic(total.getType(), SqlKind.DIVIDE, total, day);
    RexNode inDays = scope().arithmetic(total.getType(), SqlKind.TIMES, days, day);
    List<Monomial> whole = monomials().ofExact(days);
    List<Monomial> rest =
        monomials()
            .ofExact(
                JoinScope.isZero(days)
                    ? total
                    : scope().arithmetic(total.getType(), SqlKind.MINUS, total, inDays));
    return whole == null || rest == null
        ? null
        : () ->
            new Duration(polynomials(null).sum(whole, one()), polynomials(null).sum(rest, one()));
  }

  private @Nullable Pending ofDouble(RexNode argument) {
    Factors factors = Factors.of(scope(), argument);
    if (factors == null || isChoiceOfValues(argument)) {
      return null;
    }
    List<Factor> weights =
        factors.plain().stream().filter(x -> call.readsFolded(x.value())).toList();
    List<Factor> outer = factors.plain().stream().filter(x -> !weights.contains(x)).toList();
    RexNode weight = Factors.product(scope(), weights);
    RexNode factor = Factors.product(scope(), outer);
    List<Factor> mixed = factors.mixed();
    if (mixed.isEmpty()) {
      return () -> {
        call.requireFactors(factors.plain(), false);
        return product(weight, Factors.isOne(factor) ? List.of() : List.of(factor));
      };
    }
    Decay decay = mixed.size() == 1 ? Decay.of(call, presence, mixed.get(0)) : null;
    if (decay != null) {
      return () -> {
        call.requireFactors(factors.plain(), true);
        return decay.sum(weight, factor);
      };
    }
    return ofDifferences(factors, weights.isEmpty() ? null : weight, outer);
  }

  private @Nullable Pending ofDifferences(
      Factors factors, @Nullable RexNode weight, List<Factor> outer) {
    List<Factor> mixed = factors.mixed();
    List<Monomial> sum = monomials().ofProduct(mixed);
    Polynomials polynomials = polynomials(weight);
    if (sum == null || !polynomials.canHold(sum)) {
      return null;
    }
    return () -> {
      // Only in a plain difference does each NaN reach the sum, as it does in the pairs.
      boolean plain =
          weight == null
              && mixed.size() == 1
              && presence.pieces().pieces(mixed.get(0).value()).isEmpty();
      call.requireFactors(factors.plain(), !plain);
      sum.stream()
          .flatMap(monomial -> monomial.factors().stream())
          .forEach(plain ? call::requireModerate : call::requireModerateNumber);
      return inUnits(polynomials, sum, outer);
    };
  }

  /** Its arms are right for any double, such as the infinity that stands for no limit. */
  private boolean isChoiceOfValues(RexNode argument) {
    return Piecewise.isExtreme(argument)
        && ((RexCall) argument).operands.stream().noneMatch(scope()::isMixed);
  }

  /** Turns unscaled integers into doubles: once for all monomials, if they have one unit. */
  private Part inUnits(Polynomials polynomials, List<Monomial> sum, List<Factor> outer)
      throws NotFoldable {
    List<Monomial> scaled = sum.stream().map(own -> own.times(Math.pow(10, -own.scale()))).toList();
    List<Double> units = scaled.stream().map(Monomial::unit).distinct().toList();
    if (units.size() != 1) {
      return polynomials.sum(scaled, Factors.product(scope(), outer));
    }
    Factor unit = new Factor(scope().literal(units.get(0)), false);
    return polynomials.sum(
        scaled.stream().map(own -> own.withUnit(1)).toList(),
        Factors.product(scope(), Expressions.concat(List.of(unit), outer)));
  }

  private Monomials monomials() {
    return new Monomials(presence.pieces());
  }

  private Polynomials polynomials(@Nullable RexNode weight) {
    return new Polynomials(call, presence, weight);
  }

  private RexNode one() {
    return scope().rex().makeBigintLiteral(BigDecimal.ONE);
  }

  private JoinScope scope() {
    return call.scope();
  }
}
