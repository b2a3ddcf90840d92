package io.rangefold.planner.rank;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_TRUE;

import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Equalities;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Ranks;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Uniqueness;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Spares a window that keeps the first rows of each partition the pairs that cannot be among them.
 *
 * <pre>
 * Filter(n &lt;= 3)                                         Filter(n &lt;= 3)
 *   Window(n = RANK() by a.id, ordered by b.y)     =>      Window(n = RANK() ...)
 *     Join(p) a, b                                           FirstMatches(p; 3 by b.y) a, b
 * </pre>
 *
 * The pairs of one row of a are in one partition, so a pair that three of those beat is not among
 * the partition's first three. That holds however many rows of a share a partition, which is why
 * the window stays.
 *
 * <p>This follows the ordering of joins, which puts the join with the most pairs on top.
 */
public final class RankedPairs {
  /** A join of one row with many has no more pairs than rows, and they are quicker to rank. */
  private static final double MIN_PAIRS_PER_ROW = 1.25;

  private final Planning planning;
  private final Estimator estimator = Estimator.pessimistic();

  /**
   * Whether a join that should have few pairs becomes an optional top-k join, or stays as it is.
   */
  private final boolean standsBy;

  public RankedPairs(Planning planning) {
    this(planning, true);
  }

  private RankedPairs(Planning planning, boolean standsBy) {
    this.planning = planning;
    this.standsBy = standsBy;
  }

  /** Whether a top-k join is expected to leave out many rows of a plan. */
  static boolean paysFor(Plan plan, ImmutableBitSet group, TopK top, Planning planning) {
    return new RankedPairs(planning, false).reduce(plan, group, top) != null;
  }

  public Plan apply(Plan plan) {
    planning.checkCancelled();
    Plan rewritten = plan.mapInputs(this::apply);
    if (!(rewritten instanceof Filter filter && filter.input() instanceof Window window)) {
      return rewritten;
    }
    TopK top = Ranks.needed(window.calls(), planning.and(filter.conditions()), planning.rex());
    Plan fewer = top == null ? null : reduce(window.input(), window.partitionKeys(), top);
    return fewer == null
        ? filter
        : new Filter(new Window(fewer, window.calls()), filter.conditions());
  }

  /**
   * A plan without some of the rows that are not among the first of those that agree on some
   * columns. Returns null if no join in it can leave any out.
   */
  private @Nullable Plan reduce(Plan plan, ImmutableBitSet group, TopK top) {
    if (plan instanceof Compute compute) {
      return over(plan, belowCompute(compute, group, top));
    } else if (Risk.of(plan instanceof Window ? List.of() : plan.expressions()) == Risk.VOLATILE) {
      return null;
    } else if (plan instanceof Filter filter) {
      return over(plan, belowFilter(filter, group, top));
    } else if (plan instanceof Join join && join.type() != JoinRelType.FULL) {
      return reduceJoin(join, group, top);
    } else if (plan instanceof FirstMatches first && !first.padsLeft()) {
      Join pairs = first.pairs();
      Plan left = belowJoin(pairs, pairs.left(), group.union(first.uses()), top);
      return left == null ? null : first.of(pairs.with(left, pairs.right(), pairs.conditions()));
    } else if (plan instanceof Positional union && union.isUnionAll()) {
      return inBranches(union, group, top);
    }
    return null;
  }

  private @Nullable Plan inBranches(Positional union, ImmutableBitSet group, TopK top) {
    List<Projected> branches = new ArrayList<>();
    boolean reduced = false;
    for (Projected branch : union.branches()) {
      Map<Integer, RexNode> sources = new HashMap<>();
      for (int i = 0; i < branch.columns().size(); i++) {
        sources.put(union.outputs().get(i), planning.ref(branch.columns().get(i)));
      }
      Plan fewer = belowCompute(new Compute(branch.plan(), sources), group, top);
      branches.add(fewer == null ? branch : new Projected(fewer, branch.columns()));
      reduced |= fewer != null;
    }
    return reduced ? new Positional(union.operator(), branches, union.outputs()) : null;
  }

  private static @Nullable Plan over(Plan operator, @Nullable Plan input) {
    return input == null ? null : operator.mapInputs(unused -> input);
  }

  private @Nullable Plan belowCompute(Compute compute, ImmutableBitSet group, TopK top) {
    List<RexNode> read = Expressions.concat(planning.refs(group), top.values());
    Map<Integer, RexNode> definitions = compute.definitions();
    if (Expressions.inline(read, definitions) == null) {
      return null;
    }
    return reduce(
        compute.input(),
        Expressions.columns(Expressions.replace(planning.refs(group), definitions)),
        top.mapValues(value -> Expressions.replace(value, definitions)));
  }

  /** The rows that pass a filter are ranked before those that do not. */
  private @Nullable Plan belowFilter(Filter filter, ImmutableBitSet group, TopK top) {
    if (Risk.of(top.values()) != Risk.NONE) {
      return null;
    }
    RexNode passes = planning.call(IS_TRUE, planning.and(filter.conditions()));
    List<TopK.Key> first = List.of(new TopK.Key(passes, true, false));
    return reduce(filter.input(), group, top.withOrder(Expressions.concat(first, top.order())));
  }

