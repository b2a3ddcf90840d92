package io.rangefold.runtime.function;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/**
 * Writes a number that is not negative in C's fixed, scientific and general notations. A double is
 * rounded from its exact binary value, and a tie goes to the even digit.
 */
final class Notations {
  private static final int DEFAULT_PRECISION = 6;
  private static final int MIN_FIXED_EXPONENT = -4;

  private Notations() {}

  /**
   * Appends a double.
   *
   * @param notation one of {@code f e g a}
   * @param precision negative for the default
   * @param keepsPoint whether a point, and the zeros of {@code g}, are written even where needless
   */
  static Text append(double value, char notation, int precision, boolean keepsPoint, Text out) {
    if (!Double.isFinite(value)) {
      return out.append(Double.isNaN(value) ? "nan" : "inf");
    } else if (notation == 'a') {
      String form = precision > 0 ? "%." + precision + "a" : "%a";
      String digits = String.format(Locale.ROOT, form, value);
      return out.append(
          (precision > 0 ? digits : digits.replace(".0p", "p")).replaceFirst("p(?!-)", "p+"));
    }
    if (notation == 'f' && precision > 0 && precision <= DataType.MAX_WORD_DIGITS) {
      long unit = Decimals.power(precision);
      double scaled = value * unit;
      // The product is within half an ulp of exact, so away from a tie it rounds as the exact does.
      if (Math.abs(scaled - Math.floor(scaled) - 0.5) > Math.ulp(scaled)) {
        long digits = Math.round(scaled);
        return out.appendNumber(digits / unit, 1)
            .appendByte('.')
            .appendNumber(digits % unit, precision);
      }
    }
    return append(new BigDecimal(value), notation, precision, keepsPoint, out);
  }

  /** The same for an exact number, in any notation but {@code a}. */
  static Text append(BigDecimal value, char notation, int precision, boolean keepsPoint, Text out) {
    int places = precision < 0 ? DEFAULT_PRECISION : precision;
    if (notation == 'f') {
      return appendPlain(value.setScale(places, RoundingMode.HALF_EVEN), keepsPoint, out);
    }
    int digits = notation == 'e' ? places + 1 : Math.max(1, places);
    BigDecimal rounded = value.round(new MathContext(digits, RoundingMode.HALF_EVEN));
    int exponent = rounded.signum() == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
    boolean fixed = notation == 'g' && exponent >= MIN_FIXED_EXPONENT && exponent < digits;
    BigDecimal shown = fixed ? rounded : rounded.scaleByPowerOfTen(-exponent);
    appendPlain(
        notation == 'g' && !keepsPoint
            ? shown.stripTrailingZeros()
            : shown.setScale(digits - 1 - (fixed ? exponent : 0), RoundingMode.UNNECESSARY),
        keepsPoint,
        out);
    return fixed ? out : out.append(exponent < 0 ? "e-" : "e+").appendNumber(Math.abs(exponent), 2);
  }

  private static Text appendPlain(BigDecimal value, boolean keepsPoint, Text out) {
    return out.append(value.toPlainString()).append(keepsPoint && value.scale() <= 0 ? "." : "");
  }
}
