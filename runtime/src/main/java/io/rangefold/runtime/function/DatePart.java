package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.TimeUnit;
import java.util.Locale;

/** A field that EXTRACT reads. */
public enum DatePart {
  ERA,
  MILLENNIUM,
  CENTURY,
  DECADE,
  YEAR,
  QUARTER,
  MONTH,
  WEEK,
  DAY,
  DOW,
  ISODOW,
  DOY,
  ISOYEAR,
  YEARWEEK,
  HOUR,
  MINUTE,
  SECOND,
  MILLISECOND,
  MICROSECOND,
  NANOSECOND,
  EPOCH,
  JULIAN,
  TIMEZONE,
  TIMEZONE_HOUR,
  TIMEZONE_MINUTE;

  public static DatePart named(String name) {
    TimeUnit unit = TimeUnit.find(name);
    String spelling = unit != null ? unit.name() : name.toUpperCase(Locale.ROOT);
    try {
      return switch (spelling) {
        case "DAYOFWEEK", "WEEKDAY" -> DOW;
        case "DAYOFYEAR" -> DOY;
        case "DAYOFMONTH" -> DAY;
        case "WEEKOFYEAR" -> WEEK;
        case "JD" -> JULIAN;
        default -> valueOf(spelling);
      };
    } catch (IllegalArgumentException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "Unknown part of a date or time '" + name + "'", e);
    }
  }

  public boolean hasFraction() {
    return this == SECOND || this == MILLISECOND || isContinuous();
  }

  /** Whether the part measures all of a time, and so is infinite where that is. */
  public boolean isContinuous() {
    return this == EPOCH || this == JULIAN;
  }

  RangefoldException missingFrom(DataType type) {
    return new RangefoldException(ErrorCode.INVALID_ARGUMENT, type + " has no " + this + " part");
  }
}
