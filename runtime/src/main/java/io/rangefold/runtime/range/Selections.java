package io.rangefold.runtime.range;

import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/**
 * One question for each of some sets: which row is at an index, in ascending order of the values?
 *
 * @param indexes one that lies outside its set asks nothing
 * @param rows the answers, which begin as -1
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Selections(long[] indexes, int[] rows) {
  public static Selections of(long[] indexes, int sets, Reservation memory) {
    int[] rows = memory.ints(sets);
    Arrays.fill(rows, 0, sets, -1);
    return new Selections(indexes, rows);
  }
}
