package io.rangefold.jdbc;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MILLI;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.engine.client.ResultColumn;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Values;
import io.rangefold.runtime.value.Zone;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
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
  private static final long FIRST_AGREED_TIME =
      Timestamps.of(LocalDate.of(1901, 1, 1).toEpochDay(), 0);

  private static final int NANOS_PER_MICRO = 1_000;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private final TimeZone zone;
  private final Zone offsets;

  /** Uses the calendar's zone or, without one, the JVM's. */
  LegacyTimes(@Nullable Calendar calendar) {
    zone = calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
    offsets = new Zone(zone.toZoneId());
  }

  /** As {@link ResultColumn#as}, which does not know the classes of {@code java.sql}. */
  <T> @Nullable T read(ResultColumn column, int row, Class<T> type) {
    if (column.isNull(row)) {
      return null;
    } else if (type == Timestamp.class || type == java.util.Date.class) {
      return type.cast(timestamp(column, row));
    } else if (type == Date.class) {
      return type.cast(new Date(millis(Timestamps.of(column.asWord(row, DataType.DATE), 0))));
    } else if (type == Time.class) {
      return type.cast(new Time(millis(column.asWord(row, DataType.TIME))));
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

  private Timestamp timestamp(ResultColumn column, int row) {
    if (column.type().kind() == TypeKind.TIMESTAMPTZ) {
      return Timestamp.from(Timestamps.toInstant(column.asWord(row, DataType.TIMESTAMPTZ)));
    }
    long clock = column.asWord(row, DataType.TIMESTAMP);
    Timestamp timestamp = new Timestamp(millis(clock));
    timestamp.setNanos((int) Math.floorMod(clock, MICROS_PER_SECOND) * NANOS_PER_MICRO);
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

  /** The instant at which the zone's clocks show a TIMESTAMP's word. */
  private long millis(long clock) {
    return clock >= FIRST_AGREED_TIME
        ? Math.floorDiv(offsets.toInstant(clock), MICROS_PER_MILLI)
        : earlyMillis((LocalDateTime) Values.box(DataType.TIMESTAMP, 0, clock));
  }

  private long earlyMillis(LocalDateTime clock) {
    // A lenient calendar counts the year 0 and earlier back into the previous era.
    Calendar calendar = new GregorianCalendar(zone);
    calendar.clear();
    calendar.set(
        clock.getYear(),
        clock.getMonthValue() - 1,
        clock.getDayOfMonth(),
        clock.getHour(),
        clock.getMinute(),
        clock.getSecond());
    return calendar.getTimeInMillis() + clock.get(ChronoField.MILLI_OF_SECOND);
  }
}
