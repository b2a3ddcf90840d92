package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.join.PairJoinRule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Folds an aggregate into the join beneath it, unless that has no more pairs than rows. {@link
 * GroupingSets} and {@link FilteredPairs} bring it to the form that {@link RangeAggregateRule}
 * takes.
 *
 * @param sharedIds gives ids that no shared node of the plan has
 */
public record FoldRule(IntSupplier sharedIds) {
  /** With this share of distinct keys on a side, each row of the other has about one match. */
  private static final double NEARLY_UNIQUE = 0.9;

  /** What became of an aggregate over a join. */
  public sealed interface Outcome {}

  /** The new plan, over the join's logical inputs. */
  public record Folded(RelNode plan) implements Outcome {}

  /** The part of the query that needs each pair of the join. */
  public record Refused(Join join, String reason) implements Outcome {}

  /** Returns null if there is no join beneath the aggregate, or nothing to gain. */
  public @Nullable Outcome apply(Aggregate aggregate) {
    AggregateOverJoin query = AggregateOverJoin.match(aggregate);
    if (query == null) {
      return null;
    }
    List<Branch> branches = new PairJoinRule(true).convert(query.join(), null).method().branches();
    if (branches.stream().allMatch(branch -> hasFewPairs(query, branch))) {
      return null;
    }
    try {
      return new Folded(fold(query));
    } catch (NotFoldable reason) {
      return new Refused(query.join(), String.valueOf(reason.getMessage()));
    }
  }

  private RelNode fold(AggregateOverJoin query) throws NotFoldable {
    if (query.aggregate().getGroupType() != Aggregate.Group.SIMPLE) {
      GroupingSets sets = new GroupingSets(query, sharedIds);
      List<RelNode> parts = new ArrayList<>();
      for (ImmutableBitSet set : query.aggregate().getGroupSets()) {
        parts.add(sets.finish(set, fold(sets.of(set))));
      }
      return LogicalUnion.create(parts, true);
    } else if (!query.conditions().isEmpty()) {
      FilteredPairs filtered = new FilteredPairs(query);
      return filtered.finish(fold(filtered.unfiltered()));
    }
    return new RangeAggregateRule(query).apply();
  }

  /** Bounds, and keys without statistics, are always folded: a wrong guess would cost n * m. */
  private static boolean hasFewPairs(AggregateOverJoin query, Branch branch) {
    return branch.dimensions().isEmpty()
        && Arrays.stream(JoinSide.values())
            .anyMatch(
                side ->
                    query.groups(
                                side,
                                branch.equalities().stream()
                                    .map(equality -> equality.of(side))
                                    .toList())
                            >= NEARLY_UNIQUE * query.rows(side)
                        && (branch.equalities().isEmpty() || query.hasStatistics(side)));
  }
}
