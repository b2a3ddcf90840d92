package io.rangefold.planner.fold;

import static io.rangefold.planner.plan.AggregateTrait.QUANTILE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.rangefold.planner.condition.DisjointForm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.fold.Folding.Measure;
import io.rangefold.planner.fold.Folding.Repetition;
import io.rangefold.planner.fold.RangeAggregateJoin.Variants;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the side that a fold keeps, and builds its {@link RangeAggregateJoin}. It gives up if a
 * condition is neither an equality nor a bound, if a key or an argument cannot be separated by
 * side, or if an aggregate's states do not merge.
 */
final class FoldPlanner {
  private static final String MANY_GROUPS = "GROUP BY keys that have many values on both sides";

  /** With fewer rows on the folded side, the pairs are no great multiple of the kept rows. */
  private static final double MANY_ROWS = 100;

  private final AggregateOverJoin query;
  private final Aggregate aggregate;
  private final Join join;
  private final JoinScope scope;
  private final List<RexNode> columns;

  /** Takes a query that has one grouping set and no filter. */
  FoldPlanner(AggregateOverJoin query) {
    this.query = query;
    aggregate = query.aggregate();
    join = query.join();
    columns = query.columns();
    scope = query.scope();
  }

  /**
   * The folded plan, over the join's logical inputs.
   *
   * @param byEstimates whether to give up if the pairs are expected to be cheaper
   */
  RelNode apply(boolean byEstimates) throws NotFoldable {
    List<Folding> candidates = new ArrayList<>();
    List<NotFoldable> reasons = new ArrayList<>();
    for (JoinSide kept : JoinSide.values()) {
      try {
        candidates.add(fold(kept));
      } catch (NotFoldable reason) {
        reasons.add(reason);
      }
    }
    if (candidates.isEmpty()) {
      throw reasons.get(0);
    }
    Folding best = Collections.min(candidates, Comparator.comparingDouble(this::cost));
    PairJoin pairs = query.planner().plan(join, whyAsCostlyAsPairs(best, reasons));
    if (byEstimates
        && pairs.method().branches().stream()
            .allMatch(branch -> branch.dimensions().isEmpty() && branch.residual().isEmpty())
        && !best.foldedKeys().isEmpty()
        && cost(best) > query.sides().pairs()) {
      throw new NotFoldable(MANY_GROUPS);
    }
    candidates.remove(best);
    RangeAggregateJoin swapped =
        candidates.isEmpty() || best.foldedKeys().isEmpty()
            ? null
            : node(candidates.get(0), pairs, new Variants(null, split(candidates.get(0), pairs)));
    Variants variants =
        new Variants(
            swapped != null && query.planner().host().accepts(swapped) ? swapped : null,
            split(best, pairs));
    return inKeyOrder(node(best, pairs, variants));
  }

  /** See {@link Variants#split}. */
  private List<RangeAggregateJoin> split(Folding whole, PairJoin pairs) throws NotFoldable {
    Map<Boolean, List<AggregateCall>> byKind =
        aggregate.getAggCallList().stream().collect(partitioningBy(FoldPlanner::isHolistic));
    if (byKind.containsValue(List.of())
        || (whole.split().doubles().isEmpty() && whole.split().dates().isEmpty())) {
      return List.of();
    }
    List<RangeAggregateJoin> parts = new ArrayList<>();
    for (boolean holistic : List.of(true, false)) {
      FoldPlanner part = new FoldPlanner(query.withCalls(requireNonNull(byKind.get(holistic))));
      parts.add(part.node(part.fold(whole.kept()), pairs, Variants.NONE));
    }
    return parts;
  }

  private static boolean isHolistic(AggregateCall call) {
    return QUANTILE.holdsFor(call) || CallDecomposer.countsDistinct(call);
  }

  /**
   * Why a fold is expected to cost as much as the pairs, which it does if the folded side has about
   * as many groups as rows. It remains the plan, since the groups may be far fewer than estimated.
   *
   * @param refusals why the other side cannot be kept, if it cannot
   */
  private @Nullable String whyAsCostlyAsPairs(Folding folding, List<NotFoldable> refusals) {
    JoinSide folded = folding.kept().other();
    double rows = query.sides().rows(folded);
    if (rows < MANY_ROWS || query.sides().groups(folded, folding.foldedKeys()) < rows / 2) {
      return null;
    }
    return refusals.isEmpty() ? MANY_GROUPS : refusals.get(0).getMessage();
  }

