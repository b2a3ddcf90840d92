package io.rangefold.runtime.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A string or an encoded nested value, reused from row to row. It views bytes that lie elsewhere,
 * or holds what was appended to it since it was made or {@linkplain #clear cleared}.
 */
public final class Text {
  /** The most bytes that a computed value may have. */
  public static final int MAX_BYTES = 256 << 20;

  private static final long EIGHT_DIGITS = 100_000_000;
  private static final byte[] NO_BYTES = {};

  /** Room after the value, so that it can be read and written in whole words. */
  private static final int SLACK = 32;

  private static final int UNRESERVED_BYTES = 1 << 16;

  /** Linear work on a whole batch of shorter values is too brief to need stopping. */
  private static final int LONG_BYTES = 1 << 12;

  private final @Nullable Reservation memory;
  private final @Nullable Query query;
  private final int recognizedBytes;
  private byte[] buffer = NO_BYTES;
  private byte[] bytes = NO_BYTES;
  private int start;
  private int end;
  private boolean constant;
  private boolean ascii;
  private long version;

  /** The last dictionary entry of some length that was viewed, and the version that it had. */
  private @Nullable Dictionary viewed;

  private long viewedCode;
  private long viewedVersion;

  public Text() {
    this(null, null);
  }

  /** A buffer that declares its size to a reservation once it is large. */
  public Text(Reservation memory) {
    this(memory, null);
  }

  /** A value that counts toward a query's memory, and on which that query's work can be stopped. */
  public Text(Query query) {
    this(query.memory(), query);
  }

  private Text(@Nullable Reservation memory, @Nullable Query query) {
    this.memory = memory;
    this.query = query;
    recognizedBytes =
        query == null ? Integer.MAX_VALUE : query.threshold(Threshold.RECOGNIZED_BYTES);
  }

  /** An empty value of the same query. */
  public Text newSibling() {
    return new Text(memory, query);
  }

  /** Called by work on one value that can take longer than reading it. */
  public void checkCancelled() {
    if (query != null) {
      query.checkCancelled();
    }
  }

  public boolean isLong() {
    return end - start > LONG_BYTES;
  }

  /**
   * Lets a statement stop between rows where values are long, at one comparison where they are not.
   */
  public void checkCancelledIfLong() {
    if (isLong()) {
      checkCancelled();
    }
  }

  /** A value that never changes, so that what is derived from it may be kept. */
  public static Text constant(byte[] bytes) {
    return constant(bytes, null);
  }

  /** A constant of a query. */
  public static Text constant(byte[] bytes, @Nullable Query query) {
    Text text = new Text(null, query).append(bytes, 0, bytes.length);
    text.constant = true;
    return text;
  }

  public boolean isConstant() {
    return constant;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public int length() {
    return end - start;
  }

  public Text view(byte[] source, int from, int to) {
    // Storing a reference costs a collector barrier, and the array seldom changes.
    if (bytes != source) {
      bytes = source;
    }
    start = from;
    end = to;
    ascii = false;
    version++;
    return this;
  }

  public Text view(Dictionary dictionary, long code) {
    view(dictionary.bytes(), dictionary.start((int) code), dictionary.end((int) code));
    ascii = dictionary.isAscii();
    if (end - start > recognizedBytes) {
      recognize(dictionary, code);
    }
    return this;
  }

  private void recognize(Dictionary dictionary, long code) {
    checkCancelledIfLong();
    if (code == viewedCode && dictionary.equals(viewed) && version == viewedVersion + 1) {
      version--;
    } else {
      viewed = dictionary;
      viewedCode = code;
      viewedVersion = version;
    }
  }

  /** While this and the length stay the same, so does the value. */
  public long version() {
    return version;
  }

  /** Whether every byte is known to be a character, without reading them. */
  public boolean isKnownAscii() {
    return ascii;
  }

  public Text clear() {
    checkCancelledIfLong();
    return view(buffer, 0, 0);
  }

  public Text append(Text other) {
    return append(other.bytes, other.start, other.end);
  }

  public Text append(byte[] source, int from, int to) {
    int at = extend(to - from);
    ByteStrings.append(source, from, bytes, at, to - from);
    return this;
  }

  public Text append(String text) {
    int at = extend(text.length());
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      if (character >= 0x80) {
        end = at;
        byte[] encoded = text.getBytes(UTF_8);
        return append(encoded, 0, encoded.length);
      }
      bytes[at + i] = (byte) character;
    }
    return this;
  }

  public Text appendByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
    return this;
  }

  /** Appends a number below 100 as two digits. */
  private Text appendPair(int pair) {
    int at = extend(2);
    bytes[at] = (byte) ('0' + pair / 10);
    bytes[at + 1] = (byte) ('0' + pair % 10);
    return this;
  }

  /** Appends an integer, with leading zeros up to a number of digits, at most 19. */
  public Text appendNumber(long value, int minDigits) {
    if (minDigits == 2 && value >= 0 && value < 100) {
      return appendPair((int) value);
    }
    return appendDigits(value, minDigits);
  }

  private Text appendDigits(long value, int minDigits) {
    if (value < 0) {
      appendByte('-');
    }
    // Negative numbers reach one further than positive ones.
    long rest = value < 0 ? value : -value;
    // 1233 / 4096 is just under the logarithm of 2.
    int fewest = ((Long.SIZE - Long.numberOfLeadingZeros(-rest)) * 1233) >> 12;
    int digits =
        fewest <= DataType.MAX_WORD_DIGITS && rest <= -Decimals.power(fewest) ? fewest + 1 : fewest;
    int left = Math.max(digits, minDigits);
    int at = extend(left);
    if (left > Long.BYTES) {
      long upper = rest / EIGHT_DIGITS;
      rest -= upper * EIGHT_DIGITS;
      if (left > 2 * Long.BYTES) {
        at = putDigits(-(upper / EIGHT_DIGITS), left - 2 * Long.BYTES, at);
        upper %= EIGHT_DIGITS;
      }
      at = putDigits(-upper, Math.min(Long.BYTES, left - Long.BYTES), at);
    }
    putDigits(-rest, Math.min(Long.BYTES, left), at);
    return this;
  }

  /** Writes a number as so many digits, at most eight, and returns where they end. */
  private int putDigits(long number, int count, int at) {
    LittleEndian.putLong(bytes, at, Digits.spell((int) number) >>> (Long.SIZE - Byte.SIZE * count));
    return at + count;
  }

  /**
   * Lengthens the value by bytes that the caller fills in, and returns where they begin. The array
   * reaches at least a word beyond them.
   */
  public int extend(long count) {
    if (count > bytes.length - end - SLACK) {
      grow(count);
    }
    int at = end;
    end += (int) count;
    return at;
  }

  /** Returns a length if a value may have it. */
  public static int checkLength(long length) {
    if (length < 0 || length > MAX_BYTES) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "A value would exceed the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    return (int) length;
  }

  private void grow(long count) {
    checkLength(end + count);
    int capacity = (int) Math.min(MAX_BYTES, Math.max(end + count, 2L * bytes.length)) + SLACK;
    if (memory != null && capacity > UNRESERVED_BYTES) {
      checkCancelled();
      memory.grow(capacity - bytes.length);
    }
    buffer = Arrays.copyOf(bytes, capacity);
    bytes = buffer;
  }

  public boolean sameAs(Text other) {
    return length() == other.length()
        && ByteStrings.same(bytes, start, other.bytes, other.start, length());
  }

  /** Compares by unsigned bytes, which for UTF-8 is by code point. */
  public int compare(Text other) {
    return ByteStrings.compare(bytes, start, end, other.bytes, other.start, other.end);
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  @Override
  public String toString() {
    return new String(bytes, start, length(), UTF_8);
  }
}
