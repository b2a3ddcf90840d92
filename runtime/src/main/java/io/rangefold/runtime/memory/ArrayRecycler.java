package io.rangefold.runtime.memory;

import io.rangefold.runtime.tuning.Threshold;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Keeps large arrays for reuse. A new one must be zeroed and often paged in, which costs as much as
 * a pass of a kernel over it. The collector may take the spare ones back at any time.
 *
 * <p>Where a test has shrunk {@link Threshold#RECYCLED_LENGTH}, small arrays are not kept but
 * poisoned, when they are taken and when they are given back. Code that relies on their length or
 * contents then fails every time, and not only after some other query.
 */
final class ArrayRecycler<A> {
  static final ArrayRecycler<long[]> LONGS =
      new ArrayRecycler<>(
          long[]::new, Long.BYTES, array -> Arrays.fill(array, 0x5A5A_5A5A_5A5A_5A5AL));
  static final ArrayRecycler<int[]> INTS =
      new ArrayRecycler<>(int[]::new, Integer.BYTES, array -> Arrays.fill(array, 0x5A5A_5A5A));
  static final ArrayRecycler<char[]> CHARS =
      new ArrayRecycler<>(char[]::new, Character.BYTES, array -> Arrays.fill(array, (char) 0x5A5A));
  static final ArrayRecycler<byte[]> BYTES =
      new ArrayRecycler<>(byte[]::new, 1, array -> Arrays.fill(array, (byte) 0x5A));
  static final ArrayRecycler<boolean[]> FLAGS =
      new ArrayRecycler<>(boolean[]::new, 1, array -> Arrays.fill(array, true));

  private static final int MIN_LENGTH = Threshold.RECYCLED_LENGTH.standard();
  private static final int MAX_ROUNDED_LENGTH = 1 << 30;
  private static final long MAX_SPARE_BYTES = Runtime.getRuntime().maxMemory() / 10;

  private final IntFunction<A> allocator;
  private final int elementBytes;
  private final Consumer<A> poison;
  private final Map<Integer, Deque<SoftReference<A>>> spareByLength = new HashMap<>();
  private long spareBytes;

  private ArrayRecycler(IntFunction<A> allocator, int elementBytes, Consumer<A> poison) {
    this.poison = poison;
    this.allocator = allocator;
    this.elementBytes = elementBytes;
  }

  /** Rounds up by at most a thirty-second, so that similar requests share arrays. */
  static int lengthFor(int wanted, int leastRecycled) {
    if (wanted < leastRecycled || wanted > MAX_ROUNDED_LENGTH) {
      return wanted;
    } else if (wanted < MIN_LENGTH) {
      return wanted + 1;
    }
    int step = Integer.highestOneBit(wanted) >> 5;
    return (wanted + step - 1) & -step;
  }

  long bytes(int length) {
    return (long) length * elementBytes;
  }

  A take(int length, int leastRecycled) {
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
    A array = allocator.apply(length);
    poisonIfSmall(array, length, leastRecycled);
    return array;
  }

  void give(A array, int length, int leastRecycled) {
    poisonIfSmall(array, length, leastRecycled);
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

  private void poisonIfSmall(A array, int length, int leastRecycled) {
    if (length >= leastRecycled && length < MIN_LENGTH) {
      poison.accept(array);
    }
  }
}
