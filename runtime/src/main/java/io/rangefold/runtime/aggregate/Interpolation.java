package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Timestamps;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Values between two others. Numbers give a DOUBLE, dates a TIMESTAMP, and the rest their type. */
final class Interpolation {
  private Interpolation() {}

  /** Whether an interpolation can have this type. */
  static boolean yields(DataType type) {
    return switch (type.kind()) {
      case DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS, INTERVAL -> true;
      default -> false;
    };
  }

  /** Adds the value that lies a share of the way from one row's to another's, which is no less. */
  static void add(
      DataType type,
      Column lows,
      int lower,
      Column highs,
      int upper,
      double share,
      ColumnBuilder results) {
    long low = lows.words()[lower];
    long high = highs.words()[upper];
    switch (type.kind()) {
      case DATE ->
          results.addWord(betweenTimes(Timestamps.ofDate(low), Timestamps.ofDate(high), share));
      case TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          results.addWord(betweenTimes(low, high, share));
      case INTERVAL ->
          addInterval(
              Interval.ofWords(lows.highs()[lower], low),
              Interval.ofWords(highs.highs()[upper], high),
              share,
              results);
      case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DECIMAL -> {
        double from = AsDoubles.get(type, lows, lower);
        double to = AsDoubles.get(type, highs, upper);
        results.addWord(Double.doubleToRawLongBits(between(from, to, share)));
      }
      default -> throw new IllegalStateException("Cannot interpolate " + type);
    }
  }

  static double between(double from, double to, double share) {
    if (share == 0 || from == to) {
      return from;
    }
    double gap = to - from;
    return Double.isFinite(gap) ? from + gap * share : from * (1 - share) + to * share;
  }

  /** Any share of the way to or from infinity is infinite. */
  static long betweenTimes(long from, long to, double share) {
    if (share == 0 || from == to) {
      return from;
    } else if (Infinity.isTimestamp(from) && Infinity.isTimestamp(to)) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE, "There is no percentile between -infinity and infinity");
    } else if (Infinity.isTimestamp(from) || Infinity.isTimestamp(to)) {
      return Infinity.isTimestamp(from) ? from : to;
    }
    return between(from, to, share);
  }

  private static long between(long from, long to, double share) {
    if (Math.abs((double) to - (double) from) < 0x1p52) {
      return from + Math.round((double) (to - from) * share);
    }
    // A double has no room for the nanoseconds of some months.
    BigDecimal start = BigDecimal.valueOf(from);
    BigDecimal step = BigDecimal.valueOf(to).subtract(start).multiply(BigDecimal.valueOf(share));
    return start.add(step.setScale(0, RoundingMode.HALF_UP)).longValue();
  }

  /** What is left of a month passes on to the days, and of a day to the microseconds. */
  private static void addInterval(Interval from, Interval to, double share, ColumnBuilder results) {
    double months = ((double) to.months() - from.months()) * share;
    double days = ((double) to.days() - from.days()) * share + months % 1 * Interval.DAYS_PER_MONTH;
    long micros = Math.round(days % 1 * (double) Interval.MICROS_PER_DAY);
    results.addWide(
        Interval.highWord(from.months() + (int) (long) months, from.days() + (int) (long) days),
        between(from.micros(), to.micros(), share) + micros);
  }
}