  private @Nullable Plan reduceJoin(Join join, ImmutableBitSet group, TopK top) {
    boolean inner = join.type() == JoinRelType.INNER;
    Plan left = belowJoin(join, join.left(), group, top);
    Plan right = inner ? belowJoin(join, join.right(), group, top) : null;
    Join pairs =
        join.with(
            Objects.requireNonNullElse(left, join.left()),
            Objects.requireNonNullElse(right, join.right()),
            join.conditions());
    FirstMatches first = join.type().projectsRight() ? firstMatches(pairs, group, top) : null;
    if (inner && (first == null || first.top().order().isEmpty())) {
      FirstMatches swapped = firstMatches(pairs.swapped(), group, top);
      first = swapped == null ? first : swapped;
    }
    Plan fewer = first == null && join.type().projectsRight() ? byValues(pairs, group, top) : first;
    return fewer != null ? fewer : left == null && right == null ? null : pairs;
  }

  /** Reduces a join in which the pairs of one row are in several groups. */
  private @Nullable Plan byValues(Join join, ImmutableBitSet group, TopK top) {
    boolean inner = join.type() == JoinRelType.INNER;
    for (Join oriented : inner ? List.of(join, join.swapped()) : List.of(join)) {
      ImmutableBitSet varying = varying(oriented);
      PartitionValues values = new PartitionValues(oriented, group.intersect(varying), planning);
      TopK first = byColumns(top, varying.except(group));
      if (group.intersects(varying) && pays(oriented, first) && values.areFew(estimator)) {
        return values.firstMatches(first);
      }
    }
    return null;
  }

  /**
   * Reduces one input of a join. Two of its rows can be compared there if the join gives them the
   * same partners, or if it keeps both and their partners do not matter.
   */
  private @Nullable Plan belowJoin(Join join, Plan input, ImmutableBitSet group, TopK top) {
    ImmutableBitSet own = input.columns();
    Map<Boolean, List<TopK.Key>> isOwn =
        top.order().stream()
            .collect(Collectors.partitioningBy(key -> Expressions.readsOnly(key.value(), own)));
    TopK byOwn = top.withOrder(isOwn.getOrDefault(true, List.of()));
    TopK byOthers = top.withOrder(isOwn.getOrDefault(false, List.of()));
    ImmutableBitSet alike = group.union(Expressions.columns(byOthers.values()));
    boolean keepsAll = join.type() == JoinRelType.LEFT || join.type() == JoinRelType.LEFT_MARK;
    if (!keepsAll && Risk.of(byOwn.values()) != Risk.NONE) {
      return null;
    }
    boolean partnersMatter = !keepsAll || !own.contains(alike);
    return reduce(input, (partnersMatter ? alike.union(join.uses()) : alike).intersect(own), byOwn);
  }

  /** Returns null unless all the pairs of a left row are in one group, and there may be many. */
  private @Nullable FirstMatches firstMatches(Join join, ImmutableBitSet group, TopK top) {
    ImmutableBitSet varying = varying(join);
    TopK first = byColumns(top, varying);
    if (group.intersects(varying)) {
      return null;
    } else if (pays(join, first)) {
      return new FirstMatches(join, first);
    }
    // An estimate cannot see one key that has many rows on both sides.
    boolean keysMayRepeat =
        !Uniqueness.matchesAtMostOnce(join) && !Uniqueness.matchesAtMostOnce(join.swapped());
    return standsBy && keysMayRepeat && !first.order().isEmpty()
        ? new FirstMatches(join, first.asOptional())
        : null;
  }

  /** The columns in which the matches of one left row may differ. */
  private static ImmutableBitSet varying(Join join) {
    ImmutableBitSet right = join.right().columns();
    return right.except(
        ImmutableBitSet.of(Equalities.determining(join.conditions(), right).keySet()));
  }

  /** The order without the keys that read none of some columns. */
  private static TopK byColumns(TopK top, ImmutableBitSet columns) {
    return top.withOrder(
        top.order().stream()
            .filter(key -> Expressions.columns(key.value()).intersects(columns))
            .toList());
  }

  /** Estimates decide only for a join on equalities, ordered by its right side alone. */
  private boolean pays(Join join, TopK top) {
    if (Uniqueness.matchesAtMostOnce(join) || (top.order().isEmpty() && top.withTies())) {
      return false;
    }
    return Expressions.concat(join.conditions(), top.values()).stream().anyMatch(join::needsPair)
        || (!top.order().isEmpty() && isManyToMany(join));
  }

  private boolean isManyToMany(Join join) {
    double larger = Math.max(estimator.of(join.left()).rows(), estimator.of(join.right()).rows());
    return estimator.of(join).rows() >= MIN_PAIRS_PER_ROW * larger;
  }
}
