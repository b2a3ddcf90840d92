package io.rangefold.runtime.value;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Reads numbers. Only those of more than 19 digits allocate. */
final class NumberParser extends TypeParser {
  /** Below this, one more digit still fits an unsigned word. */
  private static final long ROOM_FOR_A_DIGIT = 1_000_000_000_000_000_000L;

  private static final int MAX_EXPONENT = 100_000_000;

  private static final int MAX_DOUBLE_DIGITS = 17;

  /** BigDecimal reads digits in quadratic time. */
  private static final int MAX_EXACT_LENGTH = 4_000;

  private final DataType type;

  // The number last scanned is digits * 10^exponent, unless nonzero digits were dropped.
  private int first;
  private boolean negative;
  private long digits;
  private int exponent;
  private boolean dropped;
  private boolean integral;

  NumberParser(DataType type) {
    this.type = type;
  }

  @Override
  boolean parse(Scanner in) {
    first = in.position();
    negative = in.negative();
    if (!in.atDigit() && in.peek() != '.') {
      return type.kind().isFloating() && parseName(in);
    }
    if (!scan(in) || !in.atEnd()) {
      return false;
    }
    if (type.kind().isInteger()) {
      return integral && inRange(toInteger());
    }
    return inRange(type.kind().isFloating() ? toFloating(in) : toDecimal(in));
  }

  /** Whether the last value is the number that was written, or prints as it. */
  boolean isExact(Scanner in) {
    boolean floating = type.kind().isFloating();
    double value = Double.longBitsToDouble(word);
    if (type.kind().isInteger() || (floating && !Double.isFinite(value)) || digits == 0) {
      return true;
    } else if (!dropped && (floating ? isShortDouble(value) : exponent + type.scale() >= 0)) {
      return true;
    } else if ((floating ? value == 0 : (high | word) == 0)
        || in.position() - first > MAX_EXACT_LENGTH) {
      return false;
    }
    BigDecimal written = new BigDecimal(in.since(first));
    if (!floating) {
      return written.compareTo(Decimals.toBigDecimal(high, word, type.scale())) == 0;
    }
    boolean single = type.kind() == TypeKind.REAL;
    return written.compareTo(single ? Doubles.shortest((float) value) : Doubles.shortest(value))
            == 0
        || written.compareTo(new BigDecimal(value)) == 0;
  }

  /** Says yes, without allocating, for nearly every number that a DOUBLE keeps. */
  private boolean isShortDouble(double value) {
    if (type.kind() != TypeKind.DOUBLE || digits < 0 || Math.abs(value) < Double.MIN_NORMAL) {
      return false;
    }
    return digits < Decimals.power(Doubles.SAFE_DIGITS)
        || (digits < Decimals.power(MAX_DOUBLE_DIGITS)
            && exponent <= 0
            && Doubles.isShortest(digits, -exponent));
  }

  private boolean parseName(Scanner in) {
    if (in.acceptLast("nan")) {
      return setFloating(Double.NaN);
    }
    return (in.acceptLast("inf") || in.acceptLast("infinity"))
        && setFloating(negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
  }

  private boolean scan(Scanner in) {
    digits = 0;
    exponent = 0;
    dropped = false;
    int count = scanDigits(in);
    integral = in.atEnd();
    if (in.accept('.')) {
      int places = scanDigits(in);
      exponent -= places;
      count += places;
    }
    if (in.accept('e') || in.accept('E')) {
      boolean down = in.negative();
      long written = Math.min(MAX_EXPONENT, in.number(18));
      exponent += (int) (down ? -written : written);
      return count > 0 && written >= 0;
    }
    return count > 0;
  }

  private int scanDigits(Scanner in) {
    int start = in.position();
    // Leading digits cannot overflow, and need no test.
    long value = digits == 0 && in.atDigit() ? in.number(DataType.MAX_WORD_DIGITS) : digits;
    while (in.atDigit()) {
      int digit = in.digit();
      if (value >= 0 && value < ROOM_FOR_A_DIGIT) {
        value = 10 * value + digit;
      } else {
        exponent++;
        dropped |= digit != 0;
      }
    }
    digits = value;
    return in.position() - start;
  }

  private boolean toInteger() {
    word = negative ? -digits : digits;
    boolean fitsWord = digits >= 0 || (negative && digits == Long.MIN_VALUE);
    return exponent == 0 && fitsWord && Conversions.fits(word, type.kind());
  }

  private boolean toFloating(Scanner in) {
    double size = Doubles.of(digits, exponent);
    double value = negative ? -size : size;
    if (dropped && size != Doubles.of(digits + 1, exponent)) {
      value = Double.parseDouble(in.since(first));
    }
    if (type.kind() == TypeKind.REAL) {
      // Rounding twice goes wrong only where the double lies halfway between two floats.
      boolean halfway = (float) Math.nextUp(value) != (float) Math.nextDown(value);
      value = halfway ? Float.parseFloat(in.since(first)) : (float) value;
    }
    return Double.isFinite(value) && setFloating(value);
  }

  private boolean setFloating(double value) {
    word = Double.doubleToLongBits(value);
    return true;
  }

  private boolean toDecimal(Scanner in) {
    int shift = digits == 0 ? 0 : exponent + type.scale();
    if (dropped || digits < 0 || Math.abs(shift) > DataType.MAX_WORD_DIGITS) {
      return toDecimalExactly(in.since(first), shift);
    }
    long unit = Decimals.power(Math.abs(shift));
    long size = shift >= 0 ? digits : digits / unit + (digits % unit >= unit / 2 ? 1 : 0);
    return setDecimal(Int128.of(negative ? -size : size).times(Int128.of(shift > 0 ? unit : 1)));
  }

  private boolean toDecimalExactly(String text, int shift) {
    if (shift < -DataType.MAX_DIGITS) {
      return setDecimal(Int128.of(0));
    }
    if (shift > DataType.MAX_DIGITS || text.length() > MAX_EXACT_LENGTH) {
      return false;
    }
    BigDecimal rounded = new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.precision() <= type.precision()
        && setDecimal(Int128.of(rounded.unscaledValue()));
  }

  private boolean setDecimal(Int128 value) {
    high = value.high();
    word = value.low();
    return Decimals.fits(high, word, type.precision());
  }
}
