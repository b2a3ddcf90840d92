package io.rangefold.runtime.join;

import static io.rangefold.runtime.tuning.Threshold.BALANCED_PROBE_ROWS;
import static io.rangefold.runtime.tuning.Threshold.CACHED_BUILD_WORDS;
import static io.rangefold.runtime.tuning.Threshold.HOT_CLUSTER_ROWS;
import static io.rangefold.runtime.tuning.Threshold.MAX_TESTED_CLUSTER_ROWS;
import static io.rangefold.runtime.tuning.Threshold.PARTITIONED_PROBE_ROWS;
import static io.rangefold.runtime.tuning.Threshold.REREADS;
import static io.rangefold.runtime.tuning.Threshold.REREAD_RUN_ROWS;
import static io.rangefold.runtime.tuning.Threshold.TESTED_CLUSTER_ROWS;

import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.Chooser.Choice;
import java.util.Optional;

/** A way to run a join that emits rows. All give the same rows, and only {@link #choose} picks. */
sealed interface JoinStrategy permits LookupJoin, HashJoin, PartitionedJoin, LayeredJoin {
  /** Runs the join on inputs whose build side has been read. */
  Source run(JoinPlan plan, JoinInputs inputs);

  /** A pure function of the facts. It is empty if the sizes of the clusters are needed too. */
  static Optional<Choice<JoinStrategy>> choose(JoinFacts facts, Chooser<JoinStrategy> by) {
    BuildSide.Facts build = facts.build();

    if (!build.inMemory()) {
      return by.choose(new LayeredJoin(), "the build side does not fit in memory");
    } else if (facts.plan().branches().size() > 1) {
      return by.choose(new LayeredJoin(), "the condition has alternatives");
    } else if (by.takes(
        LayeredJoin.class,
        facts.hasBounds() && build.rows() > by.cost(TESTED_CLUSTER_ROWS) * build.keys())) {
      return by.choose(
          new LayeredJoin(),
          "searching %d rows under %d keys beats testing them",
          build.rows(),
          build.keys());
    } else if (!facts.hasBounds() && by.takes(PartitionedJoin.class, rereadsLongRuns(facts, by))) {
      return by.choose(
          new PartitionedJoin(),
          "%d rows under %d keys outgrow the cache",
          build.rows(),
          build.keys());
    }
    JoinFacts.ClusterSizes clusters = facts.clusters();
    if (clusters == null) {
      return Optional.empty();
    }
    long longest = clusters.longest();
    long hot = by.cost(facts.buildSeeksFirstMatch() ? MAX_TESTED_CLUSTER_ROWS : HOT_CLUSTER_ROWS);
    boolean skewed =
        facts.hasBounds()
            ? longest > by.cost(MAX_TESTED_CLUSTER_ROWS)
            : longest >= hot && build.probeRows() <= by.cost(BALANCED_PROBE_ROWS);
    if (by.takes(LayeredJoin.class, skewed)) {
      return by.choose(new LayeredJoin(), "one key has %d rows", longest);
    } else if (clusters.oneToOne() && facts.emitsAllPairs() && by.takes(LookupJoin.class, true)) {
      return by.choose(new LookupJoin(), "the %d keys are unique", build.keys());
    }
    return by.choose(new HashJoin(), "no key has more than %d rows", longest);
  }

  /** Whether a stream would fetch each key's rows from main memory many times. */
  private static boolean rereadsLongRuns(JoinFacts facts, Chooser<JoinStrategy> by) {
    BuildSide.Facts build = facts.build();
    return facts.emittedWords() > by.cost(CACHED_BUILD_WORDS)
        && build.rows() >= by.cost(REREAD_RUN_ROWS) * build.keys()
        && build.probeRows() >= by.cost(REREADS) * build.keys()
        && build.probeRows() <= by.cost(PARTITIONED_PROBE_ROWS) * build.rows()
        && facts.probeFits();
  }
}
