package io.rangefold.planner.order;

import static java.util.Objects.requireNonNull;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Groups the many pairs in one input of a join before that join, by the columns that are read above
 * them, so that they fold. This is Yan and Larson's eager aggregation.
 *
 * <pre>
 * Aggregate(by a.id, SUM(b.v), SUM(c.v))       Aggregate(by a.id, SUM(s), SUM(c.v * n))
 *   Join(a.x &lt; c.x)                       =>     Join(a.x &lt; c.x)
 *     Join(a.x &lt; b.x) a, b                         Aggregate(by a.id, a.x, s = SUM(b.v), n = COUNT(*))
 *     c                                              Join(a.x &lt; b.x) a, b
 *                                                  c
 * </pre>
 */
final class EarlyGrouping {
  private final AggregatedPairs query;
  private final Planning planning;

  /** The top join, perhaps under a filter. */
  private final Plan top;

  private final Join join;
  private final Plan pairs;
  private final TwoStages stages;
  private final Map<Integer, RexNode> arguments = new HashMap<>();

  /** The aggregate's input columns that are read after the join. */
  private ImmutableBitSet late;

  /** A way to group early, and at most how many groups it leaves. */
  record Grouped(Plan plan, double groups) {}

  private EarlyGrouping(AggregatedPairs query, Plan top, Join join, Plan pairs, Planning planning) {
    this.query = query;
    this.top = top;
    this.join = join;
    this.pairs = pairs;
    this.planning = planning;
    stages = new TwoStages(query.aggregate(), planning);
    late = query.aggregate().keys();
  }

  /** The ways that leave far fewer groups than pairs, for one order of the query's joins. */
  static Stream<Grouped> of(AggregatedPairs query, Plan top, Growth growth, Planning planning) {
    if (!((top instanceof Filter filter ? filter.input() : top) instanceof Join join)
        || !join.type().projectsRight()) {
      return Stream.empty();
    }
    return join.inputs().stream()
        .filter(growth::multiplies)
        .flatMap(
            pairs ->
                Stream.ofNullable(
                    new EarlyGrouping(query, top, join, pairs, planning).rewrite(growth)));
  }

  private @Nullable Grouped rewrite(Growth growth) {
    if (!query.aggregate().calls().entrySet().stream()
        .allMatch(call -> add(call.getKey(), call.getValue()))) {
      return null;
    }
    ImmutableBitSet keys =
        query.sources(late).union(top.uses()).union(join.uses()).intersect(pairs.columns());
    double groups = growth.groups(pairs, keys);
    // With no keys there would be a group even if there were no pairs.
    if (keys.isEmpty()
        || Growth.MANY * groups > growth.of(pairs).rows()
        || tellsEqualValuesApart(keys)) {
      return null;
    }
    Plan first = stages.first(Compute.of(pairs, arguments), keys);
    Plan joined = join.mapInputs(input -> input == pairs ? first : input);
    return new Grouped(
        stages.second(
            query.project(top instanceof Filter ? top.mapInputs(input -> joined) : joined)),
        groups);
  }

  private boolean add(int column, AggregateCall call) {
    ImmutableBitSet read = new Aggregate(pairs, ImmutableBitSet.of(), Map.of(column, call)).uses();
    Map<Integer, RexNode> values = new TreeMap<>();
    for (int input : read) {
      RexNode value = query.value(planning.ref(input));
      if (value != null && canEvaluateEarly(value)) {
        values.put(input, value);
      }
    }
    if (values.size() == read.cardinality() && skipsPadding(call, values)) {
      Map<Integer, Integer> numbers = new HashMap<>();
      values.forEach((input, value) -> numbers.put(input, planning.columnFor(value, arguments)));
      if (stages.addEarly(column, Calls.renumber(call, numbers))) {
        return true;
      }
    }
    late = late.union(read);
    return stages.addLate(column, call);
  }

  /** The join may drop the pairs on which a value fails. */
  private boolean canEvaluateEarly(RexNode value) {
    boolean keepsAll =
        join.type() == JoinRelType.LEFT && pairs == join.left() && top instanceof Join;
    return Expressions.readsOnly(value, pairs.columns()) && (keepsAll || Risk.isSafe(value));
  }

  /** A row that the join pads has NULL for its partial results. */
  private boolean skipsPadding(AggregateCall call, Map<Integer, RexNode> values) {
    boolean padded =
        pairs == join.left()
            ? join.type().generatesNullsOnLeft()
            : join.type().generatesNullsOnRight();
    return !padded
        || call.getArgList().stream()
            .anyMatch(input -> Strong.isNull(requireNonNull(values.get(input)), pairs.columns()));
  }

  /** A group has one of 0.0 and -0.0, which only a comparison may then read. */
  private boolean tellsEqualValuesApart(ImmutableBitSet keys) {
    List<RexNode> tests = Expressions.concat(top.expressions(), join.conditions());
    ImmutableBitSet read =
        Expressions.columns(
            tests.stream().filter(test -> !Expressions.respectsEquality(test)).toList());
    return planning.refs(read.union(query.sources(late)).intersect(keys)).stream()
        .anyMatch(key -> Expressions.hasEqualTwins(key.getType()));
  }
}
