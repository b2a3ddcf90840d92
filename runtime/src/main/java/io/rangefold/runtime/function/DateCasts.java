package io.rangefold.runtime.function;

import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** Casts among dates and times, each of which passes through TIMESTAMP. */
public final class DateCasts {
  private DateCasts() {}

  public static long fromDate(long days) {
    return Timestamps.of(days, 0);
  }

  public static long fromInstant(long instant, Zone zone) {
    return zone.toLocal(instant);
  }

  @Total
  public static long toDate(long timestamp) {
    return Timestamps.day(timestamp);
  }

  @Total
  public static long toTime(long timestamp) {
    return Timestamps.timeOfDay(timestamp);
  }

  public static long toInstant(long timestamp, Zone zone) {
    return zone.toInstant(timestamp);
  }
}
