package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a stretch of one column. Values are represented by keys that are ordered as they
 * are: an integer's word, or a double's {@link DoubleOrder#key}. Values that have no key, such as
 * text, get the whole range; a stretch with nothing but NULLs gets an empty one.
 *
 * @param ascending whether there is no NULL and each value is greater than the one before
 * @param sorted whether there is no NULL and no value is less than the one before
 */
record ZoneMap(long min, long max, long nulls, boolean ascending, boolean sorted) {
  /** After an extreme another is likely, so this many rows are examined in full. */
  private static final int EXACT_ROWS = 64;

  static final ZoneMap EMPTY = new ZoneMap(Long.MAX_VALUE, Long.MIN_VALUE, 0, true, true);

  static ZoneMap unordered(long nulls) {
    return new ZoneMap(Long.MIN_VALUE, Long.MAX_VALUE, nulls, false, false);
  }

  /** That of the first rows of a column. */
  static ZoneMap of(DataType type, Column column, int count) {
    boolean[] nulls = column.nulls();
    if (!hasKeys(type) || !column.fitsOneWord(count)) {
      return unordered((long) count - RowLists.countPresent(nulls, count));
    }
    return of(column.words(), type.kind().isFloating(), nulls, count);
  }

  static ZoneMap ofIntegers(long[] words, boolean @Nullable [] nulls, int count) {
    return nulls == null && isSorted(words, count)
        ? new ZoneMap(words[0], words[count - 1], 0, !repeats(words, count), true)
        : of(words, false, nulls, count);
  }

  static ZoneMap ofDoubles(long[] words, boolean @Nullable [] nulls, int count) {
    return of(words, true, nulls, count);
  }

  /**
   * Few rows are a new extreme, and one comparison shows that a row is not. It serves for doubles
   * too while none is negative, since their keys are then their words.
   */
  private static ZoneMap of(long[] words, boolean floating, boolean @Nullable [] nulls, int count) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    int row = 0;
    while (row < count) {
      int end = Math.min(count, row + EXACT_ROWS);
      for (; row < end; row++) {
        long key = floating ? DoubleOrder.key(words[row]) : words[row];
        if ((key < min || key > max) && (nulls == null || !nulls[row])) {
          min = Math.min(min, key);
          max = Math.max(max, key);
        }
      }
      if (min <= max && !(floating && min < 0)) {
        row = firstOutside(words, row, count, min, max);
      }
    }
    return new ZoneMap(min, max, (long) count - RowLists.countPresent(nulls, count), false, false);
  }

  private static int firstOutside(long[] words, int from, int to, long min, long max) {
    // Adding the least long makes a signed comparison act as an unsigned one.
    long shift = Long.MIN_VALUE - min;
    long span = max + shift;
    for (int i = from; i < to; i++) {
      if (words[i] + shift > span) {
        return i;
      }
    }
    return to;
  }

  static boolean hasKeys(DataType type) {
    return type.isOneWord() || type.kind() == TypeKind.DECIMAL;
  }

  /** The key of a boxed value. A decimal that is too wide gets the nearest one. */
  static long key(DataType type, Object value) {
    Column column = Values.column(type, value);
    long word = column.words()[0];
    if (!column.fitsOneWord(1)) {
      return column.highs()[0] < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return type.kind().isFloating() ? DoubleOrder.key(word) : word;
  }

  /** Roughly the number that has a key. */
  static double number(DataType type, long key) {
    return type.kind().isFloating()
        ? Double.longBitsToDouble(DoubleOrder.bits(key))
        : key / Math.pow(10, type.scale());
  }

  /** The zone map of this stretch followed by another. */
  ZoneMap then(ZoneMap next) {
    return new ZoneMap(
        Math.min(min, next.min),
        Math.max(max, next.max),
        nulls + next.nulls,
        ascending && next.ascending && (min > max || max < next.min),
        sorted && next.sorted && max <= next.min);
  }

  boolean overlaps(long lower, long upper) {
    return Math.max(min, lower) <= Math.min(max, upper);
  }

  /** Whether there are values and they have keys. */
  boolean hasRange() {
    return min <= max && (min != Long.MIN_VALUE || max != Long.MAX_VALUE);
  }

  private static boolean isSorted(long[] words, int count) {
    int row = 1;
    while (row < count && words[row - 1] <= words[row]) {
      row++;
    }
    return row >= count;
  }

  private static boolean repeats(long[] words, int count) {
    int row = 1;
    while (row < count && words[row - 1] != words[row]) {
      row++;
    }
    return row < count;
  }
}
