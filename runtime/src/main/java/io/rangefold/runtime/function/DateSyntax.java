package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.function.DateElement.Fixed;
import io.rangefold.runtime.function.DateElement.Name;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads the two notations for a {@link DateFormat}: C's {@code %Y-%m} and SQL's {@code YYYY-MM}.
 */
final class DateSyntax {
  private static final Pattern PERCENT_CODE = Pattern.compile("%(-?)(.?)|[^%]+", Pattern.DOTALL);
  private static final Pattern TEMPLATE_CODE =
      Pattern.compile(
          "\"([^\"]*)\"|(FM)?(YYYY|IYYY|YY|MONTH|MON|MM|MI|MS|DAY|DY|DDD|DD|D|HH24|HH12|HH|SS|US|AM|PM|IW|ID|Q|OF)|.",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private DateSyntax() {}

  static DateFormat percent(String format) {
    List<DateElement> elements =
        PERCENT_CODE
            .matcher(format)
            .results()
            .flatMap(code -> percentElements(code).stream())
            .toList();
    return new DateFormat(format, elements);
  }

  static DateFormat template(String format) {
    return new DateFormat(
        format, TEMPLATE_CODE.matcher(format).results().map(DateSyntax::templateElement).toList());
  }

  private static List<DateElement> percentElements(MatchResult code) {
    if (code.group(2) == null) {
      return List.of(new Fixed(code.group()));
    }
    return switch (code.group(2)) {
      case "%" -> List.of(new Fixed("%"));
      case "F", "x" -> percent("%Y-%m-%d").elements();
      case "T", "X" -> percent("%H:%M:%S").elements();
      case "c" -> percent("%F %T").elements();
      case "B" -> List.of(Name.of(DateField.MONTH, UnaryOperator.identity()));
      case "b", "h" -> List.of(Name.of(DateField.MONTH, Name::abbreviate));
      case "A" -> List.of(Name.of(DateField.WEEKDAY, UnaryOperator.identity()));
      case "a" -> List.of(Name.of(DateField.WEEKDAY, Name::abbreviate));
      case "p" -> List.of(Name.of(DateField.HALF, UnaryOperator.identity()));
      default -> List.of(new Digits(percentField(code.group(2)), code.group(1).isEmpty()));
    };
  }

  private static DateField percentField(String letter) {
    return switch (letter) {
      case "Y" -> DateField.YEAR;
      case "y" -> DateField.YEAR_OF_CENTURY;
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
      case "g" -> DateField.MILLISECOND;
      case "f" -> DateField.MICROSECOND;
      case "z" -> DateField.OFFSET;
      default ->
          throw new RangefoldException(
              ErrorCode.INVALID_ARGUMENT, "Unknown code %" + letter + " in a date format");
    };
  }

  private static DateElement templateElement(MatchResult match) {
    String code = match.group(3);
    if (code == null) {
      return new Fixed(match.group(1) != null ? match.group(1) : match.group());
    }
    boolean padded = match.group(2) == null;
    UnaryOperator<String> whole = name -> inCaseOf(code, padded ? "%-9s".formatted(name) : name);
    UnaryOperator<String> brief = name -> inCaseOf(code, Name.abbreviate(name));
    return switch (code.toUpperCase(Locale.ROOT)) {
      case "MONTH" -> Name.of(DateField.MONTH, whole);
      case "MON" -> Name.of(DateField.MONTH, brief);
      case "DAY" -> Name.of(DateField.WEEKDAY, whole);
      case "DY" -> Name.of(DateField.WEEKDAY, brief);
      case "AM", "PM" -> Name.of(DateField.HALF, brief);
      default -> new Digits(templateField(code.toUpperCase(Locale.ROOT)), padded);
    };
  }

  private static DateField templateField(String code) {
    return switch (code) {
      case "YYYY" -> DateField.YEAR;
      case "YY" -> DateField.YEAR_OF_CENTURY;
      case "IYYY" -> DateField.ISO_YEAR;
      case "Q" -> DateField.QUARTER;
      case "MM" -> DateField.MONTH;
      case "IW" -> DateField.ISO_WEEK;
      case "DD" -> DateField.DAY;
      case "DDD" -> DateField.DAY_OF_YEAR;
      case "D" -> DateField.WEEKDAY_FROM_ONE;
      case "ID" -> DateField.ISO_WEEKDAY;
      case "HH24" -> DateField.HOUR;
      case "HH", "HH12" -> DateField.HOUR_OF_HALF;
      case "MI" -> DateField.MINUTE;
      case "SS" -> DateField.SECOND;
      case "MS" -> DateField.MILLISECOND;
      case "US" -> DateField.MICROSECOND;
      default -> DateField.OFFSET;
    };
  }

  /** A name in capitals, in small letters or as it is, following a code such as MON, mon or Mon. */
  private static String inCaseOf(String code, String name) {
    if (Character.isLowerCase(code.charAt(0))) {
      return name.toLowerCase(Locale.ROOT);
    }
    return Character.isUpperCase(code.charAt(1)) ? name.toUpperCase(Locale.ROOT) : name;
  }
}
