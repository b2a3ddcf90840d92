package io.rangefold.planner.join;

import com.google.common.collect.ImmutableList;
import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.logical.TopKJoin;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.DeriveMode;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.PhysicalNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAsofJoin;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A join whose condition is in normal form, to be run by finding each row's range of matches. */
public sealed class PairJoin extends Join implements RangefoldRel {
  private final Method method;

  /**
   * How the join is to be run.
   *
   * @param build the input that is expected to be smaller
   * @param whyPairs what keeps the aggregate above from being folded into the join, if there is one
   * @param first which of its matches a left row keeps, if not all
   */
  public record Method(
      List<Branch> branches,
      JoinSide build,
      @Nullable String whyPairs,
      @Nullable TopKMethod first) {}

  private PairJoin(
      RelTraitSet traits,
      RelNode left,
      RelNode right,
      RexNode condition,
      JoinRelType type,
      Method method) {
    super(left.getCluster(), traits, List.of(), left, right, condition, Set.of(), type);
    this.method = method;
  }

  static PairJoin create(
      RelTraitSet traits,
      RelNode left,
      RelNode right,
      RexNode condition,
      JoinRelType type,
      Method method) {
    return isAsOf(type) && !traits.contains(Convention.NONE)
        ? new PhysicalAsOf(traits, left, right, condition, type, method)
        : new PairJoin(traits, left, right, condition, type, method);
  }

  @Override
  public String getRelTypeName() {
    return "PairJoin";
  }

  public Method method() {
    return method;
  }

  public boolean isAsOf() {
    return isAsOf(joinType);
  }

  private static boolean isAsOf(JoinRelType type) {
    return type == JoinRelType.ASOF || type == JoinRelType.LEFT_ASOF;
  }

  @Override
  public Join copy(
      RelTraitSet traits,
      RexNode condition,
      RelNode left,
      RelNode right,
      JoinRelType type,
      boolean semiJoinDone) {
    // The method holds for one condition only, so any other must be planned anew.
    return condition.equals(getCondition()) && type == joinType
        ? create(traits, left, right, condition, type, method)
        : logical(left, right, condition, type);
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    Join logical = toLogical();
    RelNode changed = logical.accept(shuttle);
    return changed == logical ? this : changed;
  }

  @Override
  public Join toLogical() {
    return logical(left, right, condition, joinType);
  }

  private Join logical(RelNode left, RelNode right, RexNode whole, JoinRelType type) {
    if (method.first == null) {
      return LogicalJoin.create(left, right, List.of(), whole, Set.of(), type);
    } else if (!isAsOf()) {
      return new TopKJoin(left, right, whole, type, method.first.top());
    }
    // The condition of an as-of join ends with its inequality.
    List<RexNode> conjuncts = RelOptUtil.conjunctions(whole);
    RexNode keys =
        RexUtil.composeConjunction(getCluster().getRexBuilder(), Util.skipLast(conjuncts));
    return LogicalAsofJoin.create(
        left, right, List.of(), keys, Util.last(conjuncts), type, ImmutableList.of());
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(ToLogicalRule.INSTANCE);
  }

  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery metadata) {
    return JoinCosts.of(this, method.branches, 0, planner, metadata);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    writer.input("left", left).input("right", right).item("kind", joinType.lowerName);
    if (writer.getDetailLevel() == SqlExplainLevel.DIGEST_ATTRIBUTES) {
      return writer.item("condition", condition).item("method", method);
    }
    for (Branch whole : method.branches) {
      whole.searched().forEach(branch -> branch.explain(writer.item("method", describe(branch))));
    }
    String whyPairs = method.whyPairs;
    if (method.first == null) {
      writer.item("build", method.build.name().toLowerCase(Locale.ROOT));
    } else {
      TopK top = method.first.top();
      writer
          .item(
              top.withTies() ? "first_with_ties" : "first",
              top.limit() == null ? top.count() : top.limit())
          .itemIf("by", top.order(), !top.order().isEmpty())
          .itemIf("only_if", "(a key has many rows)", top.optional());
      whyPairs = method.first.whyPairs();
    }
    return writer.itemIf("visits_pairs_for", "(" + whyPairs + ")", whyPairs != null);
  }

  private String describe(Branch branch) {
    String picking = method.first == null ? null : method.first.describe(branch);
    if (picking != null) {
      return picking;
    }
    return switch (branch.dimensions().size()) {
      case 0 -> branch.equalities().isEmpty() ? "all_pairs" : "hash";
      case 1 -> "range";
      default -> "ranges";
    };
  }

  /**
   * Calcite's rules for logical joins fail on an as-of join that is not of its own class, and
   * Volcano keeps them away from a {@link PhysicalNode}. Our other joins do not implement that
   * interface, because Volcano's top-down search applies no converter rule to a node that does.
   */
  private static final class PhysicalAsOf extends PairJoin implements PhysicalNode {
    PhysicalAsOf(
        RelTraitSet traits,
        RelNode left,
        RelNode right,
        RexNode condition,
        JoinRelType type,
        Method method) {
      super(traits, left, right, condition, type, method);
    }

    @Override
    public @Nullable RelNode passThrough(RelTraitSet required) {
      return null;
    }

    @Override
    public DeriveMode getDeriveMode() {
      return DeriveMode.PROHIBITED;
    }
  }
}
