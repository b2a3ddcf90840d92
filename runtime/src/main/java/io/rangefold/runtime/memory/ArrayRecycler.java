package io.rangefold.runtime.memory;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Keeps large arrays for reuse. A new one must be zeroed and often paged in, which costs as much as
 * a pass of a kernel over it. The collector may take the spare ones back at any time.
 */
final class ArrayRecycler<A> {
  static final ArrayRecycler<long[]> LONGS = new ArrayRecycler<>(long[]::new, Long.BYTES);
  static final ArrayRecycler<int[]> INTS = new ArrayRecycler<>(int[]::new, Integer.BYTES);
  static final ArrayRecycler<char[]> CHARS = new ArrayRecycler<>(char[]::new, Character.BYTES);
  static final ArrayRecycler<byte[]> BYTES = new ArrayRecycler<>(byte[]::new, 1);
  static final ArrayRecycler<boolean[]> FLAGS = new ArrayRecycler<>(boolean[]::new, 1);

  private static final int MIN_LENGTH = 1 << 13;
  private static final int MAX_ROUNDED_LENGTH = 1 << 30;
  private static final long MAX_SPARE_BYTES = Runtime.getRuntime().maxMemory() / 10;

  private final IntFunction<A> allocator;
  private final int elementBytes;
  private final Map<Integer, Deque<SoftReference<A>>> spareByLength = new HashMap<>();
  private long spareBytes;

  private ArrayRecycler(IntFunction<A> allocator, int elementBytes) {
    this.allocator = allocator;
    this.elementBytes = elementBytes;
  }

  /** Rounds up by at most a thirty-second, so that similar requests share arrays. */
  static int lengthFor(int wanted) {
    if (wanted < MIN_LENGTH || wanted > MAX_ROUNDED_LENGTH) {
      return wanted;
    }
    int step = Integer.highestOneBit(wanted) >> 5;
    return (wanted + step - 1) & -step;
  }

  long bytes(int length) {
    return (long) length * elementBytes;
  }

  A take(int length) {
    if (length >= MIN_LENGTH) {
      synchronized (this) {
        Deque<SoftReference<A>> spare = spareByLength.get(length);
        while (spare != null && !spare.isEmpty()) {
          spareBytes -= bytes(length);
          A array = spare.pop().get();
          if (array != null) {
            return array;
          }
        }
      }
    }
    return allocator.apply(length);
  }

  void give(A array, int length) {
    if (length < MIN_LENGTH || bytes(length) > MAX_SPARE_BYTES) {
      return;
    }
    synchronized (this) {
      if (spareBytes + bytes(length) > MAX_SPARE_BYTES) {
        // Starting afresh lets the lengths of today's queries displace those of yesterday's.
        spareByLength.clear();
        spareBytes = 0;
      }
      spareBytes += bytes(length);
      spareByLength
          .computeIfAbsent(length, key -> new ArrayDeque<>())
          .push(new SoftReference<>(array));
    }
  }
}
