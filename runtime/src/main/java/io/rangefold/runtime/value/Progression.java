package io.rangefold.runtime.value;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Counts and computes the terms of one series after another, for one thread. Terms are evenly
 * spaced, unless the step has months, or days in a time zone. Each term is then the one before plus
 * the step, as in PostgreSQL.
 */
public final class Progression {
  private final TypeKind kind;
  private final boolean inexact;
  private final boolean inclusive;
  private final Zone clock;
  private final Runnable checkCancelled;
  private long first;
  private long spacing;
  private @Nullable Interval calendarStep;

  /** The index of the next term, or the term itself if the step is the calendar's. */
  private long next;

  /**
   * Prepares for terms of a one-word type. The step of timestamps is an INTERVAL, that of dates a
   * number of days, and that of numbers has their type.
   *
   * @param inclusive whether the stop itself may be a term
   */
  public Progression(DataType type, boolean inclusive, ZoneId zone, Runnable checkCancelled) {
    this.kind = type.kind();
    this.inexact = kind.isFloating();
    this.inclusive = inclusive;
    this.clock = new Zone(kind.isZoned() ? zone : ZoneOffset.UTC);
    this.checkCancelled = checkCancelled;
  }

  /** The SQL function that gives such a series. */
  public static String name(boolean inclusive) {
    return inclusive ? "generate_series" : "range";
  }

  /**
   * Moves to the first term of a series whose arguments are given as words, and counts them all.
   */
  public long begin(long start, long stop, long stepHigh, long step) {
    first = start;
    spacing = step;
    calendarStep = null;
    next = 0;
    if (inexact) {
      return countDoubles(Double.longBitsToDouble(stop));
    } else if (kind.isDated() && (Infinity.is(kind, start) || Infinity.is(kind, stop))) {
      throw invalid("A series cannot start or stop at infinity");
    } else if (kind.isTimestamp()) {
      if (Interval.months(stepHigh) != 0 || (kind.isZoned() && Interval.days(stepHigh) != 0)) {
        next = start;
        calendarStep = Interval.ofWords(stepHigh, step);
        return countByCalendar(stop, calendarStep);
      }
      long micros = Timestamps.of(Interval.orderDays(stepHigh, step), Interval.orderMicros(step));
      spacing = kind.hasNanos() ? Nanos.of(micros, 0) : micros;
    }
    return countEven(stop);
  }

  /** The word of the difference between successive terms, or 0 if that varies. */
  public long spacing() {
    return calendarStep != null ? 0 : spacing;
  }

  /** The word of the next term, which must exist. */
  public long next() {
    if (calendarStep == null) {
      return term(first, spacing, next++);
    }
    long term = next;
    next = after(term, calendarStep);
    return term;
  }

  /** A term of any evenly spaced series of this type, counted from 0. Any thread may ask. */
  public long term(long start, long step, long index) {
    return inexact
        ? Double.doubleToLongBits(
            Double.longBitsToDouble(start) + (double) index * Double.longBitsToDouble(step))
        : start + index * step;
  }

  /** The distance between the ends may need all 64 bits, so it is unsigned. */
  private long countEven(long stop) {
    if (spacing == 1 && (first | stop) >= 0 && stop < Long.MAX_VALUE) {
      // The usual case needs no division, and no branch on whether the series is empty.
      long count = stop - first + (inclusive ? 1 : 0);
      return count & ~(count >> (Long.SIZE - 1));
    }
    checkStep(spacing != 0);
    if (first == stop || (first < stop) != (spacing > 0)) {
      return first == stop && inclusive ? 1 : 0;
    }
    long reach = (spacing > 0 ? stop - first : first - stop) - (inclusive ? 0 : 1);
    long steps = Long.divideUnsigned(reach, Math.abs(spacing));
    checkCount(steps >= 0 && steps < Long.MAX_VALUE);
    return steps + 1;
  }

  private long countDoubles(double stop) {
    double step = Double.longBitsToDouble(spacing);
    if (!Double.isFinite(doubleAt(0)) || !Double.isFinite(stop)) {
      throw invalid("The ends and the step of " + name(inclusive) + " must be finite");
    }
    checkStep(step != 0);
    double steps = Math.floor((stop - doubleAt(0)) / step);
    checkCount(steps < Long.MAX_VALUE);
    if (steps < 0) {
      return 0;
    }
    // The quotient was rounded, so the terms around it decide.
    long count = (long) steps;
    for (int i = 0; i < 2 && isWithin(doubleAt(count), stop, step > 0); i++) {
      count++;
    }
    return count;
  }

  private boolean isWithin(double term, double stop, boolean rising) {
    return term == stop ? inclusive : term < stop == rising;
  }

  private double doubleAt(long index) {
    return Double.longBitsToDouble(term(first, spacing, index));
  }

  private long countByCalendar(long stop, Interval step) {
    boolean rising = step.months() > 0 || step.days() > 0 || step.micros() > 0;
    if (rising && (step.months() < 0 || step.days() < 0 || step.micros() < 0)) {
      throw invalid("The step of " + name(inclusive) + " must not mix signs");
    }
    long count = 0;
    for (long term = first; term == stop ? inclusive : term < stop == rising; count++) {
      checkCancelled.run();
      long following = after(term, step);
      // Where a zone left out a whole day, a step back leads to the same instant.
      checkStep(following != term);
      term = following;
    }
    return count;
  }

  /** A term beyond the range of nanoseconds is past the stop, as infinity is. */
  private long after(long term, Interval step) {
    if (!kind.hasNanos()) {
      return Timestamps.add(term, step, clock);
    }
    long micros = Timestamps.add(Nanos.micros(term), step, clock);
    return Nanos.holds(micros, Nanos.rest(term))
        ? Nanos.of(micros, Nanos.rest(term))
        : Infinity.withSign(kind, micros);
  }

  private void checkStep(boolean moves) {
    if (!moves) {
      throw invalid("The step of " + name(inclusive) + " must not be zero");
    }
  }

  private static void checkCount(boolean fits) {
    if (!fits) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED, "A series cannot have over " + Long.MAX_VALUE + " rows");
    }
  }

  private static RangefoldException invalid(String reason) {
    return new RangefoldException(ErrorCode.INVALID_ARGUMENT, reason);
  }
}
