package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.CaseArm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.fold.Monomial.Subset;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies out an expression that reads both sides, for the pairs in which it is not NULL. A sum
 * over the folded rows then leaves each kept factor outside. Each addend is split into its own
 * arms, of which the last is all pairs less the others, so that few sets of pairs are needed:
 *
 * <pre>
 * a.w * (b.x - a.x)     a.w times b.x, less a.w * a.x times 1
 * LEAST(a.e, b.e)       b.e where b.e &lt; a.e, plus a.e for all pairs, less a.e where b.e &lt; a.e
 * </pre>
 *
 * <p>Doubles are taken apart only if a pair rounds one sum at most. In anything longer, the
 * rounding of one step may be large beside what is left after the next.
 *
 * <p>Each method returns null if the expression does not come apart.
 */
record Monomials(Piecewise pieces) {
  private static final int MAX_MONOMIALS = 12;
  private static final int MAX_SUBSETS = 4;
  private static final double SECONDS_PER_MICRO = 1e-6;

  @Nullable List<Monomial> ofExact(RexNode expression) {
    int scale = Addend.scale(expression.getType());
    List<Monomial> sum = map(exact(expression), monomial -> monomial.withScale(scale));
    return sum != null && sum.stream().allMatch(monomial -> monomial.missingScale() >= 0)
        ? sum
        : null;
  }

  @Nullable List<Monomial> ofDouble(RexNode expression) {
    return floating(expression, true);
  }

  /** The product of one or two factors that are DOUBLEs. */
  @Nullable List<Monomial> ofProduct(List<Factors.Factor> factors) {
    if (factors.stream().anyMatch(Factors.Factor::divides)) {
      return null;
    }
    List<Monomial> first = ofDouble(factors.get(0).value());
    return factors.size() == 1 ? first : times(first, ofDouble(factors.get(1).value()));
  }

  private @Nullable List<Monomial> exact(RexNode expression) {
    List<Monomial> sum = List.of();
    for (Addend addend : Addend.of(scope(), expression, node -> !scope().isMixed(node))) {
      sum = plus(sum, exactAddend(addend.value()), addend.negated());
    }
    return sum;
  }

  private @Nullable List<Monomial> exactAddend(RexNode value) {
    if (!SqlTypeUtil.isExactNumeric(value.getType()) && !SqlTypeUtil.isDatetime(value.getType())) {
      return null;
    } else if (!scope().isMixed(value)) {
      return single(new TimeDifferences(scope()).asNumber(value));
    } else if (!value.isA(SqlKind.TIMES)) {
      return ofArms(value, Monomials::exact);
    }
    return times(exact(operand(value, 0)), exact(operand(value, 1)));
  }

  private static @Nullable List<Monomial> times(
      @Nullable List<Monomial> lefts, @Nullable List<Monomial> rights) {
    if (lefts == null || rights == null) {
      return null;
    }
    return limited(lefts.stream().flatMap(left -> rights.stream().map(left::times)).toList());
  }

  /** Expands a DOUBLE. One that must not have been rounded is an operand of a sum. */
  private @Nullable List<Monomial> floating(RexNode value, boolean mayBeRounded) {
    if (!Factors.isDouble(value)) {
      return null;
    } else if (!scope().isMixed(value)) {
      return single(value);
    } else if (value.isA(SqlKind.MINUS_PREFIX)) {
      return plus(List.of(), floating(operand(value, 0), mayBeRounded), true);
    } else if (value.isA(List.of(SqlKind.PLUS, SqlKind.MINUS))) {
      boolean exact = JoinScope.isZero(operand(value, 0));
      return exact || mayBeRounded
          ? plus(
              floating(operand(value, 0), false),
              floating(operand(value, 1), exact && mayBeRounded),
              value.isA(SqlKind.MINUS))
          : null;
    }
    List<Monomial> rounded = mayBeRounded ? rounded(value) : null;
    return rounded != null ? rounded : ofArms(value, (own, arm) -> own.floating(arm, mayBeRounded));
  }

