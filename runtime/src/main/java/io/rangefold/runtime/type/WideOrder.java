package io.rangefold.runtime.type;

/** The order of two-word values: long decimals, UUIDs and intervals. */
public final class WideOrder {
  private WideOrder() {}

  public static int compare(TypeKind kind, long high, long low, long otherHigh, long otherLow) {
    if (kind == TypeKind.INTERVAL) {
      int days =
          Long.compare(Interval.orderDays(high, low), Interval.orderDays(otherHigh, otherLow));
      return days != 0
          ? days
          : Long.compare(Interval.orderMicros(low), Interval.orderMicros(otherLow));
    }
    return high != otherHigh ? Long.compare(high, otherHigh) : Long.compareUnsigned(low, otherLow);
  }
}
