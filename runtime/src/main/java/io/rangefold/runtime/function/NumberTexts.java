package io.rangefold.runtime.function;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Text;
import java.math.BigDecimal;

/** Numbers to and from text, by templates that the query gives. */
public final class NumberTexts {
  /** The decimal digits that survive a trip through each binary type. */
  private static final int REAL_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  private NumberTexts() {}

  @Scalar("to_char")
  public static Text ofInteger(long number, Text format, Derived<NumberWriter> parsed, Text out) {
    return parsed.from(format, NumberWriter::new).write(BigDecimal.valueOf(number), out);
  }

  @Scalar("to_char")
  public static Text ofDecimal(
      Int128 number, Text format, DataType type, Derived<NumberWriter> parsed, Text out) {
    BigDecimal exact = Decimals.toBigDecimal(number.high(), number.low(), type.scale());
    return parsed.from(format, NumberWriter::new).write(exact, out);
  }

  @Scalar("to_char")
  public static Text ofReal(float number, Text format, Derived<NumberWriter> parsed, Text out) {
    return parsed.from(format, NumberWriter::new).write(number, REAL_DIGITS, out);
  }

  @Scalar("to_char")
  public static Text ofDouble(double number, Text format, Derived<NumberWriter> parsed, Text out) {
    return parsed.from(format, NumberWriter::new).write(number, DOUBLE_DIGITS, out);
  }

  @Scalar(result = Scalar.Result.TEMPLATE_SCALE)
  public static Int128 toNumber(
      Text text, Text format, DataType from, DataType to, Derived<NumberReader> parsed) {
    BigDecimal number = parsed.from(format, NumberReader::new).read(text);
    return Int128.of(Decimals.round(number, to).unscaledValue());
  }
}
