package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/** One column of a batch of records, as UTF-8 text. */
final class Cells {
  private final Scratch scratch;
  private final byte[] nullText;
  private final int[] offsets = new int[Batch.MAX_ROWS + 1];
  private final boolean[] quoted = new boolean[Batch.MAX_ROWS];
  private byte[] bytes;

  Cells(String nullText, Reservation memory) {
    this.scratch = new Scratch(memory);
    this.nullText = nullText.getBytes(UTF_8);
    this.bytes = scratch.ensure(0);
  }

  /** Sets the row after the last one that is kept. */
  void set(int row, char[] characters, int from, int length, boolean isQuoted) {
    int start = offsets[row];
    if (bytes.length - start < length) {
      bytes = scratch.ensure(start + length);
    }
    byte[] target = bytes;
    int bits = 0;
    for (int i = 0; i < length; i++) {
      char character = characters[from + i];
      target[start + i] = (byte) character;
      bits |= character;
    }
    offsets[row + 1] = start + (bits < 0x80 ? length : encode(characters, from, length, start));
    quoted[row] = isQuoted;
  }

  private int encode(char[] characters, int from, int length, int start) {
    byte[] encoded = new String(characters, from, length).getBytes(UTF_8);
    bytes = scratch.ensure(start + encoded.length);
    System.arraycopy(encoded, 0, bytes, start, encoded.length);
    return encoded.length;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int row) {
    return offsets[row];
  }

  int end(int row) {
    return offsets[row + 1];
  }

  /** The start, past any spaces. */
  int trimmedStart(int row) {
    int start = start(row);
    while (start < end(row) && isSpace(bytes[start])) {
      start++;
    }
    return start;
  }

  /** The end, short of any spaces. */
  int trimmedEnd(int row, int trimmedStart) {
    int end = end(row);
    while (end > trimmedStart && isSpace(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  boolean isQuoted(int row) {
    return quoted[row];
  }

  boolean isNull(int row) {
    int length = end(row) - start(row);
    return (length == 0 || (length == nullText.length && isNullText(row))) && !quoted[row];
  }

  /** A copy in which each row's code is its number. */
  Dictionary toDictionary(int rows) {
    return new Dictionary(
        Arrays.copyOf(bytes, offsets[rows]), Arrays.copyOf(offsets, rows + 1), rows, false);
  }

  private boolean isNullText(int row) {
    return Arrays.equals(bytes, start(row), end(row), nullText, 0, nullText.length);
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || value == '\t';
  }
}
