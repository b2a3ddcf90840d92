package io.rangefold.engine.file.csv;

import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of dates and times, under each of the two readings of 03/04/2026. */
enum DateOrder {
  DAY_FIRST("(?<day>\\d\\d?)(?<mark>[-/])(?<month>\\d\\d?)\\k<mark>(?<year>\\d{4})"),
  MONTH_FIRST("(?<month>\\d\\d?)(?<mark>[-/])(?<day>\\d\\d?)\\k<mark>(?<year>\\d{4})");

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it immutable.
  private final List<Pattern> dates;

  DateOrder(String numeric) {
    dates =
        List.of(
            Patterns.withTime(numeric),
            Patterns.withTime(
                "(?<year>\\d{4})(?<mark>[-/])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)"),
            Patterns.withTime("(?<year>\\d{4})\\.(?<month>\\d\\d)\\.(?<day>\\d\\d)"),
            Patterns.withTime("(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\.(?<year>\\d{4})"),
            Patterns.withTime("(?<day>\\d\\d?)[- /](?<month>[a-z]{3,9})\\.?,?[- /](?<year>\\d{4})"),
            Patterns.withTime("(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})"));
  }

  private static final class Patterns {
    static final String CLOCK =
        "(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)\\h?(?<half>[ap]m)?";
    static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);

    static Pattern withTime(String date) {
      return Pattern.compile(
          date + "(?:(?:T|,? +)" + CLOCK + " ?(?<zone>z|utc|gmt|[-+]\\d\\d(?::?\\d\\d){0,2})?)?",
          Pattern.CASE_INSENSITIVE);
    }
  }

  /** The date, time or both as ISO 8601 spells them, or null if the text has no known shape. */
  @Nullable String toIso(String text) {
    for (Pattern pattern : dates) {
      Matcher date = pattern.matcher(text);
      if (date.matches()) {
        String day =
            date.group("year")
                + "-"
                + twoDigits(month(date.group("month")))
                + "-"
                + twoDigits(Integer.parseInt(date.group("day")));
        return date.group("hour") == null
            ? day
            : day + " " + clock(date) + zone(date.group("zone"));
      }
    }
    Matcher time = Patterns.TIME.matcher(text);
    return time.matches() ? clock(time) : null;
  }

  /** A number, or an English name or its beginning; 0 for any other word. */
  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static String clock(Matcher time) {
    int hour = Integer.parseInt(time.group("hour"));
    String half = time.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
    }
    return twoDigits(hour) + time.group("rest").replace(',', '.');
  }

  private static String zone(@Nullable String zone) {
    return zone == null ? "" : Character.isLetter(zone.charAt(0)) ? "Z" : zone;
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "0" : "") + number;
  }
}
