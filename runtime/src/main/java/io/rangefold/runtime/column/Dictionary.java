package io.rangefold.runtime.column;

/**
 * Byte strings, numbered from 0. Unlike a column's other arrays, a dictionary never changes and is
 * never recycled. So a take copies codes and not text, and work done for a code may be remembered
 * for as long as the dictionary is the same object.
 */
public final class Dictionary {
  /** Holds only the empty string, so that the code 0 of a NULL row can be read. */
  public static final Dictionary EMPTY = new Dictionary(new byte[0], new int[2], 1, true);

  private final byte[] bytes;
  private final int[] offsets;
  private final int size;
  private final boolean distinct;
  private final boolean ascii;

  /** The length of the longest string once a table holds this, and -1 until then. */
  private volatile int storedLength = -1;

  /**
   * Wraps strings of which number {@code i} is {@code bytes[offsets[i], offsets[i + 1])}.
   *
   * @param size at least 1
   * @param distinct whether different codes are known to be different strings
   */
  public Dictionary(byte[] bytes, int[] offsets, int size, boolean distinct) {
    this(bytes, offsets, size, distinct, false);
  }

  private Dictionary(byte[] bytes, int[] offsets, int size, boolean distinct, boolean ascii) {
    this.ascii = ascii;
    this.bytes = bytes;
    this.offsets = offsets;
    this.size = size;
    this.distinct = distinct;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int[] offsets() {
    return offsets;
  }

  public int size() {
    return size;
  }

  public boolean isDistinct() {
    return distinct;
  }

  /** Whether every byte is known to be a character. */
  public boolean isAscii() {
    return ascii;
  }

  /** The same strings, which have been read to see if they are {@linkplain #isAscii ASCII}. */
  public Dictionary surveyed() {
    return new Dictionary(
        bytes, offsets, size, distinct, Utf8.isAscii(bytes, start(0), start(size)));
  }

  public int start(int code) {
    return offsets[code];
  }

  public int end(int code) {
    return offsets[code + 1];
  }

  /** Compares by unsigned bytes, which for UTF-8 is by code point. */
  public int compare(int code, Dictionary other, int otherCode) {
    return ByteStrings.compare(
        bytes, start(code), end(code), other.bytes, other.start(otherCode), other.end(otherCode));
  }

  /**
   * Brings both ends of strings into the cache, with the misses overlapping. A negative code stands
   * for 0, and the scratch array may be overwritten.
   */
  public void fetch(int[] codes, int count, int[] scratch) {
    if (bytes.length == 0 || size == 0) {
      // There is no text.
      return;
    }
    for (int i = 0; i < count; i++) {
      scratch[i] = Math.min(offsets[Math.max(0, codes[i])], bytes.length - 1);
    }
    for (int i = 0; i < count; i++) {
      int last = Math.max(0, offsets[Math.max(0, codes[i]) + 1] - 1);
      scratch[i] = bytes[scratch[i]] + bytes[last];
    }
  }

  /** Notes that a table holds this, and pays for it. */
  public void markStored() {
    if (storedLength < 0) {
      int longest = 0;
      for (int code = 0; code < size; code++) {
        longest = Math.max(longest, end(code) - start(code));
      }
      storedLength = longest;
    }
  }

  /** The length of the longest string if a table holds this, and otherwise -1. */
  public int longestStored() {
    return storedLength;
  }

  /** What a query pays to keep this alive. */
  public long unpaidBytes() {
    return storedLength >= 0 ? 0 : retainedBytes();
  }

  public long retainedBytes() {
    return bytes.length + (long) Integer.BYTES * offsets.length;
  }
}
