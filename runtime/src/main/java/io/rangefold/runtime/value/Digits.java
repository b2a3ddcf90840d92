package io.rangefold.runtime.value;

/**
 * Eight decimal digits as the bytes of a little-endian word. Each step works on all the halves,
 * quarters or bytes at once, so there is no loop whose end could be mispredicted.
 */
final class Digits {
  private static final long ZEROS = 0x3030_3030_3030_3030L;

  private Digits() {}

  /** The digits of a number below 10^8, with leading zeros. */
  static long spell(int number) {
    long halves = number / 10_000 | (long) (number % 10_000) << 32;
    long hundreds = ((halves * 10_486) >>> 20) & 0x0000_007F_0000_007FL;
    long quarters = hundreds | (halves - 100 * hundreds) << 16;
    long tens = ((quarters * 103) >>> 10) & 0x000F_000F_000F_000FL;
    return tens | (quarters - 10 * tens) << 8 | ZEROS;
  }

  /** How many of the first bytes are digits. */
  static int count(long word) {
    long values = word ^ ZEROS;
    long aboveNine = ((values + 0x7676_7676_7676_7676L) | values) & 0x8080_8080_8080_8080L;
    return Long.numberOfTrailingZeros(aboveNine) / Byte.SIZE;
  }

  /** The number that the first bytes spell, of which there is at least one. */
  static long read(long word, int count) {
    long values = (word ^ ZEROS) << (Long.SIZE - Byte.SIZE * count);
    long quarters = (10 * values + (values >>> 8)) & 0x00FF_00FF_00FF_00FFL;
    long halves = (100 * quarters + (quarters >>> 16)) & 0x0000_FFFF_0000_FFFFL;
    return (10_000 * halves + (halves >>> 32)) & 0xFFFF_FFFFL;
  }
}
