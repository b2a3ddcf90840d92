package io.rangefold.runtime.function;

import org.jspecify.annotations.Nullable;

/** The letters after an ordinal number, which {@code TH} and {@code th} ask for in a template. */
enum Suffix {
  NONE,
  CAPITALS,
  SMALL;

  static Suffix named(@Nullable String code) {
    return "TH".equals(code) ? CAPITALS : "th".equals(code) ? SMALL : NONE;
  }

  /** The letters for a number with these last two digits. */
  String after(long number) {
    long lastTwo = Math.abs(number % 100);
    int last = lastTwo / 10 == 1 || lastTwo % 10 > 3 ? 0 : (int) lastTwo % 10;
    return switch (this) {
      case NONE -> "";
      case CAPITALS -> "THSTNDRD".substring(2 * last, 2 * last + 2);
      case SMALL -> "thstndrd".substring(2 * last, 2 * last + 2);
    };
  }
}
