package io.rangefold.runtime.fold;

import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a quantile has so few pairs that grouping them is cheaper than any fold, by
 * counting the pairs between a sample of each input.
 *
 * <p>A sample has at least one row in 16. The rows with many pairs that it misses are then a few
 * dozen at most, so a wrong estimate costs a constant factor.
 */
record PairSample(FoldInputs inputs, Pieces pieces) {
  private static final int MAX_STEP = 16;
  private static final int LEAST_ROWS = 1024;

  /** The estimate, or null if the question does not arise. */
  FoldFacts.@Nullable Both measure() {
    Side kept = inputs.plan.kept();
    long least = Math.min(pieces.rows(Side.LEFT), pieces.rows(Side.RIGHT));
    if (!pieces.areWhole()
        || least < inputs.query.threshold(Threshold.FOLD_CACHED_ROWS)
        || !inputs.plan.hasQuantile()) {
      return null;
    }
    int step = (int) Math.max(1, Math.min(MAX_STEP, least / LEAST_ROWS));
    try (Reservation scratch = inputs.join.memory().child()) {
      Sides<Relation> rows = Sides.of(side -> sample(side, step, scratch));
      Pieces sampled = Pieces.whole(rows, scratch);
      Piece piece = sampled.all().get(kept).get(0);
      long pairs =
          new KeptPiece(inputs, sampled, piece, scratch).countPairs(rows.get(kept.other()));
      long breakEven = inputs.query.threshold(Threshold.GROUPED_PAIRS_PER_ROW) * pieces.rows(kept);
      return new FoldFacts.Both(null, breakEven, pairs * step * step, false);
    }
  }

  /** One row of each step. The sides choose independently, since they may be the same table. */
  private Relation sample(Side side, int step, Reservation memory) {
    Relation all = pieces.all().get(side).get(0).load(memory);
    SplittableRandom random = new SplittableRandom(side == Side.LEFT ? 1 : 2);
    int count = all.rows() / step;
    int[] rows = memory.ints(count);
    for (int i = 0; i < count; i++) {
      rows[i] = i * step + random.nextInt(step);
    }
    return all.reorder(inputs.query, rows, count, memory);
  }
}
