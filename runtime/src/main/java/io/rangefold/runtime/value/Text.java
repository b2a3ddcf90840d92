package io.rangefold.runtime.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A VARCHAR or VARBINARY value, reused from row to row. It views bytes that lie elsewhere, or holds
 * what was appended to it since it was made or {@linkplain #clear cleared}.
 */
public final class Text {
  /** The most bytes that a computed value may have. */
  public static final int MAX_BYTES = 256 << 20;

  private static final byte[] NO_BYTES = {};
  private static final int UNRESERVED_BYTES = 1 << 12;

  private final @Nullable Reservation memory;
  private byte[] buffer = NO_BYTES;
  private byte[] bytes = NO_BYTES;
  private int start;
  private int end;
  private boolean constant;

  public Text() {
    this(null);
  }

  /** A buffer that declares its size to a reservation once it is large. */
  public Text(@Nullable Reservation memory) {
    this.memory = memory;
  }

  /** A value that never changes, so that what is derived from it may be kept. */
  public static Text constant(byte[] bytes) {
    Text text = new Text().view(bytes, 0, bytes.length);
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
    return this;
  }

  public Text view(Dictionary dictionary, long code) {
    return view(dictionary.bytes(), dictionary.start((int) code), dictionary.end((int) code));
  }

  public Text clear() {
    return view(buffer, 0, 0);
  }

  public Text append(Text other) {
    return append(other.bytes, other.start, other.end);
  }

  public Text append(byte[] source, int from, int to) {
    int at = extend(to - from);
    System.arraycopy(source, from, bytes, at, to - from);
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

  /** Appends an integer, with leading zeros up to a number of digits. */
  public Text appendNumber(long value, int minDigits) {
    if (value < 0) {
      appendByte('-');
    }
    // Negative numbers reach one further than positive ones.
    long rest = value < 0 ? value : -value;
    int digits = 1;
    while (digits <= 18 && rest <= -Decimals.power(digits)) {
      digits++;
    }
    int first = extend(Math.max(digits, minDigits));
    for (int at = end - 1; at >= first; at--) {
      bytes[at] = (byte) ('0' - rest % 10);
      rest /= 10;
    }
    return this;
  }

  /** Lengthens the value by bytes that the caller fills in, and returns where they begin. */
  public int extend(long count) {
    if (count > bytes.length - end) {
      grow(count);
    }
    int at = end;
    end += (int) count;
    return at;
  }

  private void grow(long count) {
    if (count > MAX_BYTES - end) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "A text or binary value would exceed the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    int capacity = (int) Math.min(MAX_BYTES, Math.max(end + count, 2L * bytes.length + 32));
    if (memory != null && capacity > UNRESERVED_BYTES) {
      memory.grow(capacity - bytes.length);
    }
    buffer = Arrays.copyOf(bytes, capacity);
    bytes = buffer;
  }

  public boolean sameAs(Text other) {
    return Arrays.equals(bytes, start, end, other.bytes, other.start, other.end);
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
