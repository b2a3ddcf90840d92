package io.rangefold.runtime.function;

import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** Casts among dates and times, each of which passes through TIMESTAMP. */
public final class DateCasts {
  private DateCasts() {}

  public static long fromDate(long days) {
    return Timestamps.ofDate(days);
  }

  public static long fromInstant(long instant, Zone zone) {
    return zone.toLocal(instant);
  }

  @Total
  public static long toDate(long timestamp) {
    return Timestamps.toDate(timestamp);
  }

  @Total
  public static long toTime(long timestamp) {
    return Timestamps.timeOfDay(timestamp);
  }

  public static long toInstant(long timestamp, Zone zone) {
    return zone.toInstant(timestamp);
  }

  @Total
  public static long toMicros(long nanos) {
    return Nanos.micros(nanos);
  }

  public static long toNanos(long micros) {
    return Nanos.of(micros, 0);
  }

  public static long nanosToLocal(long instant, Zone zone) {
    return Nanos.of(zone.toLocal(Nanos.micros(instant)), Nanos.rest(instant));
  }

  public static long nanosToInstant(long local, Zone zone) {
    return Nanos.of(zone.toInstant(Nanos.micros(local)), Nanos.rest(local));
  }
}
