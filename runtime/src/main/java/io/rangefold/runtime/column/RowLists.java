package io.rangefold.runtime.column;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Small loops over lists of row numbers. They stand apart from their callers because the JIT
 * compiles a method as soon as a loop in it is hot, together with all that it calls: a loop inside
 * a large method holds up every other compilation for as long as a query takes.
 */
public final class RowLists {
  /** Every row of a batch, in order. Never written. */
  public static final int[] ASCENDING = IntStream.range(0, Batch.MAX_ROWS).toArray();

  private RowLists() {}

  /** A list that has one row so many times. */
  public static int[] repeated(int row, int count) {
    int[] rows = new int[count];
    Arrays.fill(rows, row);
    return rows;
  }

  /** Writes {@code first, first + 1, ...}. */
  public static void ascending(int first, int count, int[] rows) {
    for (int i = 0; i < count; i++) {
      rows[i] = first + i;
    }
  }

  /**
   * Lists the positions whose count, which is never negative, is or is not 0. Returns their number.
   */
  public static int whereZero(boolean zero, long[] counts, int size, int[] rows) {
    int flip = zero ? 1 : 0;
    int listed = 0;
    for (int i = 0; i < size; i++) {
      rows[listed] = i;
      listed += (int) (-counts[i] >>> 63) ^ flip;
    }
    return listed;
  }

  /**
   * Moves the values that are not negative to the front, lists where they were, and counts them.
   */
  public static int dropNegative(int[] values, int size, int[] rows) {
    int listed = 0;
    for (int i = 0; i < size; i++) {
      int value = values[i];
      rows[listed] = i;
      values[listed] = value;
      listed += ~value >>> 31;
    }
    return listed;
  }

  public static int countNegative(int[] values, int size) {
    int negative = 0;
    for (int i = 0; i < size; i++) {
      negative += values[i] >>> 31;
    }
    return negative;
  }

  /** Copies {@code source[from, from + count)} to {@code target[at...]}, replacing each -1. */
  public static void replaceNegative(
      int[] source, int from, int count, int replacement, int[] target, int at) {
    for (int i = 0; i < count; i++) {
      int value = source[from + i];
      target[at + i] = value + (value >> 31 & replacement + 1);
    }
  }
}
