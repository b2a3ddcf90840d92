package io.rangefold.runtime.table;

import static io.rangefold.runtime.column.LittleEndian.getInt;
import static io.rangefold.runtime.column.LittleEndian.getLong;
import static io.rangefold.runtime.column.LittleEndian.getShort;
import static io.rangefold.runtime.column.LittleEndian.putLong;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Words in lanes of 1, 2 or 4 bytes. A long holds several lanes, so a range is tested on up to
 * eight rows at once, without decoding them.
 */
final class NarrowWords extends PackedWords {
  /** So many longs are tested in one step. */
  private static final int STEP = 8;

  private final long min;
  private final long max;
  private final int width;

  /** Has a step to spare. */
  private final byte[] bytes;

  NarrowWords(long[] words, int count, long min, long max) {
    this.min = min;
    this.max = max;
    width = max - min < 1 << Byte.SIZE ? 1 : max - min < 1 << Short.SIZE ? 2 : 4;
    bytes = new byte[width * count + STEP * Long.BYTES];
    for (int i = 0; i < count; i++) {
      putLong(bytes, width * i, words[i] - min);
    }
  }

  private NarrowWords(long min, long max, int width, byte[] bytes) {
    this.min = min;
    this.max = max;
    this.width = width;
    this.bytes = bytes;
  }

  @Override
  @Nullable PackedWords with(
      int[] rows, long[] words, int count, long lower, long upper, int mostOverlaid) {
    if (lower <= upper && (lower < min || Long.compareUnsigned(upper - min, lane()) > 0)) {
      return null;
    }
    byte[] copy = bytes.clone();
    for (int i = 0; i < count; i++) {
      long distance = words[i] - min;
      for (int part = 0; part < width; part++) {
        copy[width * rows[i] + part] = (byte) (distance >>> (Byte.SIZE * part));
      }
    }
    return new NarrowWords(min, Math.max(max, upper), width, copy);
  }

  @Override
  PackedWords without(int length, int[] rows, int count) {
    byte[] copy = new byte[bytes.length - width * count];
    return new NarrowWords(min, max, width, copyWithout(bytes, width, length, rows, count, copy));
  }

  @Override
  void decode(int from, int count, long[] target) {
    switch (width) {
      case Byte.BYTES -> decodeBytes(from, count, target);
      case Short.BYTES -> decodeShorts(from, count, target);
      default -> decodeInts(from, count, target);
    }
  }

  @Override
  void gather(int from, int[] rows, int count, long[] target) {
    switch (width) {
      case Byte.BYTES -> gatherBytes(from, rows, count, target);
      case Short.BYTES -> gatherShorts(from, rows, count, target);
      default -> gatherInts(from, rows, count, target);
    }
  }

  @Override
  long bytes() {
    return bytes.length;
  }

  boolean exceeds(long lower, long upper) {
    return min < lower || max > upper;
  }

  /**
   * Sets bit {@code i} of a mask if word {@code from + i} lies outside bounds, for {@code i <
   * count}. Later bits may be set too.
   *
   * <p>The words must {@linkplain #exceeds exceed} the bounds.
   */
  void markOutside(int from, int count, long lower, long upper, long[] mask) {
    if (Math.max(lower, min) > Math.min(upper, max)) {
      Arrays.fill(mask, -1);
      return;
    }
    long first = Math.max(lower, min) - min;
    long last = Math.min(upper, max) - min;
    // The test takes a span of at most half the lane. A longer one is tested by what it leaves out.
    boolean inverted = last - first > lane() / 2;
    Lanes lanes =
        inverted
            ? new Lanes(width, (last + 1) & lane(), lane() - 1 - (last - first), -1)
            : new Lanes(width, first, last - first, 0);
    int stepRows = STEP * Long.BYTES / width;
    for (int row = 0; row < count; row += stepRows) {
      mask[row >>> 6] |= lanes.outside(bytes, width * (from + row)) << row;
    }
  }

  /** Tests, in each lane, whether a value lies beyond a span that may wrap round. */
  private static final class Lanes {
    private final int perLong;
    private final long highBits;
    private final long first;
    private final long slack;
    private final long flip;

    /** Multiplying by this brings the lanes' high bits together at the top of a long. */
    private final long collector;

    Lanes(int width, long first, long span, long flip) {
      int bits = Byte.SIZE * width;
      perLong = Long.BYTES / width;
      long ones = Long.divideUnsigned(-1, -1L >>> -bits);
      highBits = ones << (bits - 1);
      this.first = first * ones;
      slack = ~highBits - span * ones;
      this.flip = flip >>> (Long.SIZE - STEP * perLong);
      long sum = 0;
      for (int lane = 0; lane < perLong; lane++) {
        sum |= 1L << ((bits - 1) * lane);
      }
      collector = sum;
    }

    /** A bit for each lane of a step. */
    long outside(byte[] bytes, int at) {
      long top = -1L << -perLong;
      long found = 0;
      for (int i = 0; i < STEP; i++) {
        long values = getLong(bytes, at + Long.BYTES * i);
        // Setting the high bits keeps a borrow inside its lane; they are then worked out apart.
        long low = (values | highBits) - (first & ~highBits);
        long beyond = ((low ^ values ^ ~first) | ((low & ~highBits) + slack)) & highBits;
        found = (found >>> perLong) | ((beyond * collector) & top);
      }
      return (found >>> (Long.SIZE - STEP * perLong)) ^ flip;
    }
  }

  private long lane() {
    return (1L << (Byte.SIZE * width)) - 1;
  }

  private void decodeBytes(int from, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = min + Byte.toUnsignedLong(bytes[from + i]);
    }
  }

  private void decodeShorts(int from, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = min + Short.toUnsignedLong(getShort(bytes, Short.BYTES * (from + i)));
    }
  }

  private void decodeInts(int from, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = min + Integer.toUnsignedLong(getInt(bytes, Integer.BYTES * (from + i)));
    }
  }

  private void gatherBytes(int from, int[] rows, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = min + Byte.toUnsignedLong(bytes[from + rows[i]]);
    }
  }

  private void gatherShorts(int from, int[] rows, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = min + Short.toUnsignedLong(getShort(bytes, Short.BYTES * (from + rows[i])));
    }
  }

  private void gatherInts(int from, int[] rows, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = min + Integer.toUnsignedLong(getInt(bytes, Integer.BYTES * (from + rows[i])));
    }
  }
}
