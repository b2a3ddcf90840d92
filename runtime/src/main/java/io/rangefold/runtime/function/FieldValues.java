package io.rangefold.runtime.function;

import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Timestamps;

/** The fields that have been read from one text. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box a number for each field of each row.
final class FieldValues {
  private final long[] values = new long[DateField.values().length];
  private long present;

  void clear() {
    present = 0;
  }

  boolean has(DateField field) {
    return (present >> field.ordinal() & 1) != 0;
  }

  long get(DateField field, long otherwise) {
    return has(field) ? values[field.ordinal()] : otherwise;
  }

  /** Returns false if the field already has another value. */
  boolean set(DateField field, long value) {
    boolean agrees = get(field, value) == value;
    values[field.ordinal()] = value;
    present |= 1L << field.ordinal();
    return agrees;
  }

  /** From 1 for Monday, by whichever code gave the weekday; 0 if none did. */
  long weekday() {
    long fromSunday = get(DateField.WEEKDAY, get(DateField.WEEKDAY_FROM_ONE, 0) - 1);
    long weekday = get(DateField.ISO_WEEKDAY, fromSunday == 0 ? 7 : Math.max(0, fromSunday));
    if (weekday < 0 || weekday > 7) {
      throw Timestamps.outOfRange();
    }
    return weekday;
  }

  /** The Monday that begins an ISO year, given the first of January. */
  static long firstIsoDay(long newYear) {
    return Days.thursday(newYear + 3) - 3;
  }
}
