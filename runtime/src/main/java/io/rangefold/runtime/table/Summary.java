package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a stretch of one column. Values are represented by keys that are ordered as they
 * are: an integer's word, or a double's {@link DoubleOrder#key}. Values that have no key, such as
 * text, get the whole range; a stretch with nothing but NULLs gets an empty one.
 *
 * @param ascending whether there is no NULL and each value is greater than the one before
 */
record Summary(long min, long max, long nulls, boolean ascending) {
  static final Summary EMPTY = new Summary(Long.MAX_VALUE, Long.MIN_VALUE, 0, true);

  static Summary unordered(long nulls) {
    return new Summary(Long.MIN_VALUE, Long.MAX_VALUE, nulls, false);
  }

  static Summary ofIntegers(long[] words, boolean @Nullable [] nulls, int count) {
    if (nulls == null && isAscending(words, count)) {
      return new Summary(words[0], words[count - 1], 0, true);
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      if ((word < min || word > max) && (nulls == null || !nulls[i])) {
        min = Math.min(min, word);
        max = Math.max(max, word);
      }
    }
    return new Summary(min, max, countNulls(nulls, count), false);
  }

  static Summary ofDoubles(long[] words, boolean @Nullable [] nulls, int count) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    // Until a value is seen, and after a NaN, every row fails the cheap test and has its key made.
    double low = Double.NaN;
    double high = Double.NaN;
    for (int i = 0; i < count; i++) {
      double value = Double.longBitsToDouble(words[i]);
      if (!(value >= low && value <= high) && (nulls == null || !nulls[i])) {
        min = Math.min(min, DoubleOrder.key(words[i]));
        max = Math.max(max, DoubleOrder.key(words[i]));
        low = Double.longBitsToDouble(DoubleOrder.bits(min));
        high = Double.longBitsToDouble(DoubleOrder.bits(max));
      }
    }
    return new Summary(min, max, countNulls(nulls, count), false);
  }

  static boolean hasKeys(DataType type) {
    return type.layout() == Layout.WORD || type.kind() == TypeKind.DECIMAL;
  }

  /** The key of a boxed value. A decimal that is too wide gets the nearest one. */
  static long key(DataType type, Object value) {
    Column column = Values.column(type, value);
    long word = column.words()[0];
    if (type.layout() == Layout.WIDE && column.highs()[0] != word >> 63) {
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

  static int countNulls(boolean @Nullable [] nulls, int count) {
    int found = 0;
    for (int i = 0; nulls != null && i < count; i++) {
      found += nulls[i] ? 1 : 0;
    }
    return found;
  }

  /** The summary of this stretch followed by another. */
  Summary then(Summary next) {
    return new Summary(
        Math.min(min, next.min),
        Math.max(max, next.max),
        nulls + next.nulls,
        ascending && next.ascending && (min > max || max < next.min));
  }

  boolean overlaps(long lower, long upper) {
    return Math.max(min, lower) <= Math.min(max, upper);
  }

  /** Whether there are values and they have keys. */
  boolean hasRange() {
    return min <= max && (min != Long.MIN_VALUE || max != Long.MAX_VALUE);
  }

  private static boolean isAscending(long[] words, int count) {
    for (int i = 1; i < count; i++) {
      if (words[i - 1] >= words[i]) {
        return false;
      }
    }
    return true;
  }
}
