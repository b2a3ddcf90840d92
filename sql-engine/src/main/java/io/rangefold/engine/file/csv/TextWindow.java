package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;

/** The next characters of a file. */
final class TextWindow implements AutoCloseable {
  private static final int READ_BYTES = 1 << 16;

  /** The window, and the strings that are made of it. */
  private static final int BYTES_PER_CHARACTER = 6;

  /** Stands for bytes that do not decode, so that their line can be named. Text has none alone. */
  private static final String LOW_SURROGATE = "\uDFFF";

  private final Reader reader;
  private final Reservation memory;
  private char[] characters = {};
  private int length;
  private boolean atEnd;

  TextWindow(InputFile file, CsvSyntax syntax, Reservation memory) throws IOException {
    reader =
        Channels.newReader(
            syntax.coding().open(file),
            syntax
                .encoding()
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(LOW_SURROGATE),
            READ_BYTES);
    this.memory = memory.child();
  }

  /** The place of the first bytes that did not decode, or -1. */
  static int indexOfBadBytes(String text) {
    int at = text.indexOf(LOW_SURROGATE.charAt(0));
    while (at > 0 && Character.isHighSurrogate(text.charAt(at - 1))) {
      at = text.indexOf(LOW_SURROGATE.charAt(0), at + 1);
    }
    return at;
  }

  /** At least so many characters, unless the file ends first. */
  String peek(int count) throws IOException {
    while (length < count && !atEnd) {
      if (length == characters.length) {
        int capacity = Math.min(count, Math.max(READ_BYTES, 4 * length));
        memory.grow((long) BYTES_PER_CHARACTER * (capacity - length));
        characters = Arrays.copyOf(characters, capacity);
      }
      int read = reader.read(characters, length, Math.min(count, characters.length) - length);
      atEnd = read < 0;
      length += Math.max(0, read);
    }
    return new String(characters, 0, length);
  }

  int length() {
    return length;
  }

  void skip(int count) {
    length -= count;
    System.arraycopy(characters, count, characters, 0, length);
  }

  /** Whether the window reaches the end of the file. */
  boolean isAtEnd() {
    return atEnd;
  }

  @Override
  public void close() {
    memory.close();
    try {
      reader.close();
    } catch (IOException ignored) {
      // Nothing was written, so nothing is lost.
    }
  }
}
