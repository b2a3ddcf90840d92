package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIME;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ_NS;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP_NS;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** Dates, times and intervals to and from text, in formats that the query gives. */
public final class DateTexts {
  private DateTexts() {}

  @Total(ifConstant = 1)
  @Scalar
  public static Text strftime(
      @Sql(TIMESTAMP) long time,
      Text format,
      @Nanoseconds int nanos,
      Derived<DateWriter> parsed,
      Text out) {
    return parsed.from(format, DateWriter::ofPercent).write(time, nanos, out);
  }

  @Scalar("strftime")
  public static Text strftimeInstant(
      @Sql(TIMESTAMPTZ) long instant,
      Text format,
      @Nanoseconds int nanos,
      Derived<DateWriter> parsed,
      Zone zone,
      Query query,
      Text out) {
    return parsed.from(format, DateWriter::ofPercent).write(instant, nanos, zone, query, out);
  }

  @Total
  @Scalar(nullIfInfinite = true)
  public static Text toChar(
      @Sql(TIMESTAMP) long time,
      Text format,
      @Nanoseconds int nanos,
      Derived<DateWriter> parsed,
      Text out) {
    return parsed.from(format, DateWriter::ofTemplate).write(time, nanos, out);
  }

  @Scalar(value = "to_char", nullIfInfinite = true)
  public static Text toCharInstant(
      @Sql(TIMESTAMPTZ) long instant,
      Text format,
      @Nanoseconds int nanos,
      Derived<DateWriter> parsed,
      Zone zone,
      Query query,
      Text out) {
    return parsed.from(format, DateWriter::ofTemplate).write(instant, nanos, zone, query, out);
  }

  @Scalar("to_char")
  public static Text toCharInterval(
      Interval interval, Text format, Derived<DateWriter> parsed, Text out) {
    return parsed.from(format, DateWriter::ofTemplate).write(interval, out);
  }

  @Scalar("to_char")
  public static Text toCharTime(
      @Sql(TIME) long time, Text format, Derived<DateWriter> parsed, Text out) {
    return toCharInterval(new Interval(0, 0, time), format, parsed, out);
  }

  @Scalar
  public static @Sql(TIMESTAMP) long strptime(Text text, Text format, Derived<DateFormat> parsed) {
    DateFormat reader = parsed.from(format, DateFormat::ofPercent);
    return withoutNanos(reader.read(text), reader.nanos());
  }

  @Scalar
  public static @Sql(TIMESTAMP_NS) long strptimeNs(
      Text text, Text format, Derived<DateFormat> parsed) {
    DateFormat reader = parsed.from(format, DateFormat::ofPercent);
    return Nanos.of(reader.read(text), reader.nanos());
  }

  /** Whether {@link #strptime} succeeds. A fault in the format itself is still an error. */
  @Total(ifConstant = 1)
  @Scalar(internal = true)
  public static boolean strptimeMatches(Text text, Text format, Derived<DateFormat> parsed) {
    return parsed.from(format, DateFormat::ofPercent).canRead(text);
  }

  @Scalar
  public static @Sql(DATE) long toDate(Text text, Text format, Derived<TemplateReader> parsed) {
    TemplateFields fields = parsed.from(format, TemplateReader::new).read(text);
    // The time is of no use here, but it must exist.
    fields.time();
    return fields.day();
  }

  @Scalar
  public static @Sql(TIMESTAMPTZ) long toTimestamp(
      Text text, Text format, Derived<TemplateReader> parsed, Zone zone) {
    TemplateFields fields = parsed.from(format, TemplateReader::new).read(text);
    return withoutNanos(fields.instant(zone), fields.nanos());
  }

  @Scalar
  public static @Sql(TIMESTAMPTZ_NS) long toTimestampNs(
      Text text, Text format, Derived<TemplateReader> parsed, Zone zone) {
    TemplateFields fields = parsed.from(format, TemplateReader::new).read(text);
    return Nanos.of(fields.instant(zone), fields.nanos());
  }

  private static long withoutNanos(long micros, int nanos) {
    if (nanos != 0) {
      throw new RangefoldException(
          ErrorCode.INVALID_DATETIME,
          "Nanoseconds can be read only by a constant format, or by strptime_ns or to_timestamp_ns");
    }
    return micros;
  }

  @Total
  @Scalar(nullIfInfinite = true)
  public static Text dayname(@Sql(TIMESTAMP) long time, Text out) {
    return name(DateField.WEEKDAY, time, out);
  }

  @Total
  @Scalar(nullIfInfinite = true)
  public static Text monthname(@Sql(TIMESTAMP) long time, Text out) {
    return name(DateField.MONTH, time, out);
  }

  private static Text name(DateField field, long time, Text out) {
    return out.append(field.names().get((int) field.ofDay(Timestamps.day(time))));
  }
}
