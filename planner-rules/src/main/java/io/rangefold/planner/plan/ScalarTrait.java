package io.rangefold.planner.plan;

import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * What a scalar function computes, where a rule can use that. Rules ask for these and never for
 * names, since an application may give any name to a function of its own.
 */
public enum ScalarTrait {
  ABSOLUTE_VALUE,
  /** {@code e} to the power of a DOUBLE. */
  EXPONENTIAL,
  /** {@code (base, exponent)}, both DOUBLE. */
  POWER,
  /** The greatest operand that is not NULL. */
  GREATEST,
  /** The least operand that is not NULL. */
  LEAST,
  /** {@code (unit, start, end)}: the number of the unit's boundaries between two times. */
  DATE_DIFFERENCE,
  /** {@code (unit, start, end)}: the whole units that fit between two times. */
  WHOLE_UNITS,
  /** {@code (part, interval)}: one of its fields, or a part of one, as an integer. */
  INTERVAL_PART,
  /** {@code (part, value)}: a part of a time or an interval, with its fraction. */
  DATE_PART,
  /** {@code (end, start)}: the nanoseconds between two timestamps, as a DOUBLE, over 10^9. */
  SECONDS_BETWEEN,
  /** Gives a timestamp nanoseconds, or else the nearest end of their range. */
  NEAREST_NANOS,
  /**
   * Raises the error that an {@link io.rangefold.planner.logical.Attempt} gave, unless it is NULL.
   */
  RAISE,
  /** The field of a STRUCT whose place from 0 is the second operand, a literal. */
  FIELD,
  /** Its operand's value, or TRUE where that raises a data error. */
  UNLESS_FAILS,
  /** Evaluates its last operand after the others, for each of which that one has stand-ins. */
  ONCE,
  /** The value of the operand of the nearest {@link #ONCE} whose place is its own first operand. */
  STAND_IN;

  /** An operator that states its trait. */
  public interface Carrier {
    @Nullable ScalarTrait trait();

    /** Whether the result is NULL if an operand is, and only then. */
    default boolean isStrict() {
      return false;
    }
  }

  /** Whether an expression is a call of a function with this trait. */
  public boolean holdsFor(RexNode expression) {
    return expression instanceof RexCall call && of(call.getOperator()) == this;
  }

  /** Whether an expression is a call that is NULL if and only if an operand is. */
  public static boolean isStrict(RexNode expression) {
    return Stream.of(ABSOLUTE_VALUE, EXPONENTIAL, POWER, INTERVAL_PART, DATE_PART, SECONDS_BETWEEN)
        .anyMatch(trait -> trait.holdsFor(expression));
  }

  private static @Nullable ScalarTrait of(SqlOperator function) {
    if (function instanceof Carrier carrier) {
      return carrier.trait();
    }
    // Calcite's other GREATEST and LEAST are NULL if any operand is.
    return switch (function.getKind()) {
      case GREATEST_PG -> GREATEST;
      case LEAST_PG -> LEAST;
      default -> function.equals(SqlStdOperatorTable.ABS) ? ABSOLUTE_VALUE : null;
    };
  }
}
