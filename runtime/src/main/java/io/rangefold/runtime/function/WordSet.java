package io.rangefold.runtime.function;

import java.util.Arrays;

/** The constants of an IN list of one-word values, in a hash table at most a quarter full. */
public final class WordSet {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final long[] table;
  private final int shift;

  /** Marks the empty slots, and is not a member. */
  private final long absent;

  public WordSet(long[] members) {
    long[] sorted = members.clone();
    Arrays.sort(sorted);
    long candidate = Long.MIN_VALUE;
    for (long member : sorted) {
      candidate += member == candidate ? 1 : 0;
    }
    absent = candidate;
    table = new long[Math.max(256, 8 * Integer.highestOneBit(members.length))];
    shift = Long.numberOfLeadingZeros(table.length - 1L);
    Arrays.fill(table, absent);
    for (long member : members) {
      table[slot(member)] = member;
    }
  }

  boolean contains(long value) {
    return table[slot(value)] != absent;
  }

  private int slot(long value) {
    int slot = (int) ((value * GOLDEN_RATIO) >>> shift);
    while (table[slot] != absent && table[slot] != value) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }
}
