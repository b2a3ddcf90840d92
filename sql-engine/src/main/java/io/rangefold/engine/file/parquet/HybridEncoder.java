package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.value.Text;
import java.util.Arrays;

/** Writes what {@link HybridDecoder} reads: numbers of so many bits, in runs. */
final class HybridEncoder {
  private HybridEncoder() {}

  /** Appends one run: a repeated value, or else all of them packed. */
  static Text append(int[] numbers, int from, int to, int width, Text out) {
    if (from == to) {
      return out;
    } else if (Arrays.equals(numbers, from, to - 1, numbers, from + 1, to)) {
      return appendRepeated(numbers[from], to - from, width, out);
    }
    int groups = (to - from + BitPacking.GROUP - 1) / BitPacking.GROUP;
    appendVarint(groups << 1 | 1, out);
    BitPacking.pack(numbers, from, to, width, out);
    return out;
  }

  static Text appendRepeated(int number, int count, int width, Text out) {
    appendVarint(count << 1, out);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      out.appendByte(number >>> shift);
    }
    return out;
  }

  private static void appendVarint(int value, Text out) {
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.appendByte(rest | 0x80);
    }
    out.appendByte(rest);
  }
}
