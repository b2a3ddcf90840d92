package io.rangefold.runtime.table;

import io.rangefold.runtime.memory.Ledger;

/**
 * Whole words that are shared with an older version, and the few that have changed since. An update
 * of scattered rows then copies no chunk's words, which would cost more than all else that it does.
 * A changed word's place among the others is its rank in a bitmap of the rows.
 */
final class OverlaidWords extends PackedWords {
  private final Longs base;

  /** A bit for each row that has changed. */
  private final long[] marks;

  /** For each word of the marks, the number of bits that are set before it. */
  private final int[] ranks;

  /** The rows that have changed, ascending, and their words. */
  private final int[] places;

  private final long[] values;

  /** Leaves the values to be filled in. */
  private OverlaidWords(Longs base, long[] marks) {
    this.base = base;
    this.marks = marks;
    ranks = new int[marks.length];
    int count = 0;
    for (int i = 0; i < marks.length; i++) {
      ranks[i] = count;
      count += Long.bitCount(marks[i]);
    }
    places = new int[count];
    values = new long[count];
  }

  static OverlaidWords of(Longs base, int[] rows, long[] words, int count) {
    long[] none = new long[base.length() / Long.SIZE + 1];
    return new OverlaidWords(base, marked(none, rows, count)).put(rows, words, count);
  }

  @Override
  PackedWords with(int[] rows, long[] words, int count, long lower, long upper, int mostOverlaid) {
    long[] both = marked(marks.clone(), rows, count);
    OverlaidWords more =
        new OverlaidWords(base, both).put(places, values, places.length).put(rows, words, count);
    return more.places.length <= mostOverlaid ? more : more.flattened();
  }

  @Override
  PackedWords without(int length, int[] rows, int count) {
    return flattened().without(length, rows, count);
  }

  @Override
  void decode(int from, int count, long[] target) {
    base.decode(from, count, target);
    int end = rank(from + count);
    for (int i = rank(from); i < end; i++) {
      target[places[i] - from] = values[i];
    }
  }

  @Override
  void gather(int from, int[] rows, int count, long[] target) {
    base.gather(from, rows, count, target);
    for (int i = 0; i < count; i++) {
      int row = from + rows[i];
      if ((marks[row >>> 6] & 1L << row) != 0) {
        target[i] = values[rank(row)];
      }
    }
  }

  /** As {@link Longs#markOutside}, and misses the words that have changed. */
  void markOutside(int from, int count, long lower, long upper, boolean floating, long[] mask) {
    long[] outside = new long[count / Long.SIZE + 1];
    base.markOutside(from, count, lower, upper, floating, outside);
    int end = rank(from + count);
    for (int i = rank(from); i < end; i++) {
      int row = places[i] - from;
      outside[row >>> 6] &= ~(1L << row);
    }
    for (int i = 0; i * Long.SIZE < count; i++) {
      mask[i] |= outside[i];
    }
  }

  /** Without the words that are shared. */
  @Override
  long bytes() {
    return (long) (Long.BYTES + Integer.BYTES) * (marks.length + values.length);
  }

  @Override
  void list(Ledger.Census census) {
    if (census.count(this, bytes())) {
      base.list(census);
    }
  }

  private Longs flattened() {
    return base.copyWith(places, values, places.length);
  }

  private static long[] marked(long[] marks, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      marks[rows[i] >>> 6] |= 1L << rows[i];
    }
    return marks;
  }

  private OverlaidWords put(int[] rows, long[] words, int count) {
    for (int i = 0; i < count; i++) {
      int rank = rank(rows[i]);
      places[rank] = rows[i];
      values[rank] = words[i];
    }
    return this;
  }

  /** The number of changed rows before one, which may be the end. */
  private int rank(int row) {
    return ranks[row >>> 6] + Long.bitCount(marks[row >>> 6] & ((1L << row) - 1));
  }
}
