package io.rangefold.planner.fold;

import static java.util.Objects.requireNonNull;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.fold.Folding.Polynomial;
import io.rangefold.planner.fold.Folding.Product;
import io.rangefold.planner.fold.Monomial.Subset;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Turns monomials into partials of the folded side and factors of the kept side.
 *
 * @param weight a DOUBLE of the folded side by which every monomial is multiplied
 */
record Polynomials(CallScope call, Presence presence, @Nullable RexNode weight) {
  /** Whether a partial can hold each monomial's product of folded factors. */
  boolean canHold(List<Monomial> monomials) {
    return monomials.stream().map(this::operands).allMatch(Objects::nonNull);
  }

  /** At most two values whose product a partial sums, with any exact one last; or null. */
  private @Nullable List<RexNode> operands(Monomial monomial) {
    List<RexNode> values = new ArrayList<>(weight == null ? List.of() : List.of(weight));
    values.addAll(folded(monomial).stream().filter(Factors::isDouble).toList());
    List<RexNode> exact = folded(monomial).stream().filter(own -> !Factors.isDouble(own)).toList();
    if (!exact.isEmpty()) {
      RexNode product = Monomial.product(scope(), exact);
      if (product == null) {
        return null;
      }
      values.add(product);
    }
    return values.size() <= 2 ? values : null;
  }

  /**
   * The sum of some monomials.
   *
   * @param factor a kept term that multiplies the whole sum, once its monomials have cancelled
   */
  Polynomial sum(List<Monomial> monomials, RexNode factor) throws NotFoldable {
    List<RexNode> keptTests = presence.keptTests();
    List<RexNode> times =
        monomials.stream()
            .flatMap(own -> folded(own).stream())
            .filter(Polynomials::readsTime)
            .toList();
    // An infinite time may fail only if it has a partner with which it is not NULL.
    boolean inPieces =
        !monomials.stream().allMatch(Monomial::isEverywhere) || !presence.absent().isEmpty();
    if (!inPieces) {
      times.forEach(time -> call.requireFinite(time, keptTests));
    }
    List<RexNode> partnerTests = inPieces && !times.isEmpty() ? keptTests : List.of();
    boolean precise = needsTriplePrecision(monomials);
    List<Product> products = new ArrayList<>();
    for (Monomial monomial : monomials) {
      products.addAll(products(monomial, partnerTests, precise));
    }
    Selection all = presence.among(call.select());
    return new Polynomial(all.pairSet(), all.count(), products, outerFactors(all, factor));
  }

  /**
   * If each pair adds one folded double, their sum cancels only where they are near the kept one,
   * and then SUM holds all their digits. Several sums cancel each other, however much their values
   * vary.
   */
  private boolean needsTriplePrecision(List<Monomial> monomials) {
    List<Monomial> doubles =
        monomials.stream()
            .filter(own -> requireNonNull(operands(own)).stream().anyMatch(Factors::isDouble))
            .toList();
    boolean magnitude =
        doubles.size() == 2
            && folded(doubles.get(0)).equals(folded(doubles.get(1)))
            && doubles.get(0).isComplementedBy(doubles.get(1));
    return doubles.size() > 1 && !magnitude;
  }

  /** A factor that is NULL for the kept rows that do not belong; none if it would always be 1. */
  List<RexNode> outerFactors(Selection all, RexNode factor) {
    RexNode tested = scope().onlyIf(presence.keptTests(), factor);
    return Factors.isOne(tested) ? List.of() : List.of(all.guarded(tested));
  }

  private List<Product> products(Monomial monomial, List<RexNode> partnerTests, boolean precise)
      throws NotFoldable {
    List<Selection> selections = new ArrayList<>();
    for (Subset subset : monomial.region()) {
      boolean plain =
          subset.conditions().isEmpty()
              && folded(monomial).stream().noneMatch(Polynomials::readsTime);
      CallScope own = call.where(plain ? List.of() : partnerTests).where(subset.conditions());
      selections.add(presence.among(own.select()));
    }
    List<RexNode> factors = new ArrayList<>();
    for (RexNode factor : monomial.factors()) {
      if (!call.readsFolded(factor)) {
        factors.add(guarded(factor, monomial, selections));
      }
    }
    List<Product> products = new ArrayList<>();
    for (int i = 0; i < selections.size(); i++) {
      boolean negated = monomial.negated() != monomial.region().get(i).excluded();
      products.add(
          new Product(
              selections.get(i).pairSet(),
              partial(selections.get(i), requireNonNull(operands(monomial)), precise),
              Expressions.concat(factors, constants(monomial, negated))));
    }
    return products;
  }

  private int partial(Selection selection, List<RexNode> values, boolean precise) {
    if (values.isEmpty()) {
      return selection.count();
    }
    RexNode first = values.get(0);
    boolean triple = values.size() > 1 || (precise && Factors.isDouble(first));
    return selection.add(
        triple ? PartialFunction.SUM_OF_PRODUCTS : SqlStdOperatorTable.SUM,
        values,
        scope()
            .nullable(
                Factors.isDouble(first)
                    ? first.getType()
                    : scope().decimal(scope().maxDigits(), Addend.scale(first.getType()))));
  }

  /** Sums are of unscaled integers, so each monomial is brought to the scale of the whole. */
  private List<RexNode> constants(Monomial monomial, boolean negated) {
    List<RexNode> constants = new ArrayList<>();
    BigDecimal coefficient =
        BigDecimal.valueOf(negated ? -1 : 1).movePointRight(monomial.missingScale());
    if (coefficient.compareTo(BigDecimal.ONE) != 0) {
      constants.add(
          scope().rex().makeExactLiteral(coefficient, scope().decimal(coefficient.precision(), 0)));
    }
    if (monomial.unit() != 1) {
      constants.add(scope().literal(monomial.unit()));
    }
    return constants;
  }

  /**
   * A kept factor is left out where no pair uses it, if it could fail, if it is a double that might
   * dwarf what remains of the sum, or if its product might overflow before it cancels.
   */
  private RexNode guarded(RexNode factor, Monomial monomial, List<Selection> selections) {
    List<Subset> region = monomial.region();
    boolean large = Factors.isDouble(factor) || monomial.digits() > scope().maxDigits();
    if (Risk.isSafe(factor) && (region.size() == 1 || !large)) {
      return factor;
    }
    RexNode tested = scope().onlyIf(presence.keptTests(), factor);
    Selection first = selections.get(0);
    if (region.size() == 1) {
      return first.guarded(tested);
    }
    RexNode pairs = first.pairs();
    for (int i = 1; i < region.size(); i++) {
      SqlKind sign = region.get(i).excluded() ? SqlKind.MINUS : SqlKind.PLUS;
      pairs =
          scope()
              .arithmetic(scope().type(SqlTypeName.BIGINT), sign, pairs, selections.get(i).pairs());
    }
    return first.ifAny(pairs, tested);
  }

  private List<RexNode> folded(Monomial monomial) {
    return monomial.factors().stream().filter(call::readsFolded).toList();
  }

  /** Whether an expression makes a number of a time. */
  static boolean readsTime(RexNode value) {
    return Expressions.subtractsTimes(value)
        || (value instanceof RexCall own && own.operands.stream().anyMatch(Polynomials::readsTime));
  }

  private JoinScope scope() {
    return call.scope();
  }
}
