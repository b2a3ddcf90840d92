package io.rangefold.runtime.group;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Masks;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Integer keys of known ranges, taken as the digits of a slot number. NULL is the digit after a
 * key's greatest value. Immutable.
 */
final class DenseKeys {
  private static final int MAX_SLOTS = 1 << 26;

  private final List<ColumnFacts> ranges;
  private final int slots;

  private DenseKeys(List<ColumnFacts> ranges, int slots) {
    this.ranges = ranges;
    this.slots = slots;
  }

  /** Null unless every key is an integer of a narrow range. */
  static @Nullable DenseKeys of(List<DataType> types, List<ColumnFacts> facts) {
    long slots = 1;
    for (int key = 0; key < types.size(); key++) {
      ColumnFacts range = facts.get(key);
      long width = range.max() - range.min();
      if (!types.get(key).isIntegerWord()
          || range.max() < range.min()
          || Long.compareUnsigned(width, MAX_SLOTS) >= 0
          || slots * radix(range) > MAX_SLOTS) {
        return null;
      }
      slots *= radix(range);
    }
    return new DenseKeys(facts, (int) slots);
  }

  int slots() {
    return slots;
  }

  void encode(Column[] keys, int count, int[] target) {
    Arrays.fill(target, 0, count, 0);
    for (int key = 0; key < ranges.size(); key++) {
      long min = ranges.get(key).min();
      int radix = radix(ranges.get(key));
      long[] words = keys[key].words();
      boolean[] nulls = keys[key].nulls();
      append(words, min, radix, count, target);
      if (nulls != null) {
        // The word of a NULL is 0.
        addIfSet(nulls, (int) (radix - 1 + min), count, target);
      }
    }
  }

  private static void append(long[] words, long min, int radix, int count, int[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = target[i] * radix + (int) (words[i] - min);
    }
  }

  private static void addIfSet(boolean[] flags, int amount, int count, int[] target) {
    for (int i = 0; i < count; i++) {
      target[i] += amount & (int) Masks.of(flags[i]);
    }
  }

  /** The keys of the given slots, whose list is overwritten. */
  Column[] decode(int[] numbers, int count, BatchBuffer buffer) {
    Column[] keys = new Column[ranges.size()];
    for (int key = keys.length - 1; key >= 0; key--) {
      ColumnFacts range = ranges.get(key);
      long[] words = buffer.column(key).words();
      removeDigit(numbers, range.min(), radix(range), count, words);
      boolean[] nulls = range.nullable() ? buffer.column(key).nulls() : null;
      if (nulls != null) {
        flagNulls(words, range.max() + 1, count, nulls);
      }
      keys[key] = Column.ofWords(words, nulls);
    }
    return keys;
  }

  private static void removeDigit(int[] numbers, long min, int radix, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      int rest = numbers[i] / radix;
      words[i] = min + (numbers[i] - rest * radix);
      numbers[i] = rest;
    }
  }

  private static void flagNulls(long[] words, long ofNull, int count, boolean[] nulls) {
    for (int i = 0; i < count; i++) {
      nulls[i] = words[i] == ofNull;
      words[i] &= ~Masks.of(nulls[i]);
    }
  }

  private static int radix(ColumnFacts range) {
    return (int) (range.max() - range.min()) + (range.nullable() ? 2 : 1);
  }
}
