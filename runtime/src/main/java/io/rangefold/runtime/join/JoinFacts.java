package io.rangefold.runtime.join;

import io.rangefold.runtime.match.ClusteredRows;
import io.rangefold.runtime.match.Side;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one execution of a join once its build side has been read.
 *
 * @param probeFits whether the probe side could be held too, with room to spare
 * @param clusters null until they have been measured, which takes a pass over the build side
 */
record JoinFacts(
    JoinPlan plan, BuildSide.Facts build, boolean probeFits, @Nullable ClusterSizes clusters) {
  /**
   * How the build side's rows are spread over its keys.
   *
   * @param oneToOne whether every key has exactly one row
   */
  record ClusterSizes(int longest, boolean oneToOne) {}

  JoinFacts with(ClusteredRows rows) {
    return new JoinFacts(plan, build, probeFits, new ClusterSizes(rows.longest(), rows.oneToOne()));
  }

  boolean hasBounds() {
    return plan.branches().get(0).hasBounds();
  }

  /** Whether every pair with equal keys is a row of the output. */
  boolean emitsAllPairs() {
    return plan.shape().kind().emitsPairs() && plan.branches().get(0).recheck() == null;
  }

  /** Whether a build row needs only one match, for which a stream would test all its pairs. */
  boolean buildSeeksFirstMatch() {
    return build.side() == Side.LEFT && LayeredJoin.seeksFirstMatch(plan, plan.branches().get(0));
  }

  /** The words of the build side that the output copies from. */
  long emittedWords() {
    int columns = Pairing.used(plan.shape(), null, build.side()).size();
    return plan.shape().kind().emitsPairs() ? build.rows() * columns : 0;
  }
}
