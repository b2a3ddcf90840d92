package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.Arrays;

/**
 * The slots of {@link FewLeaders} whose values each take one word. A slot is the number of its
 * rows, and then room for the most rows, best first. A row is the ranks of its key and of any other
 * value.
 */
final class WordLeaderSlots extends WordArray implements Accumulator {
  private final NestedCodec[] parts;
  private final Ranks[] ranks;
  private final int limit;

  WordLeaderSlots(Leaders leaders, int limit, Reservation memory) {
    super(slotWords(leaders, limit), memory);
    this.limit = limit;
    parts = leaders.codecs();
    ranks = new Ranks[parts.length];
    Arrays.setAll(ranks, leaders::ranks);
  }

  static int slotWords(Leaders leaders, int limit) {
    return 1 + limit * leaders.valueTypes().size();
  }

  /** Rows are taken from the last, so that rising keys are not all inserted. */
  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    prefetch(slots, count);
    boolean[] skipped = Count.anyNull(arguments, count);
    int last = parts.length - 1;
    long[] keys = arguments[0].words();
    long[] values = arguments[last].words();
    for (int i = count - 1; i >= 0; i--) {
      if (skipped == null || !skipped[i]) {
        insert(slots[i], ranks[0].rankAsCompared(keys[i]), ranks[last].rankAsCompared(values[i]));
      }
    }
  }

  /** Once the slot is full, most batches have no row that reaches its last. */
  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    long[] words = words();
    int at = slot * width();
    if (words[at] < limit
        || anyReaches(arguments[0].words(), count, words[at + width() - parts.length])) {
      Accumulator.super.addAll(slot, arguments, count);
    }
  }

  private boolean anyReaches(long[] keys, int count, long bar) {
    Ranks order = ranks[0];
    for (int i = 0; i < count; i++) {
      if (order.rankAsCompared(keys[i]) >= bar) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void merge(int[] slots, Column[] states, int count) {
    Text rows = new Text();
    int last = parts.length - 1;
    int offset = last * parts[0].width();
    for (int i = 0; i < count; i++) {
      if (!states[0].isNull(i)) {
        rows.view(states[0].dictionary(), states[0].words()[i]);
        for (int at = rows.start(); at < rows.end(); at += offset + parts[last].width()) {
          insert(slots[i], rank(0, rows, at), rank(last, rows, at + offset));
        }
      }
    }
  }

  private long rank(int part, Text rows, int at) {
    return ranks[part].rank(parts[part].word(rows.bytes(), at));
  }

  @Override
  public void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
    long[] others = ((WordLeaderSlots) source).words();
    for (int i = 0; i < count; i++) {
      int from = sourceSlots[i] * width();
      for (int row = 0, at = from + 1; row < others[from]; row++, at += parts.length) {
        insert(slots[i], others[at], others[at + parts.length - 1]);
      }
    }
  }

  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    ColumnBuilder states = new ColumnBuilder(DataType.VARBINARY.layout(), count);
    Text rows = new Text();
    long[] words = words();
    for (int at = from * width(); at < (from + count) * width(); at += width()) {
      rows.clear();
      for (int i = 0; i < words[at] * parts.length; i++) {
        int part = i & (parts.length - 1);
        parts[part].appendWords(0, ranks[part].word(words[at + 1 + i]), rows);
      }
      if (rows.length() == 0) {
        states.addNull();
      } else {
        states.addBytes(rows.bytes(), rows.start(), rows.end());
      }
    }
    return new Column[] {states.build()};
  }

  /** Moves the worse rows back, and drops one that passes the limit. A lone key is its value. */
  private void insert(int slot, long key, long value) {
    long[] words = words();
    int step = parts.length;
    int first = slot * width() + 1;
    int end = first + limit * step;
    int size = (int) words[first - 1];
    int at = first + size * step;
    for (; at > first && beats(key, value, words[at - step], words[at - 1]); at -= step) {
      if (at < end) {
        words[at] = words[at - step];
        words[at + step - 1] = words[at - 1];
      }
    }
    if (at < end) {
      words[at] = key;
      words[at + step - 1] = value;
      words[first - 1] = Math.min(limit, size + 1);
    }
  }

  private static boolean beats(long key, long value, long otherKey, long otherValue) {
    return key > otherKey || (key == otherKey && value > otherValue);
  }
}
