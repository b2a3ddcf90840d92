package io.rangefold.engine.file.format;

import io.rangefold.runtime.column.LittleEndian;

/**
 * Expands a Snappy block. Aircompressor's decoder uses {@code sun.misc.Unsafe}, of which Java 24
 * and later warn on standard error, and takes twice as long over a page of numbers; that of Commons
 * Compress takes twenty times as long.
 *
 * <p>It moves whole words, so both arrays need {@link Scratch#PADDING}. Damage shows as an index
 * out of bounds, or as a wrong size.
 */
final class Snappy {
  private static final int LITERAL = 0;
  private static final int NEAR_COPY = 1;
  private static final int COPY = 2;

  /** A literal's length above this says how many bytes hold the real one. */
  private static final int MAX_INLINE_LENGTH = 60;

  /** Short calls get the loop compiled soon, and compiled again soon when the data changes. */
  private static final int SLICE_BYTES = 1 << 10;

  private final byte[] input;
  private final byte[] output;
  private int read;
  private int written;

  private Snappy(byte[] input, int from, byte[] output) {
    this.input = input;
    this.output = output;
    this.read = afterSize(input, from);
  }

  /** Returns the expanded size, or -1 if the input ends inside an element. */
  static int expand(byte[] input, int from, int to, byte[] output) {
    Snappy block = new Snappy(input, from, output);
    while (block.read < to) {
      block.expandUpTo(Math.min(to - SLICE_BYTES, block.read) + SLICE_BYTES);
    }
    return block.read == to ? block.written : -1;
  }

  private void expandUpTo(int end) {
    int in = read;
    int out = written;
    while (in < end) {
      int element = LittleEndian.getInt(input, in);
      int kind = element & 3;
      int length = (element >>> 2 & 0x3F) + 1;
      if (kind == LITERAL) {
        in++;
        if (length > MAX_INLINE_LENGTH) {
          int bytes = length - MAX_INLINE_LENGTH;
          length =
              (LittleEndian.getInt(input, in) & (-1 >>> (Integer.SIZE - Byte.SIZE * bytes))) + 1;
          in += bytes;
        }
        literal(input, in, output, out, length);
        in += length;
      } else if (kind == NEAR_COPY) {
        length = (element >>> 2 & 7) + 4;
        repeat(output, out, (element & 0xE0) << 3 | (element >>> 8 & 0xFF), length);
        in += 2;
      } else {
        int distance = kind == COPY ? element >>> 8 & 0xFFFF : LittleEndian.getInt(input, in + 1);
        repeat(output, out, distance, length);
        in += kind == COPY ? 3 : 5;
      }
      out += length;
    }
    read = in;
    written = out;
  }

  /** A block starts with its expanded size as a varint, which the caller knows. */
  private static int afterSize(byte[] input, int from) {
    int at = from;
    while (input[at] < 0) {
      at++;
    }
    return at + 1;
  }

  private static void literal(byte[] input, int in, byte[] output, int out, int length) {
    if (length > 0 && length <= Long.BYTES) {
      move(input, in, output, out);
    } else {
      System.arraycopy(input, in, output, out, length);
    }
  }

  /** Copies from earlier output, which may run into what is being written. */
  private static void repeat(byte[] output, int out, int distance, int length) {
    if (length <= Long.BYTES && distance >= length) {
      move(output, out - distance, output, out);
    } else if (distance >= Long.BYTES) {
      int done = 0;
      do {
        move(output, out + done - distance, output, out + done);
        move(output, out + done + Long.BYTES - distance, output, out + done + Long.BYTES);
        done += 2 * Long.BYTES;
      } while (done < length);
    } else {
      repeatBytes(output, out, distance, length);
    }
  }

  private static void repeatBytes(byte[] output, int out, int distance, int length) {
    if (distance <= 0) {
      throw InputFile.damaged("a compressed block is damaged");
    }
    for (int at = out; at < out + length; at++) {
      output[at] = output[at - distance];
    }
  }

  private static void move(byte[] source, int from, byte[] target, int to) {
    LittleEndian.putLong(target, to, LittleEndian.getLong(source, from));
  }
}
