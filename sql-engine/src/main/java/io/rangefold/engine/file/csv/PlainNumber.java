package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Doubles;
import io.rangefold.runtime.value.TextParser;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;

/**
 * Measures a number that is spelt as SQL spells it, to tell which types hold it without loss. Codes
 * such as {@code 00123} and {@code +4930123456} are no numbers.
 */
final class PlainNumber {

  private static final int MAX_DOUBLE_DIGITS = 17;

  private static final int MIN_PHONE_DIGITS = 7;
  private static final int MAX_LENGTH = 400;
  private static final Set<String> NAMES = Set.of("nan", "inf", "infinity");

  private final TextParser bigints = new TextParser(DataType.BIGINT, ZoneOffset.UTC);
  private final TextParser doubles = new TextParser(DataType.DOUBLE, ZoneOffset.UTC);
  private byte[] bytes = {};
  private int from;
  private int to;

  /** The digits before the point, and those after it. */
  int wholeDigits;

  int fractionDigits;
  Kind kind = Kind.INTEGER;

  enum Kind {
    INTEGER,
    FRACTION,
    EXPONENT,
    /** NaN or an infinity. */
    NAME
  }

  /** Returns whether the text, which has no spaces around it, is a number. */
  boolean scan(byte[] text, int start, int end) {
    bytes = text;
    from = start;
    to = end;
    int first = start + (text[start] == '-' || text[start] == '+' ? 1 : 0);
    int at = skipDigits(first);
    wholeDigits = at - first;
    fractionDigits = 0;
    kind = Kind.INTEGER;
    if (at < end && text[at] == '.') {
      fractionDigits = skipDigits(at + 1) - (at + 1);
      at += 1 + fractionDigits;
      kind = Kind.FRACTION;
    }
    if (wholeDigits + fractionDigits == 0) {
      kind = Kind.NAME;
      return end - first <= "infinity".length()
          && NAMES.contains(
              new String(text, first, end - first, US_ASCII).toLowerCase(Locale.ROOT));
    }
    if (end - start > MAX_LENGTH || (wholeDigits > 1 && text[first] == '0')) {
      return false;
    } else if (at < end) {
      kind = Kind.EXPONENT;
      return (text[at] | ' ') == 'e' && doubles.parse(text, start, end) && !underflowed(first, at);
    }
    return text[start] != '+' || kind != Kind.INTEGER || wholeDigits < MIN_PHONE_DIGITS;
  }

  boolean fitsBigint() {
    return kind == Kind.INTEGER
        && (wholeDigits <= DataType.MAX_WORD_DIGITS || bigints.parse(bytes, from, to));
  }

  /** Whether the number is written without an exponent, so that a DECIMAL might hold it. */
  boolean isExact() {
    return kind == Kind.INTEGER || kind == Kind.FRACTION;
  }

  /** Whether the nearest DOUBLE prints as this very number, or the number calls itself inexact. */
  boolean fitsDouble() {
    if (!isExact() || wholeDigits + fractionDigits <= Doubles.SAFE_DIGITS) {
      return true;
    } else if (!doubles.parse(bytes, from, to)) {
      return false;
    }
    return isPlainlyShortest()
        || Doubles.shortest(Double.longBitsToDouble(doubles.word()))
                .compareTo(new BigDecimal(new String(bytes, from, to - from, US_ASCII)))
            == 0;
  }

  /** Says yes, without allocating, for nearly all that programs print of a double. */
  private boolean isPlainlyShortest() {
    long digits = 0;
    int count = 0;
    for (int at = from; at < to; at++) {
      if (bytes[at] >= '0') {
        digits = 10 * digits + bytes[at] - '0';
        count += count > 0 || bytes[at] > '0' ? 1 : 0;
      }
    }
    return count <= MAX_DOUBLE_DIGITS && Doubles.isShortest(digits, fractionDigits);
  }

  private boolean underflowed(int first, int exponent) {
    if (Double.longBitsToDouble(doubles.word()) != 0) {
      return false;
    }
    return !new String(bytes, first, exponent - first, US_ASCII).matches("[0.]*");
  }

  private int skipDigits(int start) {
    int at = start;
    while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }
}
