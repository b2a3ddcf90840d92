package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of one side for which an argument cannot be taken apart: those with a double that
 * is infinite, or so large or small that a product could overflow or vanish, and those with an
 * infinite date. NaN is not odd, since it spoils a folded sum just as it does the sum of the pairs.
 *
 * @param dates as days, whose evaluation fails at infinity; null if they are not in doubt
 */
record OddValues(Query query, Projection doubles, @Nullable Projection dates) {
  /** A product of a few doubles with exponents within this neither overflows nor underflows. */
  private static final int MODERATE_EXPONENT = 200;

  /** Flags the odd rows of a piece, or returns null if it has none. */
  boolean @Nullable [] find(Piece piece, Reservation memory) {
    if (doubles.types().isEmpty() && (dates == null || dates.types().isEmpty())) {
      return null;
    }
    Reservation own = memory.child();
    boolean[] odd = own.flags(piece.rows());
    try (Reservation scratch = memory.child()) {
      Relation rows = piece.load(scratch);
      query.parallelRanges(rows.rows(), (from, to) -> flag(rows, from, to, odd));
    }
    for (int row = 0; row < piece.rows(); row++) {
      if (odd[row]) {
        return odd;
      }
    }
    own.close();
    return null;
  }

  private void flag(Relation rows, int start, int end, boolean[] odd) {
    BatchBuffer buffer = new BatchBuffer(rows.columns().length);
    Projection.Evaluator values = doubles.newEvaluator(query);
    Projection.Evaluator days = dates == null ? null : dates.newEvaluator(query);
    for (int from = start; from < end; from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, end - from);
      Batch batch = buffer.slice(rows.columns(), from, count);
      for (Column column : values.evaluate(batch).columns()) {
        flagExtremes(column.words(), count, odd, from);
      }
      if (days != null && fails(days, batch)) {
        for (int row = from; row < from + count; row++) {
          odd[row] |= fails(days, buffer.slice(rows.columns(), row, 1));
        }
      }
    }
  }

  private static boolean fails(Projection.Evaluator terms, Batch rows) {
    return RangefoldException.unlessDataError(() -> terms.evaluate(rows)) == null;
  }

  private static void flagExtremes(long[] doubles, int count, boolean[] odd, int first) {
    for (int i = 0; i < count; i++) {
      double value = Double.longBitsToDouble(doubles[i]);
      if (Math.abs(Math.getExponent(value)) > MODERATE_EXPONENT && Math.abs(value) > 0) {
        odd[first + i] = true;
      }
    }
  }
}