  /** An exact number that has become a double, in any constant unit. */
  private @Nullable List<Monomial> rounded(RexNode value) {
    RexNode micros = new TimeDifferences(scope()).microsOfSeconds(value);
    if (micros != null) {
      return map(ofExact(micros), monomial -> monomial.times(SECONDS_PER_MICRO));
    } else if (value.isA(SqlKind.DIVIDE) && Factors.isSmallLiteral(operand(value, 1))) {
      double inverse = 1 / Factors.valueOf(operand(value, 1));
      return map(rounded(operand(value, 0)), monomial -> monomial.times(inverse));
    }
    return Addend.isExactAsDouble(value) ? ofExact(operand(value, 0)) : null;
  }

  private @Nullable List<Monomial> ofArms(
      RexNode value, BiFunction<Monomials, RexNode, @Nullable List<Monomial>> expand) {
    List<CaseArm> arms =
        pieces.pieces(value).stream().filter(arm -> !JoinScope.isAlwaysNull(arm.value())).toList();
    RexNode usual = arms.isEmpty() ? null : Util.last(arms).value();
    List<Monomial> remainder = usual == null ? null : expand.apply(this, usual);
    List<List<Monomial>> expanded = new ArrayList<>();
    for (CaseArm arm : arms) {
      List<Monomial> own =
          arm.value().equals(usual)
              ? remainder
              : expand.apply(new Monomials(pieces.given(arm.conditions())), arm.value());
      if (own == null) {
        return null;
      }
      expanded.add(own);
    }
    return remainder == null ? null : limited(combine(arms, expanded));
  }

  /** What all arms have in common needs no condition. */
  private List<Monomial> combine(List<CaseArm> arms, List<List<Monomial>> expanded) {
    List<Monomial> common =
        Util.last(expanded).stream()
            .distinct()
            .filter(monomial -> expanded.stream().allMatch(own -> own.contains(monomial)))
            .toList();
    List<Monomial> remainder = without(Util.last(expanded), common);
    boolean subtracts = remainder.stream().allMatch(this::suitsAllPairs);
    List<Monomial> sum = new ArrayList<>(common);
    List<Subset> rest = new ArrayList<>(Monomial.ALL);
    for (int i = 0; i < arms.size(); i++) {
      List<RexNode> conditions = arms.get(i).conditions();
      if (!subtracts || !arms.get(i).value().equals(Util.last(arms).value())) {
        rest.add(new Subset(true, conditions));
        without(expanded.get(i), common)
            .forEach(own -> sum.add(own.within(List.of(new Subset(false, conditions)))));
      }
    }
    if (subtracts) {
      remainder.forEach(own -> sum.add(own.within(rest)));
    }
    return sum;
  }

  /** A folded value that can fail, as an infinite time does, must be read only in its own arm. */
  private boolean suitsAllPairs(Monomial monomial) {
    return monomial.factors().stream()
        .allMatch(factor -> scope().isWithin(factor, pieces.kept()) || Risk.isSafe(factor));
  }

  private static List<Monomial> without(List<Monomial> sum, List<Monomial> common) {
    List<Monomial> rest = new ArrayList<>(sum);
    common.forEach(rest::remove);
    return rest;
  }

  private static List<Monomial> single(RexNode value) {
    return JoinScope.isZero(value) ? List.of() : List.of(Monomial.of(value));
  }

  private static @Nullable List<Monomial> plus(
      @Nullable List<Monomial> left, @Nullable List<Monomial> right, boolean negated) {
    List<Monomial> added = negated ? map(right, Monomial::negate) : right;
    return left == null || added == null ? null : limited(Expressions.concat(left, added));
  }

  private static @Nullable List<Monomial> map(
      @Nullable List<Monomial> sum, UnaryOperator<Monomial> change) {
    return sum == null ? null : sum.stream().map(change).toList();
  }

  private static @Nullable List<Monomial> limited(List<Monomial> sum) {
    return sum.size() <= MAX_MONOMIALS
            && sum.stream().allMatch(monomial -> monomial.region().size() <= MAX_SUBSETS)
        ? sum
        : null;
  }

  private JoinScope scope() {
    return pieces.scope();
  }
}
