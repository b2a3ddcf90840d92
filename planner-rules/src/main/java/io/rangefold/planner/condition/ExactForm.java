package io.rangefold.planner.condition;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * Restates a condition as disjoint branches that leave as little as possible to test on pairs, for
 * the joins that do not emit them: folds, and semi, anti and mark joins.
 *
 * <pre>
 * a.k &lt;&gt; b.k                        a.k &lt; b.k | a.k &gt; b.k
 * b.k &lt; a.k AND a.id &lt;&gt; b.id        one branch, with a bound and an exclusion
 * </pre>
 */
public final class ExactForm {

  /** Each split doubles the branches. */
  private static final int MAX_SPLITS = 2;

  private ExactForm() {}

  /** See {@link Branch#of} for the side. */
  public static List<Branch> of(JoinScope scope, List<RexNode> conditions, JoinSide keySide) {
    return DisjointForm.of(scope, conditions, DisjointForm.Depth.ALL_BUT_EXCLUSIONS).stream()
        .flatMap(conjuncts -> branches(scope, conjuncts, keySide, MAX_SPLITS).stream())
        .toList();
  }

  /** Less or greater is cheaper than an exclusion, unless it needs a range key more. */
  private static List<Branch> branches(
      JoinScope scope, List<RexNode> conjuncts, JoinSide keySide, int splits) {
    Branch whole = Branch.of(scope, conjuncts, keySide);
    List<RexNode> unequal =
        whole.residual().stream()
            .filter(test -> splits > 0 && Branch.exclusion(scope, test) != null)
            .toList();
    for (RexNode test : unequal) {
      List<List<RexNode>> split =
          DisjointForm.of(scope, List.of(test), DisjointForm.Depth.ALL).stream()
              .map(parts -> replace(conjuncts, test, parts))
              .toList();
      if (Branch.of(scope, split.get(0), keySide).dimensions().size()
          <= Math.max(1, whole.dimensions().size())) {
        return split.stream()
            .flatMap(parts -> branches(scope, parts, keySide, splits - 1).stream())
            .toList();
      }
    }
    return List.of(whole.excluding(scope));
  }

  private static List<RexNode> replace(List<RexNode> conjuncts, RexNode old, List<RexNode> parts) {
    List<RexNode> replaced = new ArrayList<>(conjuncts);
    replaced.addAll(conjuncts.indexOf(old), parts);
    replaced.remove(old);
    return replaced;
  }
}
