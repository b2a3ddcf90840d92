package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/**
 * One column of a batch of records. Its cells are collected as characters, and may then be encoded
 * as UTF-8 all at once, which the JDK does with vector instructions.
 */
final class Cells {
  /** The characters, the string that is made of them, and its bytes. */
  private static final int BYTES_PER_CHARACTER = 4;

  private final Reservation memory;
  private final byte[] nullText;
  private final int[] offsets = new int[Batch.MAX_ROWS + 1];
  private final boolean[] quoted = new boolean[Batch.MAX_ROWS];
  private char[] characters = {};
  private byte[] bytes = {};

  Cells(String nullText, Reservation memory) {
    this.memory = memory;
    this.nullText = nullText.getBytes(UTF_8);
  }

  /** Sets the row after the last one that is kept. */
  void set(int row, char[] source, int from, int length, boolean isQuoted) {
    int start = offsets[row];
    if (characters.length - start < length) {
      grow(2 * (start + length));
    }
    System.arraycopy(source, from, characters, start, length);
    offsets[row + 1] = start + length;
    quoted[row] = isQuoted;
  }

  /** Once for a batch, makes its {@link #bytes}. From here on, places are counted in those. */
  void encode(int rows) {
    bytes = new String(characters, 0, offsets[rows]).getBytes(UTF_8);
    if (bytes.length == offsets[rows]) {
      return;
    }
    int character = 0;
    int length = 0;
    for (int row = 1; row <= rows; row++) {
      for (; character < offsets[row]; character++) {
        char next = characters[character];
        length += next < 0x80 ? 1 : next < 0x800 || Character.isSurrogate(next) ? 2 : 3;
      }
      offsets[row] = length;
    }
  }

  private void grow(int capacity) {
    memory.grow((long) BYTES_PER_CHARACTER * (capacity - characters.length));
    characters = Arrays.copyOf(characters, capacity);
  }

  char[] characters() {
    return characters;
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

  /** The batch as strings in which each row's code is its number. */
  Dictionary toDictionary(int rows) {
    return new Dictionary(bytes, Arrays.copyOf(offsets, rows + 1), rows, false);
  }

  private boolean isNullText(int row) {
    return Arrays.equals(bytes, start(row), end(row), nullText, 0, nullText.length);
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || value == '\t';
  }
}
