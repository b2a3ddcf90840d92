package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch of records, less any cells that were read on the spot as usual values. The
 * others are numbered from 0. They are collected as characters, and then encoded as UTF-8 all at
 * once, which the JDK does with vector instructions.
 */
final class Cells {
  /** The characters, the string that is made of them, and its bytes. */
  private static final int BYTES_PER_CHARACTER = 4;

  private final Reservation memory;
  private final byte[] nullText;
  private final @Nullable UsualValues usual;
  private final int[] offsets = new int[Batch.MAX_ROWS + 1];

  /** Each cell's row, doubled, and 1 more if the cell is in quotes. */
  private final short[] origins = new short[Batch.MAX_ROWS];

  private char[] characters = {};
  private byte[] bytes = {};
  private int count;

  Cells(CsvOptions options, @Nullable UsualValues usual, Reservation memory) {
    this.memory = memory;
    this.usual = usual;
    this.nullText = options.syntax().nullText().getBytes(UTF_8);
  }

  void clear() {
    count = 0;
  }

  void add(int row, char[] source, int from, int to, boolean quoted) {
    if (usual != null && usual.take(row, source, from, to, quoted)) {
      return;
    }
    int start = offsets[count];
    int end = start + to - from;
    if (characters.length < end) {
      grow(2 * end);
    }
    System.arraycopy(source, from, characters, start, to - from);
    origins[count++] = (short) (2 * row + (quoted ? 1 : 0));
    offsets[count] = end;
  }

  /** Forgets the latest row, which has turned out to be a blank line. */
  void discard(int row) {
    count -= count > 0 && row(count - 1) == row ? 1 : 0;
  }

  /** Ends the batch. From here on, places are counted in bytes. */
  void encode() {
    bytes = new String(characters, 0, offsets[count]).getBytes(UTF_8);
    if (bytes.length == offsets[count]) {
      return;
    }
    int character = 0;
    int length = 0;
    for (int cell = 1; cell <= count; cell++) {
      for (; character < offsets[cell]; character++) {
        char next = characters[character];
        length += next < 0x80 ? 1 : next < 0x800 || Character.isSurrogate(next) ? 2 : 3;
      }
      offsets[cell] = length;
    }
  }

  int count() {
    return count;
  }

  int row(int cell) {
    return origins[cell] >> 1;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int cell) {
    return offsets[cell];
  }

  int end(int cell) {
    return offsets[cell + 1];
  }

  /** The start, past any spaces. */
  int trimmedStart(int cell) {
    int start = start(cell);
    while (start < end(cell) && isSpace(bytes[start])) {
      start++;
    }
    return start;
  }

  /** The end, short of any spaces. */
  int trimmedEnd(int cell, int trimmedStart) {
    int end = end(cell);
    while (end > trimmedStart && isSpace(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  boolean isQuoted(int cell) {
    return (origins[cell] & 1) == 1;
  }

  boolean isNull(int cell) {
    int length = end(cell) - start(cell);
    return (length == 0 || (length == nullText.length && isNullText(cell))) && !isQuoted(cell);
  }

  /** The cells as strings in which each one's code is its number. */
  Dictionary toDictionary() {
    return new Dictionary(bytes, Arrays.copyOf(offsets, count + 1), count, false);
  }

  private void grow(int capacity) {
    memory.grow((long) BYTES_PER_CHARACTER * (capacity - characters.length));
    characters = Arrays.copyOf(characters, capacity);
  }

  private boolean isNullText(int cell) {
    return Arrays.equals(bytes, start(cell), end(cell), nullText, 0, nullText.length);
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || value == '\t';
  }
}
