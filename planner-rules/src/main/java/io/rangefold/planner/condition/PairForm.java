package io.rangefold.planner.condition;

import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/**
 * Restates the condition of a join that is not folded as disjoint branches.
 *
 * @param build where keys should be, other things being equal
 */
public record PairForm(JoinScope scope, List<RexNode> conjuncts, JoinSide build) {

  /** Splits an OR, and the like, only if that takes it out of the residual. */
  public List<Branch> split() {
    Branch whole = whole();
    if (whole.residual().isEmpty() || Risk.of(conjuncts) == Risk.VOLATILE) {
      return List.of(whole);
    }
    List<Branch> split =
        DisjointForm.of(scope, conjuncts, DisjointForm.Depth.FOR_PAIRS).stream()
            .map(parts -> Branch.of(scope, parts, build))
            .toList();
    return isBetter(split, whole) ? split : List.of(whole);
  }

  /** The same for a top-k join, which also has exclusions. */
  public List<Branch> ofFirstMatches() {
    Branch whole = whole().excluding(scope);
    if (whole.residual().isEmpty() || Risk.of(conjuncts) == Risk.VOLATILE) {
      return List.of(whole);
    }
    List<Branch> split =
        DisjointForm.of(scope, conjuncts, DisjointForm.Depth.ALL_BUT_EXCLUSIONS).stream()
            .map(parts -> Branch.of(scope, parts, build).excluding(scope))
            .toList();
    return isBetter(split, whole) ? split : List.of(whole);
  }

  /**
   * As {@link #split}, unless the rest of the condition is equalities alone, which may leave few
   * pairs.
   */
  public List<Branch> withoutCases() {
    Branch whole = whole();
    return isHashed(whole) ? List.of(whole) : split();
  }

  /** Such a condition gets its alternatives as cases, and the data decides which is run. */
  public List<Branch> withCases() {
    Branch whole = whole();
    List<Branch> split = split();
    if (!isHashed(whole) || split.equals(List.of(whole))) {
      return split;
    }
    List<Branch> cases = withSafeKeys(split, whole, parts -> Branch.of(scope, parts, build));
    return List.of(Risk.of(conjuncts).atMost(Risk.OVERFLOW) ? whole.withCases(cases) : whole);
  }

  /**
   * The branches for a semi, anti or mark join. Whatever a fold could search is searched, since a
   * row without a match would otherwise test all its pairs.
   */
  public List<Branch> ofExistence() {
    Branch whole = whole();
    if (!whole.tests(true).isEmpty() && Risk.of(conjuncts) != Risk.VOLATILE) {
      List<Branch> exact =
          withSafeKeys(
              ExactForm.of(scope, conjuncts, build),
              whole,
              parts -> Branch.of(scope, parts, build).excluding(scope));
      if (!exact.isEmpty() && exact.stream().allMatch(branch -> branch.residual().isEmpty())) {
        return List.of(whole.withCases(exact));
      }
    }
    return withCases();
  }

  private Branch whole() {
    return Branch.of(scope, conjuncts, build);
  }

  private static boolean isHashed(Branch branch) {
    return !branch.equalities().isEmpty() && branch.dimensions().isEmpty();
  }

  private static boolean isBetter(List<Branch> split, Branch whole) {
    return split.stream().anyMatch(branch -> indexed(branch) > indexed(whole))
        && split.stream()
            .allMatch(
                branch ->
                    indexed(branch) > indexed(whole)
                        || branch.residual().size() < whole.residual().size());
  }

  private static int indexed(Branch branch) {
    return branch.equalities().size() + branch.inequalities().size();
  }

  /**
   * The keys of cases are computed for every row, even where the cases are not searched. So a new
   * key that can fail becomes a range of one value, whose terms are computed only for a search.
   *
   * @return no case at all if such a key is null-safe
   */
  private List<Branch> withSafeKeys(
      List<Branch> cases, Branch whole, Function<List<RexNode>, Branch> maker) {
    List<Branch> safe = new ArrayList<>();
    for (Branch branch : cases) {
      List<RexNode> parts = new ArrayList<>(branch.conjuncts());
      for (Branch.Equality key : branch.equalities()) {
        if (!whole.equalities().contains(key) && !Risk.isSafe(key.condition())) {
          if (key.isNullSafe()) {
            return List.of();
          }
          int place = parts.indexOf(key.condition());
          parts.remove(place);
          parts.addAll(place, new ConditionRewriter(scope).asRange(key.condition()));
        }
      }
      safe.add(parts.equals(branch.conjuncts()) ? branch : maker.apply(parts));
    }
    return safe;
  }
}
