package io.rangefold.runtime.value;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MILLI;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A unit of time, which but for NANOSECOND is a whole number of months, days or microseconds. */
public enum TimeUnit {
  MILLENNIUM(12_000, 0, 0, "millennia millenium mil mils"),
  CENTURY(1_200, 0, 0, "centuries c cent"),
  DECADE(120, 0, 0, "dec decs"),
  YEAR(12, 0, 0, "y yr yrs"),
  QUARTER(3, 0, 0, "qtr"),
  MONTH(1, 0, 0, "mon mons"),
  WEEK(0, 7, 0, "w"),
  DAY(0, 1, 0, "d"),
  HOUR(0, 0, MICROS_PER_HOUR, "h hr hrs"),
  MINUTE(0, 0, MICROS_PER_MINUTE, "m min mins"),
  SECOND(0, 0, MICROS_PER_SECOND, "s sec secs"),
  MILLISECOND(0, 0, MICROS_PER_MILLI, "ms msec msecs msecond mseconds"),
  MICROSECOND(0, 0, 1, "us usec usecs usecond useconds"),
  NANOSECOND(0, 0, 0, "ns nsec nsecs");

  private static final Map<String, TimeUnit> BY_NAME = new HashMap<>();

  static {
    for (TimeUnit unit : values()) {
      String name = unit.name().toLowerCase(Locale.ROOT);
      for (String spelling : (name + " " + name + "s " + unit.otherNames).split(" ", -1)) {
        BY_NAME.put(spelling, unit);
      }
    }
  }

  private final int months;
  private final int days;
  private final long micros;
  private final String otherNames;

  TimeUnit(int months, int days, long micros, String otherNames) {
    this.months = months;
    this.days = days;
    this.micros = micros;
    this.otherNames = otherNames;
  }

  public static @Nullable TimeUnit find(String name) {
    return BY_NAME.get(name.toLowerCase(Locale.ROOT));
  }

  public static TimeUnit named(String name) {
    TimeUnit unit = find(name);
    if (unit == null) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "Unknown unit of time '" + name + "'");
    }
    return unit;
  }

  /** Whether the unit is as long wherever the clocks change. */
  public boolean isElapsed() {
    return months == 0 && days == 0;
  }

  public int months() {
    return months;
  }

  public int days() {
    return days;
  }

  public long micros() {
    return micros;
  }
}
