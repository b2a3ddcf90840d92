package io.rangefold.runtime.function;

import io.rangefold.runtime.value.Text;

/** American Soundex, which gives English names that sound alike the same code. */
public final class Soundex {
  private static final int LENGTH = 4;

  /** From A to Z. A vowel (0) separates equal digits, and H and W (-) do not. */
  private static final String DIGITS = "0123012-02245501262301-202";

  private Soundex() {}

  /** The first letter and three digits. Only ASCII letters count; without any, it is empty. */
  @Total
  @Scalar
  public static Text soundex(Text name, Text out) {
    char previous = '0';
    for (int at = name.start(); at < name.end() && out.length() < LENGTH; at++) {
      int letter = name.bytes()[at] & ~' ';
      char digit = letter >= 'A' && letter <= 'Z' ? DIGITS.charAt(letter - 'A') : 0;
      if (digit != 0 && out.length() == 0) {
        out.appendByte(letter);
      } else if (digit > '0' && digit != previous) {
        out.appendByte(digit);
      }
      previous = digit == '-' ? previous : digit;
    }
    return out.length() == 0 ? out : out.append("0".repeat(LENGTH - out.length()));
  }

  /** In how many of their four places the codes of two names agree. */
  @Total
  @Scalar
  public static int difference(Text one, Text other) {
    byte[] oneCode = soundex(one, new Text()).toBytes();
    byte[] otherCode = soundex(other, new Text()).toBytes();
    int same = 0;
    for (int i = 0; i < Math.min(oneCode.length, otherCode.length); i++) {
      same += oneCode[i] == otherCode[i] ? 1 : 0;
    }
    return same;
  }
}
