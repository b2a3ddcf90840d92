package io.rangefold.jdbc;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MILLI;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.engine.client.ResultColumn;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Values;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between SQL's dates and times and those of {@code java.sql}. Each of the latter is the
 * instant at which clocks in a given zone show that date or time. The connection's time zone is not
 * used.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's classes extend it.
final class LegacyTimes {
  /** The milliseconds by which PostgreSQL's driver stands for the infinities. */
  private static final long INFINITY = 9_223_372_036_825_200_000L;

  private static final long MINUS_INFINITY = -9_223_372_036_832_400_000L;

  /** Before this, the old classes follow the Julian calendar. */
  private static final long FIRST_GREGORIAN_TIME = Timestamps.of(Days.of(1583, 1, 1), 0);

  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int NANOS_PER_MILLI = 1_000_000;

  /** Only its offsets are used: the ID of a custom zone says nothing of its rules. */
  private final TimeZone zone;

  /** A recent time on the clock, and the offsets two days before and after it. */
  private long nearby = Long.MAX_VALUE / 2;

  private int earlierOffset;
  private int laterOffset;

  /** Uses the calendar's zone or, without one, the JVM's. */
  LegacyTimes(@Nullable Calendar calendar) {
    zone = calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
  }

  /**
   * As {@link ResultColumn#as}, for a value other than NULL, with the classes of {@code java.sql}.
   */
  <T> @Nullable T read(ResultColumn column, int row, Class<T> type) {
    if (type == Timestamp.class || type == java.util.Date.class) {
      return type.cast(timestamp(column, row));
    } else if (type == Date.class) {
      return type.cast(date(column, row));
    } else if (type == Time.class) {
      return type.cast(new Time(millis(timeOfDay(column, row))));
    } else if (type == Calendar.class) {
      Calendar calendar = new GregorianCalendar(zone);
      calendar.setTime(timestamp(column, row));
      return type.cast(calendar);
    }
    return column.as(row, type);
  }

  /** A value of {@code java.time} for a parameter of the given kind, or any other as it is. */
  Object toSql(Object value, TypeKind kind) {
    if (value instanceof Time time) {
      return clock(time).toLocalTime();
    } else if (value instanceof Date date) {
      return toSqlDate(date, kind);
    } else if (value instanceof java.util.Date time) {
      return kind.isZoned() ? instant(time) : clock(time);
    } else if (value instanceof Calendar calendar) {
      return new LegacyTimes(calendar).toSql(calendar.getTime(), kind);
    }
    return value;
  }

  /** The value's day, which for an instant begins at this zone's midnight. */
  Object toSqlDate(java.util.Date value, TypeKind kind) {
    LocalDate day = clock(value).toLocalDate();
    return kind.isZoned() ? instant(startOf(Values.word(DataType.DATE, day))) : day;
  }

  private Timestamp timestamp(ResultColumn column, int row) {
    boolean instant = column.isInstant(row);
    DataType clock = column.type().kind() == TypeKind.TIME ? DataType.TIME : DataType.TIMESTAMP;
    long micros = column.asWord(row, instant ? DataType.TIMESTAMPTZ : clock);
    if (Infinity.isTimestamp(micros)) {
      return new Timestamp(millis(micros));
    }
    Timestamp timestamp =
        new Timestamp(instant ? Math.floorDiv(micros, MICROS_PER_MILLI) : millis(micros));
    timestamp.setNanos(
        (int) Math.floorMod(micros, MICROS_PER_SECOND) * Nanos.PER_MICRO + column.extraNanos(row));
    return timestamp;
  }

  private Date date(ResultColumn column, int row) {
    return startOf(
        column.isInstant(row)
            ? Values.word(DataType.DATE, clock(timestamp(column, row)).toLocalDate())
            : column.asWord(row, DataType.DATE));
  }

  private long timeOfDay(ResultColumn column, int row) {
    Timestamp instant = column.isInstant(row) ? timestamp(column, row) : null;
    return instant == null || isInfinite(instant)
        ? column.asWord(row, DataType.TIME)
        : Values.word(DataType.TIME, clock(instant).toLocalTime());
  }

  private Date startOf(long day) {
    return new Date(millis(Timestamps.ofDate(day)));
  }

  private static Instant instant(java.util.Date value) {
    if (isInfinite(value)) {
      return value.getTime() > 0 ? Instant.MAX : Instant.MIN;
    }
    return value instanceof Timestamp ? value.toInstant() : Instant.ofEpochMilli(value.getTime());
  }

  private static boolean isInfinite(java.util.Date value) {
    return value.getTime() >= INFINITY || value.getTime() <= MINUS_INFINITY;
  }

  /** What the zone's clocks show at the value's instant. */
  private LocalDateTime clock(java.util.Date value) {
    if (isInfinite(value)) {
      return value.getTime() > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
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

  /**
   * The instant at which the zone's clocks show a TIMESTAMP's word. A time that they skip takes the
   * offset before the change, and a repeated one that after.
   */
  private long millis(long clock) {
    if (Infinity.isTimestamp(clock)) {
      return clock > 0 ? INFINITY : MINUS_INFINITY;
    } else if (clock < FIRST_GREGORIAN_TIME) {
      return earlyMillis((LocalDateTime) Values.box(DataType.TIMESTAMP, 0, clock));
    }
    long local = Math.floorDiv(clock, MICROS_PER_MILLI);
    if (Math.abs(local - nearby) > MILLIS_PER_DAY) {
      nearby = local;
      earlierOffset = zone.getOffset(local - 2 * MILLIS_PER_DAY);
      laterOffset = zone.getOffset(local + 2 * MILLIS_PER_DAY);
    }
    boolean later =
        earlierOffset == laterOffset || zone.getOffset(local - laterOffset) == laterOffset;
    return local - (later ? laterOffset : earlierOffset);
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
