package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A question for each of some sets: which rows are at some consecutive indexes, in ascending order
 * of the values? An index that lies outside its set asks nothing.
 *
 * @param indexes the first index of each set
 * @param firsts where each set's answers begin, and then their end; null if each set has one
 * @param rows the answers, which begin as -1
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Selections(long[] indexes, int @Nullable [] firsts, int[] rows) {
  static Selections of(long[] indexes, int @Nullable [] firsts, int sets, Reservation memory) {
    int answers = firsts == null ? sets : firsts[sets];
    int[] rows = memory.ints(answers);
    Arrays.fill(rows, 0, answers, -1);
    return new Selections(indexes, firsts, rows);
  }

  /** Where a set's answers begin among the {@link #rows}. */
  public int first(int set) {
    return firsts == null ? set : firsts[set];
  }

  /** How many of a set's indexes lie below a limit. */
  public int countBelow(int set, long limit) {
    return (int) Math.max(0, Math.min(first(set + 1) - first(set), limit - indexes[set]));
  }

  /** Gives one row as the answer for all of a set's indexes from 0 up to a limit. */
  public void answer(int set, int row, long limit) {
    for (int i = countBelow(set, 0), end = countBelow(set, limit); i < end; i++) {
      rows[first(set) + i] = row;
    }
  }

  /** Takes a set's next row, which counts so many times. The indexes then count from after it. */
  public void pass(int set, int row, long weight) {
    answer(set, row, weight);
    indexes[set] -= weight;
  }
}
