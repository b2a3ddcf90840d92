package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;

import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** Dates and times to and from text, in formats that the query gives. */
public final class DateTexts {
  private DateTexts() {}

  @Total(ifConstant = 1)
  @Scalar
  public static Text strftime(
      @Sql(TIMESTAMP) long time, Text format, Derived<DateFormat> parsed, Text out) {
    return parsed.from(format, DateSyntax::percent).write(time, 0, out);
  }

  @Total(ifConstant = 0)
  @Scalar("strftime")
  public static Text strftimeFormatFirst(
      Text format, @Sql(TIMESTAMP) long time, Derived<DateFormat> parsed, Text out) {
    return strftime(time, format, parsed, out);
  }

  @Scalar("strftime")
  public static Text strftimeInstant(
      @Sql(TIMESTAMPTZ) long instant,
      Text format,
      Derived<DateFormat> parsed,
      Zone zone,
      Text out) {
    return parsed
        .from(format, DateSyntax::percent)
        .write(zone.toLocal(instant), zone.offsetAt(instant), out);
  }

  @Scalar
  public static @Sql(TIMESTAMP) long strptime(Text text, Text format, Derived<DateFormat> parsed) {
    return parsed.from(format, DateSyntax::percent).read(text);
  }

  /** Whether {@link #strptime} succeeds. A fault in the format itself is still an error. */
  @Total(ifConstant = 1)
  @Scalar
  public static boolean strptimeMatches(Text text, Text format, Derived<DateFormat> parsed) {
    return parsed.from(format, DateSyntax::percent).canRead(text);
  }

  @Total
  @Scalar
  public static Text toChar(
      @Sql(TIMESTAMP) long time, Text format, Derived<DateFormat> parsed, Text out) {
    return parsed.from(format, DateSyntax::template).write(time, 0, out);
  }

  @Scalar("to_char")
  public static Text toCharInstant(
      @Sql(TIMESTAMPTZ) long instant,
      Text format,
      Derived<DateFormat> parsed,
      Zone zone,
      Text out) {
    return parsed
        .from(format, DateSyntax::template)
        .write(zone.toLocal(instant), zone.offsetAt(instant), out);
  }

  @Scalar
  public static @Sql(DATE) long toDate(Text text, Text format, Derived<DateFormat> parsed) {
    return Timestamps.day(parsed.from(format, DateSyntax::template).read(text));
  }

  @Scalar
  public static @Sql(TIMESTAMPTZ) long toTimestamp(
      Text text, Text format, Derived<DateFormat> parsed, Zone zone) {
    DateFormat reader = parsed.from(format, DateSyntax::template);
    long time = reader.read(text);
    return reader.hadOffset() ? time : zone.toInstant(time);
  }

  @Total
  @Scalar
  public static Text dayname(@Sql(TIMESTAMP) long time, Text out) {
    return name(DateField.WEEKDAY, time, out);
  }

  @Total
  @Scalar
  public static Text monthname(@Sql(TIMESTAMP) long time, Text out) {
    return name(DateField.MONTH, time, out);
  }

  private static Text name(DateField field, long time, Text out) {
    return out.append(field.names().get((int) field.of(Timestamps.day(time), 0)));
  }
}
