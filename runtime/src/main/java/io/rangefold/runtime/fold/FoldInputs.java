package io.rangefold.runtime.fold;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.OpenedOperator;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.GroupBy;
import io.rangefold.runtime.group.Grouping;
import io.rangefold.runtime.group.MergingGrouping;
import io.rangefold.runtime.join.BuildSide;
import io.rangefold.runtime.join.Chooser;
import io.rangefold.runtime.join.Estimates;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Presort;
import io.rangefold.runtime.match.RangeSelector;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the inputs of one execution of a range aggregate step by step, and measures the facts that
 * {@link FoldStrategy} asks for. What a measurement builds is kept for the strategy that needs it.
 */
final class FoldInputs {
  final Query query;
  final FoldPlan plan;
  final JoinInputs join;
  final RangeAggregateJoinOperator operator;
  final SlicedGroups slices = new SlicedGroups();
  private final Foldability foldability;
  private final Chooser<FoldStrategy> by;

  /** The memory that is claimed for the states of dense keys, until a side is read. */
  final Reservation denseMemory;

  private FoldFacts facts;
  private @Nullable RangeSelector selector;
  private @Nullable Pieces pieces;
  private @Nullable FoldedGroups groups;
  private @Nullable OddRows odd;
  private boolean emitsGroupsOnce;

  FoldInputs(Query query, RangeAggregateJoinOperator operator, Chooser<FoldStrategy> by) {
    this.query = query;
    this.by = by;
    this.operator = operator;
    plan = operator.plan();
    Sides<Operator> inputs = operator.inputs();
    JoinShape shape =
        new JoinShape(plan.kind(), Sides.of(side -> inputs.get(side).types()), List.of());
    Sides<Source> sources = Sides.of(side -> inputs.get(side).open(query));
    join = new JoinInputs(query, shape, plan.folds().get(0).branches(), sources);
    foldability = new Foldability(plan, join);
    denseMemory = join.memory().child();
    Sides<Projection> terms = match().terms();
    boolean equiJoin =
        foldability.needsOneSideOnly()
            && terms.left().types().isEmpty()
            && terms.right().types().isEmpty();
    Estimates estimates = join.estimate();
    long denseKeys = equiJoin ? claimDenseKeys(estimates.rows().get(plan.folded())) : 0;
    facts = new FoldFacts(plan, equiJoin, estimates, denseKeys, null, null);
  }

  FoldFacts facts() {
    return facts;
  }

  /** The first branch of the join's own condition. */
  Match match() {
    return plan.folds().get(0).branches().get(0);
  }

  private long claimDenseKeys(long foldedRows) {
    List<Match.Equality> keys = match().equalities();
    if (keys.size() != 1 || keys.get(0).nullSafe() || !keys.get(0).type().isIntegerWord()) {
      return 0;
    }
    ColumnFacts key = join.facts(plan.folded()).get(keys.get(0).columns().get(plan.folded()));
    long last = key.max() - key.min();
    boolean dense = last >= 0 && last < foldedRows && !computesArguments();
    return dense && ClusterStates.tryClaim(this, last + 1, query.threads(), denseMemory)
        ? last + 1
        : 0;
  }

  FoldFacts readBuildSide(Side side) {
    denseMemory.close();
    BuildSide build = join.readBuildSide(side);
    boolean reducible =
        facts.equiJoin() && build.isClustered() && argumentsCannotFail(build) && claimStates(build);
    if (side == plan.kept()
        && build.isClustered()
        && FoldStrategy.loopsOver(build.rows().rows(), by)
        && foldability.needsOneSideOnly()) {
      selector = RangeSelector.of(query, match(), build.clusters(), build.rows(), join.memory());
    }
    Alternatives others = operator.alternatives();
    return know(
        new FoldFacts.Build(
            join.buildFacts(),
            reducible,
            selector != null,
            others != null,
            others != null && others.canSplit()),
        null);
  }

  private boolean claimStates(BuildSide build) {
    int threads =
        build.side() == plan.kept() ? query.threads() : ClusterStates.threadsFor(query, build);
    return ClusterStates.tryClaim(this, build.clusters().count(), threads, join.memory());
  }

  /**
   * A reduction evaluates each row that has a cluster, but must not fail on one without a partner.
   */
  private boolean argumentsCannotFail(BuildSide build) {
    if (!computesArguments() || build.side() == plan.kept()) {
      return !computesArguments() || build.clusters().areExact();
    }
    try (Reservation scratch = join.memory().child()) {
      return Terms.attempt(query, plan.folds().get(0).arguments(), build.rows(), scratch) != null;
    }
  }

  private boolean computesArguments() {
    return !plan.folds().get(0).arguments().computed().isEmpty();
  }

  FoldFacts readProbeSide() {
    pieces = join.pieces(operator.demand());
    odd = OddRows.of(this, pieces, foldability.doubtfulDates());
    WholeGroups whole = new WholeGroups(this, pieces);
    if (odd != null && plan.isHolistic() && !areWholeGroups(odd, whole)) {
      return know(facts.build(), FoldFacts.Both.ODD_ROWS);
    } else if (whole.mustRegroup()) {
      return know(facts.build(), whole.measure());
    } else if (odd != null) {
      pieces = odd.toFold();
    }
    emitsGroupsOnce = AscendingKeys.holdFor(this, pieces);
    return presortAndMeasure();
  }

