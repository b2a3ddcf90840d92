package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.Masks;

/**
 * The slots of a one-word {@link Extreme}: whether there is a value, and its rank. Ranks are such
 * that the best is the greatest, and are stored less {@code Long.MIN_VALUE} so that zero loses to
 * all.
 */
final class ExtremeSlots extends WordSlots {
  private static final int WIDTH = 2;
  private static final int RANK = 1;

  private final Ranks ranks;
  private final int fewSlots;

  ExtremeSlots(Ranks ranks, Reservation memory) {
    super(WIDTH, memory);
    this.ranks = ranks;
    fewSlots = memory.threshold(Threshold.FEW_EXTREME_SLOTS);
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    prefetch(slots, count);
    if (reserved() <= fewSlots) {
      addSeldomBest(words(), slots, arguments[0].words(), arguments[0].nullFlags(), count);
    } else {
      addValues(words(), slots, arguments[0].words(), arguments[0].nullFlags(), count);
    }
  }

  /** Where slots are few each sees many rows, and a branch for a new best is well predicted. */
  private void addSeldomBest(long[] words, int[] slots, long[] values, boolean[] nulls, int count) {
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      long rank = ranks.rank(values[i]);
      if (rank >= words[at + RANK] + Long.MIN_VALUE && !nulls[i]) {
        words[at] = 1;
        words[at + RANK] = rank - Long.MIN_VALUE;
      }
    }
  }

  private void addValues(long[] words, int[] slots, long[] values, boolean[] nulls, int count) {
    for (int i = 0; i < count; i++) {
      long present = ~Masks.of(nulls[i]);
      offer(words, slots[i] * WIDTH, -present, (ranks.rank(values[i]) - Long.MIN_VALUE) & present);
    }
  }

  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    long[] values = arguments[0].words();
    boolean[] nulls = arguments[0].nulls();
    long best = nulls == null ? best(values, count) : best(values, nulls, count);
    boolean any = best != Long.MIN_VALUE || RowLists.countPresent(nulls, count) > 0;
    offer(words(), slot * WIDTH, any ? 1 : 0, best - Long.MIN_VALUE);
  }

  private long best(long[] values, int count) {
    long best = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      best = Math.max(best, ranks.rank(values[i]));
    }
    return best;
  }

  private long best(long[] values, boolean[] nulls, int count) {
    long best = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      best =
          Math.max(best, Masks.choose(Masks.of(nulls[i]), Long.MIN_VALUE, ranks.rank(values[i])));
    }
    return best;
  }

  @Override
  public void merge(int[] slots, Column[] states, int count) {
    add(slots, states, count);
  }

  @Override
  void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int from = sourceSlots[i] * WIDTH;
      offer(words, slots[i] * WIDTH, source[from], source[from + RANK]);
    }
  }

  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    long[] words = words();
    long[] values = buffer.column(0).words();
    boolean[] nulls = buffer.column(0).nulls();
    long all = 1;
    for (int i = 0; i < count; i++) {
      int at = (from + i) * WIDTH;
      values[i] = ranks.word(words[at + RANK] + Long.MIN_VALUE) & -words[at];
      nulls[i] = words[at] == 0;
      all &= words[at];
    }
    return new Column[] {Column.ofWords(values, all == 1 ? null : nulls)};
  }

  private static void offer(long[] words, int at, long present, long stored) {
    words[at] |= present;
    long held = words[at + RANK];
    words[at + RANK] = Masks.choose(Masks.lessUnsigned(held, stored), stored, held);
  }
}
