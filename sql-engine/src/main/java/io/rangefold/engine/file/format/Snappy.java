package io.rangefold.engine.file.format;

import io.rangefold.runtime.column.LittleEndian;
import java.util.stream.IntStream;

/**
 * Expands a Snappy block. Aircompressor's decoder uses {@code sun.misc.Unsafe}, of which Java 24
 * and later warn on standard error, and takes over twice as long on a page of numbers; that of
 * Commons Compress takes twenty times as long.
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

  /** A tag with none of these bits is that of a literal of at most four bytes. */
  private static final int NOT_SHORT_LITERAL = 0xF3;

  /** Short calls get the loop compiled soon, and compiled again soon when the data changes. */
  private static final int SLICE_BYTES = 1 << 10;

  /**
   * By the tag of a copy: its length in the low byte, the high bits of its distance in the three
   * above, and in the high half a mask for the rest of its distance. Other tags get a great length.
   */
  private static final long[] COPIES =
      IntStream.range(0, 256).mapToLong(Snappy::describe).toArray();

  private final byte[] input;
  private final int to;
  private final byte[] output;
  private int read;
  private int written;

  private Snappy(byte[] input, int from, int to, byte[] output) {
    this.input = input;
    this.to = to;
    this.output = output;
    this.read = afterSize(input, from);
  }

  /** Returns the expanded size, or -1 if the input ends inside an element. */
  static int expand(byte[] input, int from, int to, byte[] output) {
    return expandFirst(input, from, to, output, Integer.MAX_VALUE);
  }

  /** As {@link #expand}, but stops soon after it has so many bytes. */
  static int expandFirst(byte[] input, int from, int to, byte[] output, int wanted) {
    Snappy block = new Snappy(input, from, to, output);
    while (block.read < to && block.written < wanted) {
      block.expandUpTo(Math.min(to - SLICE_BYTES, block.read) + SLICE_BYTES);
    }
    return block.read <= to ? block.written : -1;
  }

  /**
   * A number is mostly a short literal and a copy that completes its word. Such a pair is read from
   * one word and written as one, with no branch on the kind of copy, which cannot be foreseen.
   *
   * <p>It is one method so that both places stay in registers: as fields they cost a third more.
   */
  private void expandUpTo(int end) {
    int lastWord = to - Long.BYTES;
    int in = read;
    int out = written;
    while (in < end) {
      long word = LittleEndian.getLong(input, in);
      int element = (int) word;
      if ((element & NOT_SHORT_LITERAL) == 0) {
        int literal = (element >>> 2 & 3) + 1;
        int next = (int) (word >>> Short.SIZE >>> ((element & 12) << 1));
        long copy = COPIES[next & 0xFF];
        int length = literal + ((int) copy & 0xFF);
        int distance = distance(copy, next);
        if (((Long.BYTES - length) | (distance - Long.BYTES) | (out - distance) | (lastWord - in))
            >= 0) {
          long copied = -1L << (Byte.SIZE * literal);
          long earlier = LittleEndian.getLong(output, out - distance);
          LittleEndian.putLong(output, out, (earlier & copied) | (word >>> Byte.SIZE & ~copied));
          in += literal + 2 + (next & 3);
          out += length;
          continue;
        }
      }
      int kind = element & 3;
      int length = (element >>> 2 & 0x3F) + 1;
      if (kind == LITERAL) {
        in++;
        if (length > MAX_INLINE_LENGTH) {
          int bytes = length - MAX_INLINE_LENGTH;
          length = ((int) (word >>> Byte.SIZE) & (-1 >>> (Integer.SIZE - Byte.SIZE * bytes))) + 1;
          in += bytes;
        }
        literal(in, out, length);
        in += length;
      } else if (kind <= COPY) {
        long copy = COPIES[element & 0xFF];
        length = (int) copy & 0xFF;
        repeat(out, distance(copy, element), length);
        in += 1 + kind;
      } else {
        repeat(out, (int) (word >>> Byte.SIZE), length);
        in += 1 + Integer.BYTES;
      }
      out += length;
    }
    read = in;
    written = out;
  }

  private static long describe(int tag) {
    return switch (tag & 3) {
      case NEAR_COPY -> 0xFFL << Integer.SIZE | tag >>> 5 << Short.SIZE | ((tag >>> 2 & 7) + 4);
      case COPY -> 0xFFFFL << Integer.SIZE | ((tag >>> 2) + 1);
      default -> Byte.MAX_VALUE;
    };
  }

  private static int distance(long copy, int element) {
    return ((int) copy >>> Byte.SIZE) | (element >>> Byte.SIZE & (int) (copy >>> Integer.SIZE));
  }

  /** A block starts with its expanded size as a varint, which the caller knows. */
  private static int afterSize(byte[] input, int from) {
    int at = from;
    while (input[at] < 0) {
      at++;
    }
    return at + 1;
  }

  private void literal(int in, int out, int length) {
    if (length > 0 && length <= Long.BYTES) {
      move(input, in, output, out);
    } else {
      System.arraycopy(input, in, output, out, length);
    }
  }

  /** Copies from earlier output, which may run into what is being written. */
  private void repeat(int out, int distance, int length) {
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
      repeatBytes(out, distance, length);
    }
  }

  private void repeatBytes(int out, int distance, int length) {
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
