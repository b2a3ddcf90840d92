package io.rangefold.runtime.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.ByteStrings;
import java.util.Arrays;

/**
 * A position in bytes that are being parsed. A method that does not match leaves it where it was.
 */
public final class Scanner {
  public static final long NO_OFFSET = Long.MIN_VALUE;

  private static final int MAX_OFFSET_HOURS = 18;

  private byte[] bytes = {};
  private int position;
  private int end;

  /** Begins on {@code source[from, to)}, without the white space at either end. */
  public void reset(byte[] source, int from, int to) {
    if (bytes != source) {
      bytes = source;
    }
    position = from;
    end = to;
    skipSpaces();
    while (end > position && isSpace(bytes[end - 1])) {
      end--;
    }
  }

  public int position() {
    return position;
  }

  public void moveTo(int target) {
    position = target;
  }

  public boolean atEnd() {
    return position == end;
  }

  /** The next byte, or -1 at the end. */
  public int peek() {
    return position < end ? bytes[position] & 0xFF : -1;
  }

  /** Reads the next byte, which must exist. */
  int next() {
    return bytes[position++] & 0xFF;
  }

  boolean atDigit() {
    return position < end && bytes[position] >= '0' && bytes[position] <= '9';
  }

  /** Reads the digit that {@link #atDigit} saw. */
  public int digit() {
    return bytes[position++] - '0';
  }

  public boolean accept(int expected) {
    boolean found = peek() == expected;
    if (found) {
      position++;
    }
    return found;
  }

  /** Accepts a text, with ASCII letters in either case. */
  public boolean accept(String word) {
    int at = position;
    for (int i = 0; i < word.length(); i++, at++) {
      if (word.charAt(i) >= 0x80) {
        return acceptExactly(word.getBytes(UTF_8));
      }
      if (at == end || Character.toLowerCase(bytes[at]) != Character.toLowerCase(word.charAt(i))) {
        return false;
      }
    }
    position = at;
    return true;
  }

  /** Accepts a word only if it is all that remains. */
  boolean acceptLast(String word) {
    return word.length() == end - position && accept(word);
  }

  /** Reads an optional sign, and returns whether it was a minus. */
  public boolean negative() {
    return !accept('+') && accept('-');
  }

  /** Reads from one digit up to so many, at most 18; -1 if there is none. */
  public long number(int maxDigits) {
    int first = position;
    int limit = first + Math.min(maxDigits, end - first);
    long value = 0;
    int count;
    do {
      long word = ByteStrings.word(bytes, position, Math.min(limit, position + Long.BYTES));
      count = Digits.count(word);
      if (count > 0) {
        value = value * Decimals.power(count) + Digits.read(word, count);
        position += count;
      }
    } while (count == Long.BYTES);
    return position == first ? -1 : value;
  }

  /** Reads one digit or two; -1 if there is none. */
  int pair() {
    if (!atDigit()) {
      return -1;
    }
    int first = digit();
    return atDigit() ? 10 * first + digit() : first;
  }

  /** Reads the digits after a point as millionths, dropping finer ones. */
  long millionths() {
    long value = 0;
    for (long unit = 100_000; atDigit(); unit /= 10) {
      value += unit * digit();
    }
    return value;
  }

  /** Reads an offset from UTC, such as {@code +02} or {@code -03:30}, as microseconds. */
  public long offset() {
    int first = position;
    boolean behind = negative();
    long hours = position == first ? -1 : number(2);
    long minutes = accept(':') || atDigit() ? number(2) : 0;
    long seconds = accept(':') ? number(2) : 0;
    if ((hours | minutes | seconds) < 0
        || hours > MAX_OFFSET_HOURS
        || minutes > 59
        || seconds > 59) {
      position = first;
      return NO_OFFSET;
    }
    long size = (3_600 * hours + 60 * minutes + seconds) * Timestamps.MICROS_PER_SECOND;
    return behind ? -size : size;
  }

  public void skipSpaces() {
    while (position < end && isSpace(bytes[position])) {
      position++;
    }
  }

  /** Reads any ASCII letters. */
  public String letters() {
    int first = position;
    while ((peek() | ' ') >= 'a' && (peek() | ' ') <= 'z') {
      position++;
    }
    return since(first);
  }

  /** Reads all that remains. */
  public String rest() {
    int first = position;
    position = end;
    return since(first);
  }

  public String since(int first) {
    return new String(bytes, first, position - first, UTF_8);
  }

  private boolean acceptExactly(byte[] text) {
    int stop = Math.min(end, position + text.length);
    boolean found = Arrays.equals(bytes, position, stop, text, 0, text.length);
    position = found ? stop : position;
    return found;
  }

  static boolean isSpace(byte value) {
    return value == ' ' || (value >= '\t' && value <= '\r');
  }
}
