package io.rangefold.planner.join;

import io.rangefold.planner.plan.Expressions;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * An order by the difference between a key of the right row and a pivot of the left, which have one
 * type of at most 64 bits. These are all differences:
 *
 * <pre>
 * a.ts - b.ts      ABS(b.x - a.x - 5)      ABS(EXTRACT(EPOCH FROM a.ts - b.ts)) / 60
 * </pre>
 *
 * @param divisors what a floating-point difference is then divided by, all positive
 * @param descending whether greater values of {@code key - pivot}, or of its absolute value, come
 *     first
 */
public record Difference(
    RexNode key,
    RexNode pivot,
    Arithmetic arithmetic,
    List<Double> divisors,
    boolean absolute,
    boolean descending) {
  /** What the operands count, and how their difference is rounded. */
  public enum Arithmetic {
    EXACT,
    DOUBLE,
    REAL,
    /** An interval between nanoseconds, which is rounded away from zero. */
    MICROS_OF_NANOS,
    /** The epoch of an interval between microseconds. */
    SECONDS_OF_MICROS,
    SECONDS_OF_NANOS
  }

  Difference reversed() {
    return new Difference(key, pivot, arithmetic, divisors, absolute, !descending);
  }

  /** Takes the absolute value of one that is not absolute yet, and so forgets its sign. */
  Difference abs() {
    return new Difference(key, pivot, arithmetic, divisors, true, false);
  }

  Difference dividedBy(double divisor) {
    List<Double> all = Expressions.concat(divisors, List.of(divisor));
    return new Difference(key, pivot, arithmetic, all, absolute, descending);
  }
}
