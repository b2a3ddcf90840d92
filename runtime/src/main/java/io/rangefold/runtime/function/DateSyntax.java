package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.function.DateElement.Fixed;
import io.rangefold.runtime.function.DateElement.Name;
import io.rangefold.runtime.function.DateElement.ZonePart;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads C's notation for dates and times, such as {@code %Y-%m}. */
final class DateSyntax {
  private static final Pattern CODE = Pattern.compile("%(-?)(.?)|[^%]+", Pattern.DOTALL);

  private DateSyntax() {}

  static List<DateElement> parse(String format) {
    Templates.checkLength(format);
    return CODE.matcher(format).results().flatMap(code -> elements(code).stream()).toList();
  }

  private static List<DateElement> elements(MatchResult code) {
    if (code.group(2) == null) {
      return List.of(new Fixed(code.group()));
    }
    return switch (code.group(2)) {
      case "F", "x" -> parse("%Y-%m-%d");
      case "T", "X" -> parse("%H:%M:%S");
      case "c" -> parse("%F %T");
      default -> List.of(element(code.group(2), code.group(1).isEmpty()));
    };
  }

  private static DateElement element(String letter, boolean padded) {
    return switch (letter) {
      case "%" -> new Fixed("%");
      case "B" -> Name.of(DateField.MONTH, UnaryOperator.identity());
      case "b", "h" -> Name.of(DateField.MONTH, Name::abbreviate);
      case "A" -> Name.of(DateField.WEEKDAY, UnaryOperator.identity());
      case "a" -> Name.of(DateField.WEEKDAY, Name::abbreviate);
      case "p" -> Name.of(DateField.HALF, UnaryOperator.identity());
      case "z" -> new ZonePart(ZonePart.Kind.EXACT_OFFSET, true);
      case "y" -> new Digits(DateField.YEAR_OF_ERA, 2, padded, Suffix.NONE);
      case "g" -> new Digits(DateField.FRACTION, 3, padded, Suffix.NONE);
      case "f" -> new Digits(DateField.FRACTION, 6, padded, Suffix.NONE);
      default -> new Digits(field(letter), field(letter).digits, padded, Suffix.NONE);
    };
  }

  private static DateField field(String letter) {
    return switch (letter) {
      case "Y" -> DateField.YEAR;
      case "G" -> DateField.ISO_YEAR;
      case "m" -> DateField.MONTH;
      case "V" -> DateField.ISO_WEEK;
      case "U" -> DateField.SUNDAY_WEEK;
      case "W" -> DateField.MONDAY_WEEK;
      case "d" -> DateField.DAY;
      case "j" -> DateField.DAY_OF_YEAR;
      case "w" -> DateField.WEEKDAY;
      case "u" -> DateField.ISO_WEEKDAY;
      case "H" -> DateField.HOUR;
      case "I" -> DateField.HOUR_OF_HALF;
      case "M" -> DateField.MINUTE;
      case "S" -> DateField.SECOND;
      case "n" -> DateField.FRACTION;
      default ->
          throw new RangefoldException(
              ErrorCode.INVALID_ARGUMENT, "Unknown code %" + letter + " in a date format");
    };
  }
}
