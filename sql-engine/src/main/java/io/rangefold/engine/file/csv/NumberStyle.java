package io.rangefold.engine.file.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two ways in which people write numbers: 1,234.5 and 1.234,5. */
enum NumberStyle {
  POINT('.', ','),
  COMMA(',', '.');

  private static final char MINUS_SIGN = '\u2212';

  final char point;
  private final Pattern pattern;

  NumberStyle(char point, char grouping) {
    this.point = point;
    // Groups are of three digits, or of two as in India, with one mark throughout.
    String grouped =
        "[1-9]\\d{0,2}(?<mark>[%s'\u2019 \u00A0\u202F])(?:\\d{2,3}\\k<mark>){0,12}\\d{3}"
            .formatted(grouping);
    pattern =
        Pattern.compile(
            "(?<sign>[-+]?)(?<whole>%s|\\d*)(?:[%s](?<fraction>\\d+))?(?<exponent>[eE][-+]?\\d+)?"
                .formatted(grouped, point));
  }

  /** The number as SQL spells it, or null if the text is no number in this style. */
  @Nullable String toPlain(String text) {
    String signed = withLeadingMinus(text);
    Matcher matcher = pattern.matcher(signed.replace(MINUS_SIGN, '-'));
    if (!matcher.matches()) {
      return null;
    }
    String mark = matcher.group("mark");
    String whole = matcher.group("whole");
    String fraction = matcher.group("fraction");
    String exponent = matcher.group("exponent");
    boolean likeAmount = fraction != null || (mark != null && !mark.equals(" "));
    // (1), 12- and 555 123 456 are more often notes and codes than numbers.
    if (!likeAmount && (mark != null || whole.isEmpty() || !signed.equals(text))) {
      return null;
    }
    return matcher.group("sign")
        + (mark == null ? whole : whole.replace(mark, ""))
        + (fraction == null ? "" : "." + fraction)
        + (exponent == null ? "" : exponent);
  }

  /** Accountants write (1.50) and 1.50- for -1.50. */
  private static String withLeadingMinus(String text) {
    if (text.startsWith("(") && text.endsWith(")")) {
      return "-" + text.substring(1, text.length() - 1);
    }
    return text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text;
  }
}
