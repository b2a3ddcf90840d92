package io.rangefold.runtime.sort;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;

/** Compares rows that lie in different batches, in the order that {@link SortOrder} gives. */
public final class RowOrder {
  private final SortKey[] keys;

  public RowOrder(List<SortKey> keys) {
    this.keys = keys.toArray(SortKey[]::new);
  }

  public int compare(Column[] left, int leftRow, Column[] right, int rightRow) {
    for (SortKey key : keys) {
      Column first = left[key.column()];
      Column second = right[key.column()];
      boolean firstNull = first.isNull(leftRow);
      if (firstNull != second.isNull(rightRow)) {
        return firstNull == key.nullsFirst() ? -1 : 1;
      }
      int order = firstNull ? 0 : compare(key, first, leftRow, second, rightRow);
      if (order != 0) {
        return key.descending() ? -order : order;
      }
    }
    return 0;
  }

  /**
   * Writes for each row a summary of its first key. Rows whose summaries differ are ordered as
   * those are, so that only ties need {@link #compare}.
   */
  public void summarize(Column[] columns, int count, long[] summaries) {
    SortKey key = keys[0];
    Column column = columns[key.column()];
    summarizeAscending(key.type().kind(), column, count, summaries);
    for (int i = 0; key.descending() && i < count; i++) {
      summaries[i] = ~summaries[i];
    }
    boolean[] nulls = column.nulls();
    long ofNull = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int i = 0; nulls != null && i < count; i++) {
      summaries[i] = nulls[i] ? ofNull : summaries[i];
    }
  }

  /**
   * Drops from {@code rows[0, count)} those whose first key, if it is text, comes after that of
   * another row, and returns how many are left. Summaries tell nothing of text with a long prefix.
   */
  int withoutLaterText(Column[] columns, int[] rows, int count, Column[] others, int otherRow) {
    SortKey key = keys[0];
    Column column = columns[key.column()];
    Column other = others[key.column()];
    if (column.layout() != Layout.BYTES || other.isNull(otherRow)) {
      return count;
    }
    Dictionary text = column.dictionary();
    Dictionary otherText = other.dictionary();
    long[] codes = column.words();
    int otherCode = (int) other.words()[otherRow];
    int sign = key.descending() ? -1 : 1;
    int left = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (column.isNull(row) || sign * text.compare((int) codes[row], otherText, otherCode) <= 0) {
        rows[left++] = row;
      }
    }
    return left;
  }

  private static void summarizeAscending(TypeKind kind, Column column, int count, long[] target) {
    long[] words = column.words();
    switch (column.layout()) {
      case WORD -> {
        System.arraycopy(words, 0, target, 0, count);
        for (int i = 0; kind.isFloating() && i < count; i++) {
          target[i] = DoubleOrder.key(words[i]);
        }
      }
      case BYTES -> {
        Dictionary dictionary = column.dictionary();
        for (int i = 0; i < count; i++) {
          target[i] = TextWord.of(dictionary, (int) words[i], 0);
        }
      }
      case WIDE -> {
        long[] highs = column.highs();
        for (int i = 0; i < count; i++) {
          target[i] =
              kind == TypeKind.INTERVAL
                  ? Interval.orderDays(highs[i], words[i])
                  : clamp(highs[i], words[i]);
        }
      }
    }
  }

  private static long clamp(long high, long low) {
    return high == low >> 63 ? low : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  private static int compare(SortKey key, Column left, int leftRow, Column right, int rightRow) {
    long first = left.words()[leftRow];
    long second = right.words()[rightRow];
    TypeKind kind = key.type().kind();
    return switch (left.layout()) {
      case WORD ->
          kind.isFloating()
              ? Long.compare(DoubleOrder.key(first), DoubleOrder.key(second))
              : Long.compare(first, second);
      case BYTES -> left.dictionary().compare((int) first, right.dictionary(), (int) second);
      case WIDE -> compareWide(kind, left.highs()[leftRow], first, right.highs()[rightRow], second);
    };
  }

  private static int compareWide(
      TypeKind kind, long high, long low, long otherHigh, long otherLow) {
    if (kind == TypeKind.INTERVAL) {
      int days =
          Long.compare(Interval.orderDays(high, low), Interval.orderDays(otherHigh, otherLow));
      return days != 0
          ? days
          : Long.compare(Interval.orderMicros(low), Interval.orderMicros(otherLow));
    }
    return high != otherHigh ? Long.compare(high, otherHigh) : Long.compareUnsigned(low, otherLow);
  }
}
