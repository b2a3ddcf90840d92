package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.Layout;
import java.util.Arrays;

/**
 * One value of any type in each slot, at first NULL. Text is copied, because a reference would keep
 * the whole of its dictionary alive.
 */
final class ValueSlots {
  private static final byte[] NO_BYTES = {};
  private static final int STRING_OVERHEAD = 24;

  private final DataType type;
  private final Layout layout;
  private final Reservation memory;
  private boolean[] present = {};
  private long[] lows = {};
  private long[] highs = {};
  private byte[][] strings = {};

  ValueSlots(DataType type, Reservation memory) {
    this.type = type;
    this.memory = memory;
    layout = type.layout();
  }

  void reserve(int slots) {
    int before = present.length;
    if (slots > before) {
      int capacity = Math.max(slots, 2 * before);
      memory.grow((long) (capacity - before) * layout.rowBytes());
      present = Arrays.copyOf(present, capacity);
      if (layout == Layout.BYTES) {
        strings = Arrays.copyOf(strings, capacity);
        Arrays.fill(strings, before, capacity, NO_BYTES);
      } else {
        lows = Arrays.copyOf(lows, capacity);
        highs = layout == Layout.WIDE ? Arrays.copyOf(highs, capacity) : highs;
      }
    }
  }

  /** Makes a slot NULL. This and the other writes return the change in the bytes of text held. */
  long clear(int slot) {
    return put(slot, false, 0, 0, NO_BYTES);
  }

  long set(int slot, Column source, int row) {
    if (source.isNull(row)) {
      return clear(slot);
    }
    long word = source.words()[row];
    byte[] string = NO_BYTES;
    if (layout == Layout.BYTES) {
      Dictionary text = source.dictionary();
      string = Arrays.copyOfRange(text.bytes(), text.start((int) word), text.end((int) word));
    }
    return put(slot, true, layout == Layout.WIDE ? source.highs()[row] : 0, word, string);
  }

  long set(int slot, ValueSlots source, int from) {
    return layout == Layout.BYTES
        ? put(slot, source.present[from], 0, 0, source.strings[from])
        : put(slot, source.present[from], source.high(from), source.lows[from], NO_BYTES);
  }

  boolean isNull(int slot) {
    return !present[slot];
  }

  /** Compares a row with a slot, neither of which is NULL. */
  int compare(Column source, int row, int slot) {
    long word = source.words()[row];
    if (layout != Layout.BYTES) {
      return compare(layout == Layout.WIDE ? source.highs()[row] : 0, word, slot);
    }
    Dictionary text = source.dictionary();
    return compare(text.bytes(), text.start((int) word), text.end((int) word), slot);
  }

  /** Compares another's slot with one of these, neither of which is NULL. */
  int compare(ValueSlots source, int from, int slot) {
    if (layout != Layout.BYTES) {
      return compare(source.high(from), source.lows[from], slot);
    }
    return compare(source.strings[from], 0, source.strings[from].length, slot);
  }

  Column column(int from, int count, ColumnBuffer buffer) {
    boolean[] nulls = buffer.nulls();
    for (int i = 0; i < count; i++) {
      nulls[i] = !present[from + i];
    }
    if (layout == Layout.BYTES) {
      DictionaryBuilder text = new DictionaryBuilder(count, (long) Long.BYTES * count);
      for (int i = 0; i < count; i++) {
        int code = text.add(strings[from + i], 0, strings[from + i].length);
        buffer.words()[i] = nulls[i] ? 0 : code;
      }
      return new Column(buffer.words(), null, text.build(false), nulls);
    }
    System.arraycopy(lows, from, buffer.words(), 0, count);
    if (layout == Layout.WORD) {
      return Column.ofWords(buffer.words(), nulls);
    }
    System.arraycopy(highs, from, buffer.highs(), 0, count);
    return new Column(buffer.words(), buffer.highs(), null, nulls);
  }

  private long high(int slot) {
    return layout == Layout.WIDE ? highs[slot] : 0;
  }

  private int compare(byte[] bytes, int from, int to, int slot) {
    return ByteStrings.compare(bytes, from, to, strings[slot], 0, strings[slot].length);
  }

  private int compare(long high, long low, int slot) {
    long heldHigh = high(slot);
    long heldLow = lows[slot];
    return switch (type.kind()) {
      case REAL, DOUBLE -> Long.compare(DoubleOrder.key(low), DoubleOrder.key(heldLow));
      case INTERVAL -> {
        long days = Interval.orderDays(high, low) - Interval.orderDays(heldHigh, heldLow);
        yield Long.signum(
            days != 0 ? days : Interval.orderMicros(low) - Interval.orderMicros(heldLow));
      }
      default -> {
        if (layout == Layout.WORD) {
          yield Long.compare(low, heldLow);
        }
        yield high != heldHigh ? Long.compare(high, heldHigh) : Long.compareUnsigned(low, heldLow);
      }
    };
  }

  private long put(int slot, boolean isPresent, long high, long low, byte[] string) {
    present[slot] = isPresent;
    if (layout == Layout.BYTES) {
      long change = bytesOf(string) - bytesOf(strings[slot]);
      strings[slot] = string;
      return change;
    }
    lows[slot] = low;
    if (layout == Layout.WIDE) {
      highs[slot] = high;
    }
    return 0;
  }

  private static long bytesOf(byte[] string) {
    return string.length == 0 ? 0 : string.length + STRING_OVERHEAD;
  }
}