  /**
   * Where every aggregate is holistic, only the kept columns in a quantile's argument make a row
   * odd. The rows of a group must agree on those, and so are all odd or all ordinary.
   */
  private boolean areWholeGroups(OddRows rows, WholeGroups whole) {
    return !requireNonNull(facts.build()).splittable()
        && rows.areAllOf(plan.kept())
        && !whole.mustRegroup()
        && whole.obstacle() == null;
  }

  /** Cuts the kept side anew, by its groups. */
  FoldFacts regroup() {
    Pieces regrouped = new WholeGroups(this, pieces()).regroup();
    regrouped = regrouped != null ? regrouped : slices.cut(this, pieces());
    if (regrouped == null) {
      return know(
          facts.build(), FoldFacts.Both.blocked("the kept rows cannot be partitioned by group"));
    }
    pieces = regrouped;
    return presortAndMeasure();
  }

  private FoldFacts know(FoldFacts.@Nullable Build build, FoldFacts.@Nullable Both both) {
    facts =
        new FoldFacts(plan, facts.equiJoin(), facts.estimates(), facts.denseKeys(), build, both);
    return facts;
  }

  /** Replaces whole inputs by sorted copies, if that pays and there is room. */
  private void presort() {
    Sides<Long> sizes = Sides.of(pieces()::rows);
    Sides<Long> bytes =
        Sides.of(side -> sizes.get(side) * Quota.rowBytes(join.shape().inputs().get(side)));
    if (pieces().areWhole()
        && Math.max(bytes.left(), bytes.right()) <= query.grant().offer(Share.OPTIONAL)
        && FoldStrategy.presorts(
            plan, sizes, requireNonNull(facts.build()).read().keys(), query.costs())) {
      query.counters().note("both sides sorted once for all layers");
      Presort presort = Presort.of(plan.matches());
      Reservation memory = join.memory();
      Sides<Relation> rows = Sides.of(side -> pieces().all().get(side).get(0).load(memory));
      Sides<Relation> sorted =
          presort.sort(
              query, rows, join.shape().inputs(), join.clustersOf(presort.guide()), memory);
      pieces().release().run();
      pieces = Pieces.whole(sorted, memory);
    }
  }

  /** The sort is wasted on pairs that will be visited, but speeds up the measuring of groups. */
  private FoldFacts presortAndMeasure() {
    FoldFacts.Both againstFolding = reasonToVisitPairs();
    if (againstFolding != null) {
      return know(facts.build(), againstFolding);
    }
    presort();
    return know(facts.build(), measureFoldedGroups());
  }

  private FoldFacts.@Nullable Both reasonToVisitPairs() {
    String obstacle = new WholeGroups(this, pieces()).obstacle();
    if (obstacle != null) {
      return FoldFacts.Both.blocked(obstacle);
    }
    FoldFacts.Both sampled = new PairSample(this, pieces()).measure();
    return sampled != null && FoldStrategy.prefersPairs(sampled, by) ? sampled : null;
  }

  private FoldFacts.Both measureFoldedGroups() {
    Piece first = pieces().all().get(plan.kept()).get(0);
    List<Piece> partners = pieces().partners(plan.kept(), first);
    if (!plan.hasFoldedKeys() || partners.isEmpty()) {
      return new FoldFacts.Both(null, 0, 0, false);
    }
    // Where the inputs spill, the first pair of pieces stands for all.
    Reservation memory = join.memory().child();
    groups =
        new FoldedGroups(new KeptPiece(this, pieces(), first, memory), partners.get(0), memory);
    long breakEven = groups.breakEven();
    long pairs = breakEven == 0 ? 0 : groups.pairs();
    Alternatives others = operator.alternatives();
    FoldFacts.Emitted emitted =
        breakEven > 0 && others != null && others.canSwapSides() ? groups.emitted() : null;
    if (!pieces().areWhole()) {
      dropGroups();
    }
    return new FoldFacts.Both(null, breakEven, pairs, false, emitted);
  }

  RangeSelector selector() {
    return requireNonNull(selector);
  }

  Pieces pieces() {
    return requireNonNull(pieces);
  }

  /** The folded side's groups, if they were measured on whole inputs. */
  @Nullable FoldedGroups groups() {
    return groups;
  }

  void dropGroups() {
    if (groups != null) {
      groups.memory().close();
      groups = null;
    }
  }

  /** The rows that are set apart from {@link #pieces}, if any. */
  @Nullable OddRows odd() {
    return odd;
  }

  /** What is certain of the kept side's group keys, if each kept row is emitted once. */
  List<ColumnFacts> keptKeyFacts() {
    Projection keys = plan.keys().get(plan.kept());
    return IntStream.range(0, keys.types().size())
        .mapToObj(key -> keys.facts(key, column -> join.paddedFacts(plan.kept(), column)))
        .toList();
  }

  /** Merges rows of keys and states into finished groups. */
  Source finish(Source states) {
    List<DataType> types = plan.keyTypes();
    List<Integer> keys = IntStream.range(0, types.size()).boxed().toList();
    List<Aggregation> aggregations = new ArrayList<>();
    for (FoldPlan.Measure measure : plan.measures()) {
      int first = types.size();
      types.addAll(measure.function().stateTypes());
      aggregations.add(
          Aggregation.ofStates(
              measure.function(), IntStream.range(first, types.size()).boxed().toList()));
    }
    Grouping grouping = new MergingGrouping(keys, aggregations, emitsGroupsOnce);
    return new GroupBy(new OpenedOperator(types, states), grouping).open(query);
  }
}
