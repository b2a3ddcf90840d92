package io.rangefold.runtime.function;

import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.function.DateElement.ExactSpacing;
import io.rangefold.runtime.function.DateElement.Fixed;
import io.rangefold.runtime.function.DateElement.Name;
import io.rangefold.runtime.function.DateElement.ZonePart;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads PostgreSQL's notation for dates and times, such as {@code FMDDth Month YYYY}. */
final class DateTemplate {
  private static final String MODIFIERS = Templates.either("FM TM");
  private static final String PATTERNS =
      Templates.either(
          "A.D. A.M. AD AM B.C. BC CC DAY DDD DD DY D FF[1-9] FX HH24 HH12 HH IDDD ID IW IYYY IYY IY I"
              + " J MI MM MONTH MON MS OF P.M. PM Q RM SSSSS SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y");

  /** A modifier, a pattern and a suffix; or a modifier with no pattern, which is dropped. */
  private static final Pattern CODE =
      Pattern.compile(
          "(%s)?(Month|Mon|Day|Dy|%s)(TH|th|SP)?|%s".formatted(MODIFIERS, PATTERNS, MODIFIERS));

  private static final int LONGEST_NAME = 9;
  private static final int LONGEST_ROMAN_MONTH = 4;

  private DateTemplate() {}

  static List<DateElement> parse(String template) {
    return Templates.split(
        template,
        CODE,
        code -> code.group(2) == null ? List.of() : List.of(element(code)),
        Fixed::new);
  }

  private static DateElement element(MatchResult match) {
    String code = match.group(2);
    String upper = code.toUpperCase(Locale.ROOT);
    boolean padded = !"FM".equalsIgnoreCase(match.group(1));
    // TM asks for the names of the locale, which are English here, and never pads them.
    int nameWidth = match.group(1) == null ? LONGEST_NAME : 0;
    UnaryOperator<String> whole =
        name -> name.isEmpty() ? name : inCaseOf(code, pad(name, nameWidth));
    UnaryOperator<String> brief = name -> inCaseOf(code, Name.abbreviate(name));
    UnaryOperator<String> dotted =
        name -> inCaseOf(code, name.charAt(0) + "." + name.charAt(1) + ".");
    return switch (upper) {
      case "MONTH" -> Name.of(DateField.MONTH, whole);
      case "MON" -> Name.of(DateField.MONTH, brief);
      case "DAY" -> Name.of(DateField.WEEKDAY, whole);
      case "DY" -> Name.of(DateField.WEEKDAY, brief);
      case "AM", "PM" -> Name.of(DateField.HALF, brief);
      case "A.M.", "P.M." -> Name.of(DateField.HALF, dotted);
      case "AD", "BC" -> Name.of(DateField.ERA, brief);
      case "A.D.", "B.C." -> Name.of(DateField.ERA, dotted);
      case "RM" -> romanMonths(code, padded ? LONGEST_ROMAN_MONTH : 0);
      case "FX" -> new ExactSpacing();
      case "OF", "TZH", "TZM", "TZ" -> new ZonePart(zonePart(code), padded);
      default -> digits(upper, padded, Suffix.named(match.group(3)));
    };
  }

  private static Digits digits(String code, boolean padded, Suffix suffix) {
    return switch (code) {
      case "YYYY", "YYY", "YY", "Y" ->
          new Digits(DateField.YEAR_OF_ERA, code.length(), padded, suffix);
      case "IYYY", "IYY", "IY", "I" ->
          new Digits(DateField.ISO_YEAR_OF_ERA, code.length(), padded, suffix);
      case "MS" -> new Digits(DateField.FRACTION, 3, true, suffix);
      case "US" -> new Digits(DateField.FRACTION, 6, true, suffix);
      default ->
          code.startsWith("FF")
              ? new Digits(DateField.ROUNDED_FRACTION, code.charAt(2) - '0', true, suffix)
              : new Digits(field(code), field(code).digits, padded, suffix);
    };
  }

  private static DateField field(String code) {
    return switch (code) {
      case "Y,YYY" -> DateField.GROUPED_YEAR;
      case "CC" -> DateField.CENTURY;
      case "Q" -> DateField.QUARTER;
      case "MM" -> DateField.MONTH;
      case "IW" -> DateField.ISO_WEEK;
      case "WW" -> DateField.WEEK_OF_YEAR;
      case "W" -> DateField.WEEK_OF_MONTH;
      case "DD" -> DateField.DAY;
      case "DDD" -> DateField.DAY_OF_YEAR;
      case "IDDD" -> DateField.ISO_DAY_OF_YEAR;
      case "J" -> DateField.JULIAN_DAY;
      case "D" -> DateField.WEEKDAY_FROM_ONE;
      case "ID" -> DateField.ISO_WEEKDAY;
      case "HH24" -> DateField.HOUR;
      case "HH", "HH12" -> DateField.HOUR_OF_HALF;
      case "MI" -> DateField.MINUTE;
      case "SS" -> DateField.SECOND;
      default -> DateField.SECOND_OF_DAY;
    };
  }

  private static ZonePart.Kind zonePart(String code) {
    return switch (code) {
      case "OF", "of" -> ZonePart.Kind.OFFSET;
      case "TZH", "tzh" -> ZonePart.Kind.OFFSET_HOURS;
      case "TZM", "tzm" -> ZonePart.Kind.OFFSET_MINUTES;
      case "TZ" -> ZonePart.Kind.ABBREVIATION;
      default -> ZonePart.Kind.SMALL_ABBREVIATION;
    };
  }

  private static Name romanMonths(String code, int width) {
    return new Name(
        DateField.MONTH,
        IntStream.rangeClosed(0, 12)
            .mapToObj(
                month -> month == 0 ? "" : inCaseOf(code, pad(RomanNumerals.of(month), width)))
            .toList());
  }

  private static String pad(String name, int width) {
    return name + " ".repeat(Math.max(0, width - name.length()));
  }

  /** A name in capitals, in small letters or as it is, following a code such as MON, mon or Mon. */
  private static String inCaseOf(String code, String name) {
    if (Character.isLowerCase(code.charAt(0))) {
      return name.toLowerCase(Locale.ROOT);
    }
    return Character.isLowerCase(code.charAt(1)) ? name : name.toUpperCase(Locale.ROOT);
  }
}
