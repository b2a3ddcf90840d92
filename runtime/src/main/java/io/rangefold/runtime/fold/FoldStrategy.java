package io.rangefold.runtime.fold;

import static io.rangefold.runtime.tuning.Threshold.FEW_BUILD_ROWS;
import static io.rangefold.runtime.tuning.Threshold.FOLD_CACHED_ROWS;
import static io.rangefold.runtime.tuning.Threshold.STREAMED_ROWS_PER_KEY;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.BuildSide;
import io.rangefold.runtime.join.Chooser;
import io.rangefold.runtime.join.Chooser.Choice;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.tuning.Costs;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import java.util.Optional;

/** A way to run a range aggregate. All give the same rows, and only {@link #choose} picks. */
sealed interface FoldStrategy
    permits DenseKeyFold,
        EagerAggregation,
        GroupJoin,
        NestedLoopFold,
        LayeredFold,
        GroupedFold,
        SwappedFold,
        SplitFold,
        VisitPairs {
  /** Gives the finished groups. */
  Source run(FoldInputs inputs);

  /** A pure function of the facts. It is empty if they are too few, and more must be measured. */
  static Optional<Choice<FoldStrategy>> choose(FoldFacts facts, Chooser<FoldStrategy> by) {
    FoldPlan plan = facts.plan();
    long keys = facts.denseKeys();
    if (keys > 0
        && by.takes(DenseKeyFold.class, repays(keys, facts, by) && !keptRowsAreFew(facts, by))) {
      return by.choose(new DenseKeyFold(), "the folded side has %d possible keys", keys);
    } else if (facts.build() == null) {
      return Optional.empty();
    }
    FoldFacts.Build build = facts.build();
    BuildSide.Facts read = build.read();
    boolean lopsided =
        read.rows() <= by.cost(FEW_BUILD_ROWS) && read.probeRows() >= by.cost(FOLD_CACHED_ROWS);
    if (build.reducible() && read.side() == plan.kept() && by.takes(GroupJoin.class, true)) {
      return by.choose(new GroupJoin(), "the kept side has only %d keys", read.keys());
    } else if (build.reducible()
        && read.side() != plan.kept()
        && by.takes(EagerAggregation.class, true)) {
      return by.choose(new EagerAggregation(), "the folded side reduces to %d keys", read.keys());
    } else if (build.selectable() && loopsOver(read.rows(), by)) {
      return by.choose(new NestedLoopFold(), "the kept side has only %d rows", read.rows());
    } else if (build.hasPairPlan() && read.inMemory() && by.takes(VisitPairs.class, lopsided)) {
      return by.choose(new VisitPairs(), "one side has only %d rows", read.rows());
    } else if (facts.both() == null) {
      return Optional.empty();
    }
    FoldFacts.Both both = facts.both();
    FoldFacts.Emitted emitted = both.emitted();

    if (build.splittable() && by.takes(SplitFold.class, both.equals(FoldFacts.Both.ODD_ROWS))) {
      return by.choose(new SplitFold(), "there are extreme values beside a quantile or DISTINCT");
    } else if (both.obstacle() != null) {
      return by.choose(new VisitPairs(), both.obstacle());
    } else if (emitted != null
        && by.takes(SwappedFold.class, swappingPays(emitted, both.pairs(), by))) {
      return by.choose(
          new SwappedFold(),
          "the other side emits %d states, not %d",
          emitted.swapped(),
          emitted.planned());
    } else if (build.hasPairPlan() && prefersPairs(both, by)) {
      return by.choose(new VisitPairs(), "%d pairs cost less than folding", both.pairs());
    } else if (both.mustRegroup()) {
      return Optional.empty();
    } else if (plan.hasFoldedKeys()) {
      return by.choose(new GroupedFold(), "the folded side has group keys");
    }
    return by.choose(new LayeredFold(), "each row matches a range of the other side");
  }

  /** The side to read first, if {@link #choose} needs one. */
  static Side buildSide(FoldFacts facts, Chooser<FoldStrategy> by) {
    FoldPlan plan = facts.plan();
    if (facts.equiJoin()) {
      return by.takes(GroupJoin.class, keptRowsAreFew(facts, by)) ? plan.kept() : plan.folded();
    }
    return by.takes(NestedLoopFold.class, false)
        ? plan.kept()
        : facts.estimates().buildSide(plan.smaller(), by.costs());
  }

  /** Whether so many kept rows should be a {@link NestedLoopFold}'s, if their condition allows. */
  static boolean loopsOver(long keptRows, Chooser<FoldStrategy> by) {
    return keptRows <= Batch.MAX_ROWS
        && by.takes(NestedLoopFold.class, keptRows <= by.cost(FEW_BUILD_ROWS));
  }

  /** Whether the pairs that have been counted or sampled should be visited. */
  static boolean prefersPairs(FoldFacts.Both both, Chooser<FoldStrategy> by) {
    return by.takes(VisitPairs.class, both.pairs() < both.breakEven());
  }

  /** Whether inputs that are both in memory should be sorted once, for all the layers to come. */
  static boolean presorts(FoldPlan plan, Sides<Long> rows, long keys, Costs costs) {
    List<Match> matches = plan.matches();
    int dimensions = matches.stream().mapToInt(match -> match.dimensions().size()).max().orElse(0);
    boolean manyLayers =
        matches.size() > 1
            || dimensions > 1
            || !matches.get(0).exclusions().isEmpty()
            || plan.hasFoldedKeys()
            || plan.kind().keepsUnmatched(plan.folded());
    return dimensions > 0
        && manyLayers
        && Math.min(rows.left(), rows.right()) >= costs.get(FOLD_CACHED_ROWS)
        && !Matcher.leavesFewPairs(costs, keys, rows.left(), rows.right());
  }

  /** Whether the plan's matches should share their sorts, searches and structures. */
  static boolean sharesSearches(FoldPlan plan, Costs costs) {
    return plan.matches().size() >= costs.get(Threshold.SHARING_MATCHES);
  }

  private static boolean swappingPays(
      FoldFacts.Emitted emitted, long pairs, Chooser<FoldStrategy> by) {
    return by.cost(Threshold.SWAPPED_FOLD_GAIN) * emitted.swapped() < emitted.planned()
        && by.cost(Threshold.PAIRS_PER_FOLDED_GROUP) * emitted.swapped() <= pairs;
  }

  private static boolean keptRowsAreFew(FoldFacts facts, Chooser<FoldStrategy> by) {
    return repays(facts.estimates().rows().get(facts.plan().kept()), facts, by);
  }

  /** Whether the folded side has enough rows to repay so many states in each thread. */
  private static boolean repays(long states, FoldFacts facts, Chooser<FoldStrategy> by) {
    return states
        <= facts.estimates().rows().get(facts.plan().folded()) / by.cost(STREAMED_ROWS_PER_KEY);
  }
}
