package io.rangefold.engine.file.csv;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads numbers in one style. */
final class NumberRespeller extends Respeller {
  final NumberStyle style;

  /** The number last read. */
  final PlainNumber number = new PlainNumber();

  NumberRespeller(NumberStyle style) {
    this.style = style;
  }

  /** The styles that the options leave open. */
  static List<NumberStyle> styles(CsvOptions options) {
    return Stream.of(NumberStyle.values())
        .filter(style -> options.decimalSeparator().orElse(style.point) == style.point)
        .toList();
  }

  @Override
  boolean isCanonical(byte[] bytes, int from, int to) {
    return measure(bytes, from, to) && (style == NumberStyle.POINT || number.fractionDigits == 0);
  }

  @Override
  boolean measure(byte[] bytes, int from, int to) {
    return number.scan(bytes, from, to);
  }

  @Override
  @Nullable String respell(String text) {
    return style.toPlain(text);
  }
}
