package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;
import org.jspecify.annotations.Nullable;

/**
 * The slots of a one-word {@link Extreme}: whether there is a value, and its rank. Ranks are such
 * that the best is the greatest, and are stored less {@code Long.MIN_VALUE} so that zero loses to
 * all.
 */
final class ExtremeSlots extends WordSlots {
  private static final int WIDTH = 2;
  private static final int RANK = 1;

  private final boolean floating;
  private final long inversion;

  ExtremeSlots(boolean floating, boolean isMax, Reservation memory) {
    super(WIDTH, memory);
    this.floating = floating;
    inversion = isMax ? 0 : -1;
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    long[] words = words();
    long[] values = arguments[0].words();
    boolean[] nulls = arguments[0].nulls();
    for (int i = 0; i < count; i++) {
      if (nulls == null || !nulls[i]) {
        offer(words, slots[i] * WIDTH, 1, rank(values[i]) - Long.MIN_VALUE);
      }
    }
  }

  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    long[] values = arguments[0].words();
    boolean[] nulls = arguments[0].nulls();
    long best = floating ? bestOfDoubles(values, nulls, count) : bestOfWords(values, nulls, count);
    boolean any = best != Long.MIN_VALUE || Count.present(nulls, count) > 0;
    offer(words(), slot * WIDTH, any ? 1 : 0, best - Long.MIN_VALUE);
  }

  private long bestOfWords(long[] values, boolean @Nullable [] nulls, int count) {
    long best = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      if ((values[i] ^ inversion) > best && (nulls == null || !nulls[i])) {
        best = values[i] ^ inversion;
      }
    }
    return best;
  }

  /** Ranks only the values that a plain comparison does not rule out. */
  private long bestOfDoubles(long[] values, boolean @Nullable [] nulls, int count) {
    double direction = (double) (inversion | 1);
    double bar = Double.NaN;
    long best = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      double value = direction * Double.longBitsToDouble(values[i]);
      if (!(value < bar) && (nulls == null || !nulls[i]) && rank(values[i]) > best) {
        best = rank(values[i]);
        bar = value;
      }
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
      long ordered = (words[at + RANK] + Long.MIN_VALUE) ^ inversion;
      values[i] = (floating ? flipNegative(ordered) : ordered) & -words[at];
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

  /** Orders doubles as comparisons do, but keeps -0.0 apart so that it can be given back. */
  private long rank(long word) {
    return (floating ? flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(word))) : word)
        ^ inversion;
  }

  private static long flipNegative(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }
}
