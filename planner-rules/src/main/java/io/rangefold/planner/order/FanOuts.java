package io.rangefold.planner.order;

import static java.util.Objects.requireNonNull;

import io.rangefold.planner.order.EarlyGrouping.Grouped;
import io.rangefold.planner.order.TopJoins.Split;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Leaves each aggregate with one join that multiplies rows, which can then be folded, where no
 * order of its joins does so. If repeated rows cannot change the calls, those that read different
 * tables are computed apart, and a join whose columns are not read only filters: an inner join
 * becomes a semi join, and a left join goes. Otherwise see {@link EarlyGrouping}.
 *
 * <pre>
 * Aggregate(by a.id, MAX(b.v), MAX(c.v))       Join(a.id IS NOT DISTINCT FROM a'.id)
 *   Join(a.x &lt; c.x)                       =>     Aggregate(by a.id, MAX(b.v)) Join(SemiJoin(a, c), b)
 *     Join(a.x &lt; b.x) a, b                       Aggregate(by a'.id, MAX(c.v)) Join(SemiJoin(a', b), c)
 *     c
 * </pre>
 */
public final class FanOuts {
  private final Planning planning;
  private final Growth growth = new Growth();

  public FanOuts(Planning planning) {
    this.planning = planning;
  }

  public Plan apply(Plan plan) {
    planning.checkCancelled();
    Plan rewritten = plan;
    if (plan instanceof Aggregate aggregate && aggregate.sets().size() == 1) {
      rewritten = rewrite(aggregate);
    } else if (plan instanceof Join join
        && !join.type().projectsRight()
        && JoinGraph.isPlain(join)) {
      rewritten = join.with(join.left(), asSet(join.right(), join.uses()), join.conditions());
    } else if (plan instanceof Positional operation
        && operation.operator() instanceof SetOp set
        && !set.all) {
      rewritten = operation.mapInputs(branch -> asSet(branch, operation.uses()));
    }
    return rewritten.mapInputs(this::apply);
  }

  private Plan rewrite(Aggregate aggregate) {
    AggregatedPairs query = AggregatedPairs.of(aggregate, growth);
    if (query == null) {
      return aggregate;
    }
    JoinGraph graph = new JoinGraph(query.joins());
    TopJoins tops = new TopJoins(query, graph, growth, planning);
    if (tops.anyMatch(split -> !visitsPairs(split))) {
      return aggregate;
    }
    List<Split> splits = tops.all();
    if (!splits.isEmpty()
        && aggregate.calls().values().stream().allMatch(TwoStages::ignoresRepeats)) {
      List<Map<Integer, AggregateCall>> parts = independentCalls(query, graph);
      if (parts.size() > 1) {
        return apart(query, parts);
      }
      Optional<Plan> thinned = withoutUnread(query, tops);
      if (thinned.isPresent()) {
        return rewrite((Aggregate) query.over(thinned.get()));
      }
    }
    return (splits.isEmpty() ? Stream.of(query.joins()) : splits.stream().map(tops::plan))
        .flatMap(top -> EarlyGrouping.of(query, top, growth, planning))
        .min(Comparator.comparingDouble(Grouped::groups))
        .map(Grouped::plan)
        .orElse(aggregate);
  }

  /** Rows whose reader, such as EXISTS, sees only some columns and no repeats. */
  private Plan asSet(Plan rows, ImmutableBitSet read) {
    AggregatedPairs query =
        AggregatedPairs.of(new Aggregate(rows, read.intersect(rows.columns()), Map.of()), growth);
    if (query == null || !growth.multiplies(query.joins())) {
      return rows;
    }
    return withoutUnread(query, new TopJoins(query, new JoinGraph(query.joins()), growth, planning))
        .map(joins -> asSet(query.project(joins), read))
        .orElse(rows);
  }

  /** The joins, of which one whose columns are not read has ceased to multiply rows. */
  private Optional<Plan> withoutUnread(AggregatedPairs query, TopJoins tops) {
    ImmutableBitSet read = query.sources(query.aggregate().uses());
    return tops.all().stream()
        .flatMap(split -> filtering(split, tops.plan(split), read).stream())
        .min(Comparator.comparingDouble(Filtering::unreadRows))
        .map(Filtering::plan);
  }

  private boolean visitsPairs(Split split) {
    return growth.multiplies(split.left().plan()) || growth.multiplies(split.right().plan());
  }

  private record Filtering(Plan plan, double unreadRows) {}

  private Optional<Filtering> filtering(Split split, Plan top, ImmutableBitSet read) {
    if (!(top instanceof Join join)) {
      return Optional.empty();
    }
    boolean inner = join.type() == JoinRelType.INNER;
    if ((inner || join.type() == JoinRelType.LEFT) && !split.right().columns().intersects(read)) {
      Plan left =
          inner
              ? new Join(JoinRelType.SEMI, join.left(), join.right(), join.conditions())
              : join.left();
      return Optional.of(new Filtering(left, split.right().estimate().rows()));
    } else if (inner && !split.left().columns().intersects(read)) {
      Plan right =
          new Join(
              JoinRelType.SEMI,
              /* left= */ join.right(),
              /* right= */ join.left(),
              join.conditions());
      return Optional.of(new Filtering(right, split.left().estimate().rows()));
    }
    return Optional.empty();
  }

  /** The calls, divided by the relations that they read and the keys do not. */
  private static List<Map<Integer, AggregateCall>> independentCalls(
      AggregatedPairs query, JoinGraph graph) {
    Aggregate aggregate = query.aggregate();
    ImmutableBitSet keyed = graph.relationsOf(query.sources(aggregate.keys()));
    Map<ImmutableBitSet, Map<Integer, AggregateCall>> parts = new LinkedHashMap<>();
    aggregate
        .calls()
        .forEach(
            (column, call) -> {
              ImmutableBitSet read =
                  query.sources(aggregate.withCalls(Map.of(column, call)).uses());
              parts
                  .computeIfAbsent(graph.relationsOf(read).except(keyed), own -> new TreeMap<>())
                  .put(column, call);
            });
    // Calls that read nothing more can go with any others.
    Map<Integer, AggregateCall> free = parts.size() > 1 ? parts.remove(ImmutableBitSet.of()) : null;
    if (free != null) {
      parts.values().iterator().next().putAll(free);
    }
    return List.copyOf(parts.values());
  }

  /** Every part has the same groups, since it has the same rows but for repeats. */
  private Plan apart(AggregatedPairs query, List<Map<Integer, AggregateCall>> parts) {
    Aggregate whole = query.aggregate();
    JoinCopies copies = new JoinCopies(query.project(query.joins()), planning);
    Map<Integer, Integer> same = new HashMap<>();
    whole.uses().forEach(column -> same.put(column, column));
    Plan joined = new Aggregate(copies.copy(same), whole.sets(), whole.carried(), parts.get(0));
    for (Map<Integer, AggregateCall> part : Util.skip(parts)) {
      Map<Integer, Integer> numbers = new HashMap<>();
      Plan rows = copies.copy(numbers);
      Map<Integer, AggregateCall> calls = new TreeMap<>(part);
      calls.replaceAll((column, call) -> Calls.renumber(call, numbers));
      ImmutableBitSet keys = whole.sets().get(0);
      List<RexNode> equal = new ArrayList<>();
      for (int key : keys) {
        equal.add(
            planning.call(
                SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                planning.ref(key),
                planning.ref(requireNonNull(numbers.get(key)))));
      }
      joined =
          new Join(
              JoinRelType.INNER, joined, new Aggregate(rows, keys.permute(numbers), calls), equal);
    }
    return joined;
  }
}
