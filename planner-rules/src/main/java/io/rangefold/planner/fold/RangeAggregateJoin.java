package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.Dimension;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.join.JoinCosts;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.RangefoldRel;
import io.rangefold.planner.join.ToLogicalRule;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlExplainLevel;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP BY and the join beneath it as one operator, which never visits the pairs. Its output has
 * the kept side's keys, the folded side's keys, and the aggregates.
 */
public final class RangeAggregateJoin extends BiRel implements RangefoldRel {
  private final Folding folding;
  private final Aggregate unfolded;
  private final Variants variants;

  /**
   * Other folds of the same groups, which the data may call for.
   *
   * @param swapped the fold that keeps the other side, if only estimates of the groups speak
   *     against it
   * @param split a fold of the quantiles and DISTINCT aggregates and then one of the others, if
   *     there are both kinds and there may be extreme values; otherwise empty
   */
  public record Variants(@Nullable RangeAggregateJoin swapped, List<RangeAggregateJoin> split) {
    static final Variants NONE = new Variants(null, List.of());
  }

  /**
   * Makes the operator.
   *
   * @param unfolded the same result as an aggregate over a projection of a {@link PairJoin}
   */
  RangeAggregateJoin(
      RelTraitSet traits,
      RelNode left,
      RelNode right,
      Folding folding,
      Aggregate unfolded,
      Variants variants) {
    super(left.getCluster(), traits, left, right);
    this.folding = folding;
    this.unfolded = unfolded;
    this.variants = variants;
  }

  public Folding folding() {
    return folding;
  }

  public Variants variants() {
    return variants;
  }

  /** The join, whose inputs stand for this operator's. */
  public PairJoin join() {
    return (PairJoin) unfolded.getInput().getInput(0);
  }

  /** An equivalent plan that visits the pairs of the given inputs. */
  public RelNode unfolded(RelNode newLeft, RelNode newRight) {
    return over(joinOf(newLeft, newRight));
  }

  @Override
  public RelNode toLogical() {
    return over(joinOf(left, right).toLogical());
  }

  private PairJoin joinOf(RelNode newLeft, RelNode newRight) {
    return (PairJoin) join().copy(join().getTraitSet(), List.of(newLeft, newRight));
  }

  private RelNode over(RelNode pairs) {
    RelNode values = unfolded.getInput();
    return unfolded.copy(
        unfolded.getTraitSet(), List.of(values.copy(values.getTraitSet(), List.of(pairs))));
  }

  @Override
  public void register(RelOptPlanner planner) {
    planner.addRule(ToLogicalRule.INSTANCE);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return metadata.getRowCount(toLogical());
  }

  /** Unlike that of a {@link PairJoin}, the cost does not grow with the number of pairs. */
  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery metadata) {
    List<Folding.PairSet> sets = folding.pairSets();
    return JoinCosts.of(this, sets.get(0).branches(), sets.size() - 1, planner, metadata);
  }

  @Override
  protected RelDataType deriveRowType() {
    return unfolded.getRowType();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RangeAggregateJoin(
        traits, inputs.get(0), inputs.get(1), folding, unfolded, variants);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    super.explainTerms(writer)
        .item("kind", join().getJoinType().lowerName)
        .item("folds", folding.kept().other().name().toLowerCase(Locale.ROOT));
    if (writer.getDetailLevel() == SqlExplainLevel.DIGEST_ATTRIBUTES) {
      return writer.item("method", join().method()).item("folding", folding);
    }
    for (Branch branch : folding.pairSets().get(0).branches()) {
      branch.explain(writer.item("method", describe(branch, folding.kept())));
    }
    List<RexNode> distinct = calls(true);
    String whyPairs = join().method().whyPairs();
    return writer
        .item("by", folding.keys())
        .item("calls", calls(false))
        .itemIf("distinct_calls", distinct, !distinct.isEmpty())
        .itemIf("visits_pairs_for", "(" + whyPairs + ")", whyPairs != null);
  }

  private List<RexNode> calls(boolean distinct) {
    return folding.measures().stream()
        .filter(measure -> measure.call().isDistinct() == distinct)
        .map(
            measure ->
                getCluster()
                    .getRexBuilder()
                    .makeCall(
                        measure.call().getType(),
                        measure.call().getAggregation(),
                        measure.arguments()))
        .toList();
  }

  private static String describe(Branch branch, JoinSide kept) {
    if (branch.dimensions().size() != 1) {
      return switch (branch.dimensions().size()) {
        case 0 -> "clusters";
        case 2 -> "two_ranges";
        default -> "many_ranges";
      };
    }
    Dimension dimension = branch.dimensions().get(0);
    if (!dimension.isTwoSided()) {
      return "running";
    }
    return dimension.side() == kept ? "reverse" : "forward";
  }
}
