package io.rangefold.runtime.window;

import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;
import java.time.ZoneId;

/**
 * A sort key moved by the offset of a RANGE frame, to be compared with other keys. It has 128 bits,
 * so that it may lie beyond the ends of the key's type. An infinite date or timestamp does not
 * move, and no other reaches one. For one thread.
 */
final class RangeTarget {
  /** No word has this size. */
  private static final long NONE = -1;

  private final TypeKind kind;
  private final boolean wide;
  private final boolean floating;
  private final boolean inDays;
  private final int sign;
  private final Zone zone;

  /** The size of the keys that no target reaches, if there are such. */
  private long unreachable = NONE;

  private long high;
  private long low;

  /** Offsets are added if the sign is 1, and subtracted if it is -1. */
  RangeTarget(DataType type, int sign, ZoneId zone) {
    kind = type.kind();
    wide = type.isWide();
    floating = kind.isFloating();
    inDays = kind == TypeKind.DATE || kind == TypeKind.INTERVAL;
    this.sign = sign;
    this.zone = new Zone(zone);
  }

  /** Takes a key that is not NULL, and an interval or else an offset of the key's type. */
  void aim(Column keys, int row, Column offsets, int index) {
    long key = keys.words()[row];
    long keyHigh = keys.high(row);
    long offset = offsets.words()[index];
    long offsetHigh = offsets.high(index);
    if (offsets.isNull(index)) {
      throw FrameFinder.badOffset();
    }
    switch (kind) {
      case REAL, DOUBLE -> aimDouble(Double.longBitsToDouble(key), Double.longBitsToDouble(offset));
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS, INTERVAL -> {
        require(Interval.orderDays(offsetHigh, offset) >= 0);
        aimInTime(keyHigh, key, offsetHigh, offset);
      }
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> {
        require(offsetHigh >= 0);
        move(keyHigh, key, offsetHigh, offset);
      }
      default -> throw new IllegalStateException("No distance is defined for " + kind);
    }
  }

  long high() {
    return high;
  }

  long low() {
    return low;
  }

  /** The sign of a key, which is not NULL, less the target. */
  int compare(Column keys, int row) {
    long word = keys.words()[row];
    if (Math.abs(word) == unreachable) {
      return Long.signum(word);
    } else if (!wide && !inDays) {
      long key = floating ? DoubleOrder.key(word) : word;
      return Int128.compare(key >> 63, key, high, low);
    } else if (kind == TypeKind.DATE) {
      return Int128.compare(word, 0, high, low);
    }
    long keyHigh = keys.highs()[row];
    return inDays
        ? Int128.compare(Interval.orderDays(keyHigh, word), Interval.orderMicros(word), high, low)
        : Int128.compare(keyHigh, word, high, low);
  }

  private void aimDouble(double key, double offset) {
    require(offset >= 0);
    double target = key + sign * offset;
    if (Double.isNaN(target) && !Double.isNaN(key)) {
      // An infinite offset from the opposite infinity reaches everything.
      target = sign * offset;
    }
    low = DoubleOrder.key(Double.doubleToRawLongBits(target));
    high = low >> 63;
  }

  private void aimInTime(long keyHigh, long key, long offsetHigh, long micros) {
    int months = Interval.months(offsetHigh);
    long days = Interval.days(offsetHigh);
    boolean infinite = Infinity.is(kind, key);
    unreachable = kind.isDated() && !infinite ? Infinity.of(kind) : NONE;
    if (infinite) {
      high = inDays ? key : keyHigh;
      low = inDays ? 0 : key;
    } else if (kind == TypeKind.INTERVAL) {
      long wholeDays = sign * Interval.orderDays(offsetHigh, 0);
      aimInDays(Interval.orderDays(keyHigh, key) + wholeDays, Interval.orderMicros(key), micros);
    } else if (kind == TypeKind.TIME || (offsetHigh == 0 && kind != TypeKind.DATE)) {
      moveByMicros(keyHigh, key, micros);
    } else {
      try {
        aimOnCalendar(key, sign * months, sign * days, micros);
      } catch (RangefoldException beyondTheCalendar) {
        saturate();
      }
    }
  }

  private void aimOnCalendar(long key, int months, long days, long micros) {
    if (kind == TypeKind.DATE) {
      aimInDays((months == 0 ? key : Days.plusMonths(key, months)) + days, 0, micros);
      return;
    }
    long start = kind.hasNanos() ? Nanos.micros(key) : key;
    long local =
        Timestamps.add(kind.isZoned() ? zone.toLocal(start) : start, months, (int) days, 0);
    long moved = kind.isZoned() ? zone.toInstant(local) : local;
    if (kind.hasNanos()) {
      Int128 nanos = Nanos.wide(moved, Nanos.rest(key));
      moveByMicros(nanos.high(), nanos.low(), micros);
    } else {
      moveByMicros(moved >> 63, moved, micros);
    }
  }

  private void moveByMicros(long keyHigh, long key, long micros) {
    long unit = kind.hasNanos() ? Nanos.PER_MICRO : 1;
    move(keyHigh, key, Math.multiplyHigh(micros, unit), micros * unit);
  }

  /** The high word counts days, and the low word the microseconds of the last. */
  private void aimInDays(long day, long timeOfDay, long micros) {
    long rest = timeOfDay + sign * Math.floorMod(micros, MICROS_PER_DAY);
    high = day + sign * Math.floorDiv(micros, MICROS_PER_DAY) + Math.floorDiv(rest, MICROS_PER_DAY);
    low = Math.floorMod(rest, MICROS_PER_DAY);
  }

  private void move(long keyHigh, long key, long offsetHigh, long offset) {
    low = key + sign * offset;
    high =
        keyHigh
            + sign
                * (offsetHigh
                    + (sign > 0 ? Int128.carry(key, offset) : Int128.borrow(key, offset)));
    if (wide && (sign > 0 ? high < keyHigh : high > keyHigh)) {
      saturate();
    }
  }

  private void saturate() {
    high = sign > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw FrameFinder.badOffset();
    }
  }
}
