package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.Moments.MEAN;
import static io.rangefold.runtime.aggregate.Moments.ORIGIN;
import static io.rangefold.runtime.aggregate.Moments.PRODUCTS;
import static io.rangefold.runtime.aggregate.Moments.SECOND;
import static io.rangefold.runtime.aggregate.Moments.SQUARES;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import java.util.Arrays;

/**
 * The states of a {@link Statistic} or {@link Shape} of {@code (x + offset) * slope}, from those of
 * {@code x}.
 */
public final class ShiftedMoments {
  private ShiftedMoments() {}

  /**
   * Maps at most a batch of states.
   *
   * @param terms a DOUBLE offset and slope for each argument; where one is NULL the state is empty
   */
  public static Column[] of(Column[] states, Column[] terms, int count, BatchBuffer buffer) {
    long[][] words = new long[states.length][];
    Arrays.setAll(words, i -> buffer.column(i).words());
    boolean[] nulls = Count.anyNull(terms, count);
    for (int row = 0; row < count; row++) {
      if (states[0].words()[row] == 0 || (nulls != null && nulls[row])) {
        for (long[] word : words) {
          word[row] = 0;
        }
      } else {
        shift(states, terms, row, words);
      }
    }
    return Arrays.stream(words).map(own -> Column.ofWords(own, null)).toArray(Column[]::new);
  }

  private static void shift(Column[] states, Column[] terms, int row, long[][] words) {
    words[0][row] = states[0].words()[row];
    double slopes = 1;
    for (int variable = 0; 2 * variable < terms.length; variable++) {
      int at = variable * SECOND;
      double origin = get(states[at + ORIGIN], row) + get(terms[2 * variable], row);
      double slope = get(terms[2 * variable + 1], row);
      words[at + ORIGIN][row] = doubleToRawLongBits(origin * slope);
      words[at + MEAN][row] = doubleToRawLongBits(get(states[at + MEAN], row) * slope);
      words[at + SQUARES][row] =
          doubleToRawLongBits(get(states[at + SQUARES], row) * slope * slope);
      slopes *= slope;
    }
    if (states.length == HigherMoments.WIDTH) {
      double square = slopes * slopes;
      words[HigherMoments.CUBES][row] =
          doubleToRawLongBits(get(states[HigherMoments.CUBES], row) * square * slopes);
      words[HigherMoments.FOURTHS][row] =
          doubleToRawLongBits(get(states[HigherMoments.FOURTHS], row) * square * square);
    } else if (states.length > PRODUCTS) {
      words[PRODUCTS][row] = doubleToRawLongBits(get(states[PRODUCTS], row) * slopes);
    }
  }

  private static double get(Column column, int row) {
    return longBitsToDouble(column.words()[row]);
  }
}
