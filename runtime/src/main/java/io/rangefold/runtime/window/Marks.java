package io.rangefold.runtime.window;

import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.Masks;
import java.util.Arrays;

/** A set of positions as a bitmap, which counts its members in O(1) and finds one in O(log n). */
final class Marks {
  private static final int WORD_SHIFT = 6;

  private static final long LOW_BITS = 0x0101010101010101L;

  /** Multiplying by this brings the low bits of eight bytes together in the highest byte. */
  private static final long GATHER_LOW_BITS = 0x0102040810204080L;

  private final int rows;
  private final long[] bits;
  private final int[] before;
  private final int words;

  /** Marks some of the positions {@code [from, to)}, by {@link Marks#set}. */
  interface Marker {
    void mark(int from, int to, Marks marks);
  }

  private Marks(int rows, Reservation memory) {
    this.rows = rows;
    words = (rows >>> WORD_SHIFT) + 1;
    bits = memory.zeroedLongs(words);
    before = memory.ints(words + 1);
  }

  static Marks of(Query query, int rows, Reservation memory, Marker marker) {
    Marks marks = new Marks(rows, memory);
    // No two tasks share a word.
    int step = (4 * query.threshold(Threshold.TASK_ROWS) + Long.SIZE - 1) & -Long.SIZE;
    query.parallel(
        (int) (((long) rows + step - 1) / step),
        task -> {
          int from = task * step;
          marker.mark(from, from + Math.min(step, rows - from), marks);
        });
    marks.before[0] = 0;
    for (int word = 0; word < marks.words; word++) {
      marks.before[word + 1] = marks.before[word] + Long.bitCount(marks.bits[word]);
    }
    return marks;
  }

  /** As {@link #of}, for a marker that fetches its rows: it is given a page at a time. */
  static Marks byPages(Query query, int rows, Reservation memory, Marker marker) {
    int step = query.morselRows(Integer.MAX_VALUE);
    return of(
        query,
        rows,
        memory,
        (from, to, marks) -> {
          for (int start = from, end; start < to; start = end) {
            end = start + Math.min(step, to - start);
            marker.mark(start, end, marks);
          }
        });
  }

  /** Marks the positions from this one on whose flags are 1. They lie in one word. */
  void set(int position, long flags) {
    bits[position >>> WORD_SHIFT] |= flags << position;
  }

  /** Marks, from a multiple of eight on, the positions whose bytes have the given bit. */
  void setFrom(byte[] bytes, int bit, int from, int to) {
    int position = from;
    for (; position <= to - Long.BYTES; position += Long.BYTES) {
      long flags = (LittleEndian.getLong(bytes, position) >>> bit) & LOW_BITS;
      set(position, (flags * GATHER_LOW_BITS) >>> (Long.SIZE - Byte.SIZE));
    }
    for (; position < to; position++) {
      set(position, (bytes[position] >>> bit) & 1);
    }
  }

  /** 1 if the position is marked, and else 0. */
  private int bit(int position) {
    return (int) (bits[position >>> WORD_SHIFT] >>> position) & 1;
  }

  /** The number of marks before a position, which may be the number of rows. */
  int countBefore(int position) {
    int word = position >>> WORD_SHIFT;
    return before[word] + Long.bitCount(bits[word] & ~(-1L << position));
  }

  /**
   * The mark that has so many before it, or the number of rows if there is none.
   *
   * @param near a position close to which the search is fastest
   */
  int find(int count, int near) {
    if (count >= before[words]) {
      return rows;
    }
    int word = near >>> WORD_SHIFT;
    if (count < before[word] || count >= before[word + 1]) {
      word = wordHolding(count);
    }
    return (word << WORD_SHIFT) + Masks.select(bits[word], count - before[word]);
  }

  /** Writes for each position the last mark at or before it. Position 0 must be marked. */
  void fillStarts(int from, int count, int[] starts) {
    int start = find(countBefore(from + 1) - 1, from);
    if (noneAfterFirst(from, count)) {
      Arrays.fill(starts, 0, count, start);
      return;
    }
    for (int i = 0; i < count; i++) {
      start += (from + i - start) & -bit(from + i);
      starts[i] = start;
    }
  }

  /** Writes for each position the first mark after it, or the number of rows. */
  void fillEnds(int from, int count, int[] ends) {
    int end = find(countBefore(from + count), from + count);
    if (noneAfterFirst(from, count)) {
      Arrays.fill(ends, 0, count, end);
      return;
    }
    for (int i = count - 1; i >= 0; i--) {
      ends[i] = end;
      end += (from + i - end) & -bit(from + i);
    }
  }

  private boolean noneAfterFirst(int from, int count) {
    return countBefore(from + count) == countBefore(from + 1);
  }

  private int wordHolding(int count) {
    int low = 0;
    int high = words;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (before[middle] <= count) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
