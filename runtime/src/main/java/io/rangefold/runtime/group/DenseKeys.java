package io.rangefold.runtime.group;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.type.DataType;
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
      if (nulls == null) {
        for (int i = 0; i < count; i++) {
          target[i] = target[i] * radix + (int) (words[i] - min);
        }
      } else {
        for (int i = 0; i < count; i++) {
          target[i] = target[i] * radix + (nulls[i] ? radix - 1 : (int) (words[i] - min));
        }
      }
    }
  }

  /** The keys of the given slots, whose list is overwritten. */
  Column[] decode(int[] numbers, int count, BatchBuffer buffer) {
    Column[] keys = new Column[ranges.size()];
    for (int key = keys.length - 1; key >= 0; key--) {
      ColumnFacts range = ranges.get(key);
      int radix = radix(range);
      long[] words = buffer.column(key).words();
      for (int i = 0; i < count; i++) {
        int rest = key == 0 ? 0 : numbers[i] / radix;
        words[i] = range.min() + (numbers[i] - rest * radix);
        numbers[i] = rest;
      }
      boolean[] nulls = range.nullable() ? buffer.column(key).nulls() : null;
      for (int i = 0; nulls != null && i < count; i++) {
        nulls[i] = words[i] == range.max() + 1;
        words[i] = nulls[i] ? 0 : words[i];
      }
      keys[key] = Column.ofWords(words, nulls);
    }
    return keys;
  }

  private static int radix(ColumnFacts range) {
    return (int) (range.max() - range.min()) + (range.nullable() ? 2 : 1);
  }
}
