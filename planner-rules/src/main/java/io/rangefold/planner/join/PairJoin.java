package io.rangefold.planner.join;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinSide;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A join whose condition is in normal form, to be run by finding each row's range of matches. */
public final class PairJoin extends Join {
  private final Method method;

  /**
   * How the join is to be run.
   *
   * @param build the input that is expected to be smaller
   * @param whyPairs what keeps the aggregate above from being folded into the join, if there is one
   */
  public record Method(List<Branch> branches, JoinSide build, @Nullable String whyPairs) {}

  PairJoin(RelNode left, RelNode right, RexNode condition, JoinRelType type, Method method) {
    super(
        left.getCluster(),
        left.getCluster().traitSet(),
        List.of(),
        left,
        right,
        condition,
        Set.of(),
        type);
    this.method = method;
  }

  public Method method() {
    return method;
  }

  public boolean isAsOf() {
    return joinType == JoinRelType.ASOF || joinType == JoinRelType.LEFT_ASOF;
  }

  @Override
  public PairJoin copy(
      RelTraitSet traits,
      RexNode condition,
      RelNode left,
      RelNode right,
      JoinRelType type,
      boolean semiJoinDone) {
    if (!condition.equals(getCondition())) {
      throw new IllegalArgumentException("A physical join's condition is fixed");
    }
    return new PairJoin(left, right, condition, type, method);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    writer.input("left", left).input("right", right).item("kind", joinType.lowerName);
    for (Branch branch : method.branches) {
      branch.explain(writer.item("method", describe(branch)));
    }
    return writer
        .itemIf("build", method.build.name().toLowerCase(Locale.ROOT), !isAsOf())
        .itemIf("visits_pairs_for", "(" + method.whyPairs + ")", method.whyPairs != null);
  }

  private String describe(Branch branch) {
    if (isAsOf()) {
      return "nearest";
    }
    return switch (branch.dimensions().size()) {
      case 0 -> branch.equalities().isEmpty() ? "all_pairs" : "hash";
      case 1 -> "range";
      default -> "ranges";
    };
  }
}
