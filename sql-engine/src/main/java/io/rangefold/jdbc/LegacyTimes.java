package io.rangefold.jdbc;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.client.ResultColumn;
import io.rangefold.runtime.type.TypeKind;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneRules;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between wall-clock values and {@code java.sql}'s, which are the instants at which the
 * clocks of some zone show them.
 */
final class LegacyTimes {
  /** Before this, the old classes and {@code java.time} disagree on calendars and zones. */
  private static final int FIRST_AGREED_YEAR = 1901;

  private static final int NANOS_PER_MILLI = 1_000_000;

  private final TimeZone zone;
  private final ZoneRules rules;

  /** Uses the calendar's zone or, without one, the JVM's. */
  LegacyTimes(@Nullable Calendar calendar) {
    zone = calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
    rules = zone.toZoneId().getRules();
  }

  /** As {@link ResultColumn#as}, which does not know the classes of {@code java.sql}. */
  <T> @Nullable T read(ResultColumn column, int row, Class<T> type) {
    if (column.isNull(row)) {
      return null;
    } else if (type == Timestamp.class || type == java.util.Date.class) {
      return type.cast(
          column.type().kind() == TypeKind.TIMESTAMPTZ
              ? Timestamp.from(value(column, row, Instant.class))
              : timestamp(value(column, row, LocalDateTime.class)));
    } else if (type == Date.class) {
      return type.cast(new Date(millis(value(column, row, LocalDate.class).atStartOfDay())));
    } else if (type == Time.class) {
      LocalDateTime clock = LocalDate.EPOCH.atTime(value(column, row, LocalTime.class));
      return type.cast(new Time(millis(clock) + clock.get(ChronoField.MILLI_OF_SECOND)));
    }
    return column.as(row, type);
  }

  /** The boxed form of a value for a parameter of the given kind. */
  @SuppressWarnings("JavaUtilDate") // JDBC's classes extend it.
  Object toSql(java.util.Date value, TypeKind kind) {
    if (value instanceof Date) {
      return clock(value).toLocalDate();
    } else if (value instanceof Time) {
      return clock(value).toLocalTime();
    }
    return kind == TypeKind.TIMESTAMPTZ ? value.toInstant() : clock(value);
  }

  private static <T> T value(ResultColumn column, int row, Class<T> type) {
    return requireNonNull(column.as(row, type));
  }

  private Timestamp timestamp(LocalDateTime clock) {
    Timestamp timestamp = new Timestamp(millis(clock));
    timestamp.setNanos(clock.get(ChronoField.NANO_OF_SECOND));
    return timestamp;
  }

  /** What the zone's clocks show at the value's instant. */
  private LocalDateTime clock(java.util.Date value) {
    Calendar calendar = new GregorianCalendar(zone);
    calendar.setTime(value);
    int year = calendar.get(Calendar.YEAR);
    return LocalDateTime.of(
            calendar.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            calendar.get(Calendar.MONTH) + 1,
            1,
            calendar.get(Calendar.HOUR_OF_DAY),
            calendar.get(Calendar.MINUTE),
            calendar.get(Calendar.SECOND),
            value instanceof Timestamp timestamp
                ? timestamp.getNanos()
                : calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI)
        // The Julian calendar has leap days that LocalDate lacks.
        .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1);
  }

  /** The instant of the clock's whole seconds. */
  private long millis(LocalDateTime clock) {
    int year = clock.getYear();
    if (year >= FIRST_AGREED_YEAR) {
      return clock.toEpochSecond(rules.getOffset(clock)) * 1000;
    }
    // A lenient calendar counts the year 0 and earlier back into the previous era.
    Calendar calendar = new GregorianCalendar(zone);
    calendar.clear();
    calendar.set(
        year,
        clock.getMonthValue() - 1,
        clock.getDayOfMonth(),
        clock.getHour(),
        clock.getMinute(),
        clock.getSecond());
    return calendar.getTimeInMillis();
  }
}
