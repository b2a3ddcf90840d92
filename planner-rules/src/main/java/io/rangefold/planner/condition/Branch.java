package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A conjunction in normal form.
 *
 * @param conjuncts all the conditions, in the order in which one may guard another
 * @param exclusions conditions that the two sides differ, which only an {@link ExactForm} and a
 *     top-k join have
 * @param guards conditions of one side that cannot fail
 * @param filters conditions of one side that can
 * @param inequalities the conditions that the dimensions stand for
 * @param residual what can only be tested on each pair
 * @param cases disjoint branches with the same pairs and a smaller residual, to be searched in
 *     place of this one unless its equalities leave few pairs; or none
 */
public record Branch(
    List<RexNode> conjuncts,
    List<Equality> equalities,
    List<Equality> exclusions,
    List<RexNode> guards,
    List<RexNode> filters,
    List<Dimension> dimensions,
    List<RexNode> inequalities,
    List<RexNode> residual,
    List<Branch> cases) {

  /** A condition that equates an expression of each side or, as an exclusion, its negation. */
  public record Equality(RexNode condition, RexNode left, RexNode right) {
    public RexNode of(JoinSide side) {
      return side == JoinSide.LEFT ? left : right;
    }

    public boolean isNullSafe() {
      return condition.isA(List.of(SqlKind.IS_NOT_DISTINCT_FROM, SqlKind.IS_DISTINCT_FROM));
    }
  }

  /**
   * Sorts conjuncts by the use that can be made of them.
   *
   * @param keySide where keys should be, other things being equal; null to leave all inequalities
   *     in the residual
   */
  public static Branch of(JoinScope scope, List<RexNode> conjuncts, @Nullable JoinSide keySide) {
    Branch branch =
        new Branch(
            conjuncts,
            new ArrayList<>(),
            List.of(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            List.of());
    List<List<Dimension>> candidates = new ArrayList<>();
    for (RexNode conjunct : conjuncts) {
      Risk risk = Risk.of(conjunct);
      Equality equality = equality(scope, conjunct);
      List<Dimension> ways = keySide == null ? List.of() : new BoundExtractor(scope).of(conjunct);
      if (risk == Risk.VOLATILE || scope.needsPair(conjunct)) {
        branch.residual.add(conjunct);
      } else if (!scope.isMixed(conjunct)) {
        (risk == Risk.NONE ? branch.guards : branch.filters).add(conjunct);
      } else if (equality != null) {
        branch.equalities.add(equality);
      } else if (!ways.isEmpty()) {
        branch.inequalities.add(conjunct);
        candidates.add(ways);
      } else {
        branch.residual.add(conjunct);
      }
    }
    JoinSide preferred = keySide;
    while (preferred != null && !candidates.isEmpty()) {
      Dimension best = bestDimension(candidates, preferred);
      branch.dimensions.add(best);
      candidates.removeIf(ways -> ways.stream().anyMatch(way -> way.key().equals(best.key())));
      preferred = best.isTwoSided() ? best.side() : preferred;
    }
    return branch;
  }

  /** Tests every conjunct on each pair. */
  public static Branch ofResidual(List<RexNode> conjuncts) {
    return new Branch(
        conjuncts, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), conjuncts,
        List.of());
  }

  /** The same branch with further guards, which its conjuncts imply. */
  public Branch guardedBy(List<RexNode> more) {
    return new Branch(
        conjuncts,
        equalities,
        exclusions,
        Expressions.concat(guards, more),
        filters,
        dimensions,
        inequalities,
        residual,
        cases);
  }

  /** The same branch, with what can be an exclusion taken out of its residual. */
  Branch excluding(JoinScope scope) {
    List<Equality> unequal =
        residual.stream().map(test -> exclusion(scope, test)).filter(Objects::nonNull).toList();
    List<RexNode> rest = residual.stream().filter(test -> exclusion(scope, test) == null).toList();
    return new Branch(
        conjuncts, equalities, unequal, guards, filters, dimensions, inequalities, rest, cases);
  }

  public Branch withCases(List<Branch> finer) {
    return new Branch(
        conjuncts,
        equalities,
        exclusions,
        guards,
        filters,
        dimensions,
        inequalities,
        residual,
        finer);
  }

  /** The branches that run where the equalities leave many pairs. */
  public List<Branch> searched() {
    return cases.isEmpty() ? List.of(this) : cases;
  }

  /**
   * What is left to test on a pair of equal keys that pass the guards.
   *
   * @param inRange whether the pair is known to satisfy the inequalities
   */
  public List<RexNode> tests(boolean inRange) {
    return conjuncts.stream()
        .filter(
            test ->
                residual.contains(test)
                    || filters.contains(test)
                    || (!inRange && inequalities.contains(test)))
        .sorted(Comparator.comparing(test -> !Risk.isSafe(test)))
        .toList();
  }

  /**
   * The branch without its residual, and without its inequalities from the last on that can fail.
   * Null if no key or bound can, or if that leaves nothing to guard it.
   */
  public @Nullable Branch precondition(JoinScope scope) {
    if (dimensions.stream().noneMatch(Dimension::canFail)) {
      return null;
    }
    for (int last = inequalities.size() - 1; last >= (exclusions.isEmpty() ? 1 : 0); last--) {
      if (!Risk.isSafe(inequalities.get(last))
          && inequalities.indexOf(inequalities.get(last)) == last) {
        List<RexNode> earlier = new ArrayList<>(conjuncts);
        earlier.removeAll(residual);
        // An inequality that is repeated later still guards.
        List<RexNode> guarding = inequalities.subList(0, last);
        earlier.removeIf(test -> inequalities.contains(test) && !guarding.contains(test));
        return of(scope, earlier, dimensions.get(0).side()).excluding(scope);
      }
    }
    return null;
  }

  /** Adds the branch to a plan's description. */
  public RelWriter explain(RelWriter writer) {
    List<RexNode> oneSided = new ArrayList<>(guards);
    oneSided.addAll(filters);
    return writer
        .itemIf(
            "keys", equalities.stream().map(Equality::condition).toList(), !equalities.isEmpty())
        .itemIf("bounds", inequalities, !inequalities.isEmpty())
        .itemIf(
            "unequal", exclusions.stream().map(Equality::condition).toList(), !exclusions.isEmpty())
        .itemIf("filters", oneSided, !oneSided.isEmpty())
        .itemIf("residual", residual, !residual.isEmpty());
  }

  /** The key that the most inequalities bound. */
  private static Dimension bestDimension(List<List<Dimension>> candidates, JoinSide preferred) {
    Map<RexNode, Dimension> byKey = new LinkedHashMap<>();
    for (List<Dimension> ways : candidates) {
      for (Dimension way : ways) {
        byKey
            .computeIfAbsent(way.key(), key -> new Dimension(way.side(), key, new ArrayList<>()))
            .bounds()
            .addAll(way.bounds());
      }
    }
    Comparator<Dimension> worth =
        Comparator.<Dimension>comparingInt(dimension -> dimension.bounds().size())
            .thenComparing(Dimension::isTwoSided)
            .thenComparing(dimension -> dimension.side() == preferred);
    return Collections.max(byKey.values(), worth);
  }

  static @Nullable Equality equality(JoinScope scope, RexNode condition) {
    return condition.isA(List.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))
        ? acrossSides(scope, condition)
        : null;
  }

  /** The values of an exclusion are computed for every row, so they must not be able to fail. */
  static @Nullable Equality exclusion(JoinScope scope, RexNode condition) {
    return condition.isA(List.of(SqlKind.NOT_EQUALS, SqlKind.IS_DISTINCT_FROM))
            && Risk.isSafe(condition)
            && !scope.needsPair(condition)
        ? acrossSides(scope, condition)
        : null;
  }

  private static @Nullable Equality acrossSides(JoinScope scope, RexNode condition) {
    int first = scope.reads(operand(condition, 0), JoinSide.LEFT) ? 0 : 1;
    RexNode left = operand(condition, first);
    RexNode right = operand(condition, 1 - first);
    if (!scope.isOf(left, JoinSide.LEFT) || !scope.isOf(right, JoinSide.RIGHT)) {
      return null;
    }
    // A bare column lets the other side's keys thin its scan.
    RexNode bareLeft = unwidened(scope, left);
    RexNode bareRight = unwidened(scope, right);
    return BoundExtractor.isAlike(bareLeft.getType(), bareRight.getType())
        ? new Equality(condition, bareLeft, bareRight)
        : new Equality(condition, left, right);
  }

  private static RexNode unwidened(JoinScope scope, RexNode key) {
    return Addend.isExactWidening(key) && !scope.isOpaque(key) ? operand(key, 0) : key;
  }
}