  /** The folded plan that keeps a side, or null if the other side could not stream past it. */
  @Nullable RelNode applyIfStreamed(JoinSide kept) {
    try {
      Folding folding = fold(kept);
      boolean streams =
          !query.preserves(kept.other())
              && folding.split().doubles().isEmpty()
              && folding.pairSets().size() == 1
              && folding.pairSets().get(0).partials().stream()
                  .noneMatch(Folding.Partial::isHolistic);
      return streams
          ? inKeyOrder(node(folding, query.planner().plan(join, null), Variants.NONE))
          : null;
    } catch (NotFoldable reason) {
      return null;
    }
  }

  private Folding fold(JoinSide kept) throws NotFoldable {
    PartialCollector partials = new PartialCollector(scope, join, kept.other());
    List<RexNode> keys = query.keys();
    NotFoldable.ifVolatile(keys, "a GROUP BY key");
    if (keys.stream().anyMatch(scope::isMixed)) {
      throw new NotFoldable("a GROUP BY key that needs both sides");
    }
    List<Measure> measures = new ArrayList<>();
    Folding.Split split = new Folding.Split(new ArrayList<>(), new ArrayList<>());
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<RexNode> filter = call.hasFilter() ? List.of(columns.get(call.filterArg)) : List.of();
      List<RexNode> arguments =
          call.getArgList().stream().map(column -> unguarded(columns.get(column), filter)).toList();
      checkMeaning(call, Expressions.concat(filter, arguments));
      List<Folding.Part> parts =
          new CallDecomposer(scope, kept, partials, call, split).of(filter, arguments);
      measures.add(new Measure(call, filtered(call, filter, arguments), parts));
    }
    List<RexNode> keptKeys = keys.stream().filter(key -> scope.isWithin(key, kept)).toList();
    List<JoinSide> countedAlone =
        Arrays.stream(JoinSide.values())
            .filter(side -> measures.stream().anyMatch(measure -> countsAlone(side, measure)))
            .toList();
    if (keptKeys.isEmpty()) {
      checkOneGroup(partials, countedAlone);
    }
    return new Folding(
        kept,
        keptKeys,
        keys.stream().filter(key -> !scope.isWithin(key, kept)).toList(),
        partials.all(),
        partials.exposed(),
        measures,
        measures.stream().allMatch(measure -> isNullWithout(kept.other(), values(measure))),
        countedAlone,
        split);
  }

  /** The arguments of a call, whose values are NULL where its filter is not TRUE. */
  private List<RexNode> filtered(
      AggregateCall call, List<RexNode> filter, List<RexNode> arguments) {
    if (arguments.isEmpty() && call.hasFilter()) {
      return List.of(scope.onlyIf(filter, scope.rex().makeLiteral(true)));
    }
    return IntStream.range(0, arguments.size())
        .mapToObj(
            i ->
                QUANTILE.holdsFor(call) && i >= QuantileDecomposer.values(arguments).size()
                    ? arguments.get(i)
                    : scope.onlyIf(filter, arguments.get(i)))
        .toList();
  }

  /** The arguments, or for a quantile the one that decides whether a row counts. */
  private static List<RexNode> values(Measure measure) {
    return QUANTILE.holdsFor(measure.call())
        ? measure.arguments().subList(0, 1)
        : measure.arguments();
  }

  private boolean countsAlone(JoinSide side, Measure measure) {
    return query.preserves(side)
        && isHolistic(measure.call())
        && !isNullWithout(side.other(), values(measure));
  }

  /** Refuses what needs groups of single rows, where all the kept rows are one group. */
  private static void checkOneGroup(PartialCollector partials, List<JoinSide> countedAlone)
      throws NotFoldable {
    if (!countedAlone.isEmpty()) {
      throw new NotFoldable("a quantile or DISTINCT of both matched and unmatched rows");
    } else if (partials.all().stream()
        .flatMap(set -> set.partials().stream())
        .map(Folding.Partial::quantile)
        .anyMatch(quantile -> quantile != null && quantile.value() instanceof Folding.Shift)) {
      throw new NotFoldable("a quantile over both sides, in groups of many rows of each");
    }
  }

  private void checkMeaning(AggregateCall call, List<RexNode> values) throws NotFoldable {
    String name = call.getAggregation().getName();
    if (!query.planner().host().hasOurMeaning(call) || call.distinctKeys != null) {
      throw new NotFoldable(name + " with another meaning than Rangefold's");
    } else if (values.stream().anyMatch(scope::needsPair)) {
      throw new NotFoldable("an argument of " + name + " that mixes both sides");
    }
  }

  /**
   * An argument without the CASE by which its filter guards it, which {@link CallDecomposer} does
   * in its own way.
   */
  private RexNode unguarded(RexNode argument, List<RexNode> filter) {
    RexNode guard = Expressions.guardOf(argument);
    boolean implied =
        guard != null
            && DisjointForm.conjuncts(scope, filter)
                .containsAll(DisjointForm.conjuncts(scope, guard));
    return implied ? unguarded(JoinScope.operand(argument, 1), filter) : argument;
  }

  /**
   * Each kept row leaves once for each group of the folded side. Scaling a state costs a little
   * more.
   */
  private double cost(Folding folding) {
    long repeated =
        folding.measures().stream()
            .flatMap(measure -> measure.parts().stream())
            .filter(Repetition.class::isInstance)
            .count();
    return query.sides().rows(folding.kept())
        * query.sides().groups(folding.kept().other(), folding.foldedKeys())
        * (folding.foldedKeys().isEmpty() ? 1 : 2)
        * (1 + repeated / (1.0 + folding.measures().size()));
  }

  private RangeAggregateJoin node(Folding folding, PairJoin pairs, Variants variants) {
    List<RexNode> keys = folding.keys();
    List<RexNode> projected = new ArrayList<>(keys);
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Integer> arguments =
          call.getArgList().stream().map(column -> append(columns.get(column), projected)).toList();
      List<RelFieldCollation> order = new ArrayList<>();
      for (RelFieldCollation key : call.getCollation().getFieldCollations()) {
        int argument = call.getArgList().indexOf(key.getFieldIndex());
        order.add(
            key.withFieldIndex(
                argument >= 0
                    ? arguments.get(argument)
                    : append(columns.get(key.getFieldIndex()), projected)));
      }
      calls.add(
          call.withArgList(arguments)
              .withCollation(RelCollations.of(order))
              .withFilter(call.hasFilter() ? append(columns.get(call.filterArg), projected) : -1));
    }
    List<String> names = aggregate.getRowType().getFieldNames();
    List<@Nullable String> projectedNames =
        new ArrayList<>(Collections.nCopies(projected.size(), null));
    IntStream.range(0, keys.size())
        .forEach(i -> projectedNames.set(i, names.get(query.keys().indexOf(keys.get(i)))));
    RelNode input = LogicalProject.create(pairs, List.of(), projected, projectedNames, Set.of());
    Aggregate unfolded =
        LogicalAggregate.create(input, List.of(), ImmutableBitSet.range(keys.size()), null, calls);
    return new RangeAggregateJoin(
        pairs.getTraitSet(), pairs.getLeft(), pairs.getRight(), folding, unfolded, variants);
  }

  private RelNode inKeyOrder(RangeAggregateJoin folded) throws NotFoldable {
    List<RexNode> keys = folded.folding().keys();
    List<String> names = aggregate.getRowType().getFieldNames();
    if (!query.planner().host().accepts(folded)) {
      throw new NotFoldable("a fold that the host cannot run");
    } else if (keys.equals(query.keys())) {
      return folded;
    }
    List<RexInputRef> outputs =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    RexInputRef.of(
                        i < keys.size() ? keys.indexOf(query.keys().get(i)) : i,
                        folded.getRowType()))
            .toList();
    return AggregateOverJoin.project(folded, outputs, names);
  }

  private static int append(RexNode expression, List<RexNode> expressions) {
    expressions.add(expression);
    return expressions.size() - 1;
  }

  private boolean isNullWithout(JoinSide side, List<RexNode> arguments) {
    return !arguments.isEmpty()
        && arguments.stream().allMatch(argument -> isNullWithout(side, argument));
  }

  private boolean isNullWithout(JoinSide side, RexNode argument) {
    if (argument.isA(SqlKind.CASE)) {
      List<RexNode> arms = ((RexCall) argument).getOperands();
      return IntStream.range(0, arms.size())
          .filter(i -> i % 2 == 1 || i == arms.size() - 1)
          .allMatch(i -> isNullWithout(side, arms.get(i)));
    }
    return JoinScope.nullSources(argument).stream()
            .anyMatch(source -> source instanceof RexInputRef && scope.reads(source, side))
        || Strong.isNull(
            argument,
            ImmutableBitSet.of(
                Expressions.columns(argument).asList().stream()
                    .filter(column -> column < scope.leftWidth() == (side == JoinSide.LEFT))
                    .toList()));
  }
}
