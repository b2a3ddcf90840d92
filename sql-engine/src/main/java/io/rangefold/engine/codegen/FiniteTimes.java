package io.rangefold.engine.codegen;

import io.rangefold.engine.codegen.Operation.Control;
import io.rangefold.engine.function.Routine;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.function.Arithmetic;
import io.rangefold.runtime.function.DateDifferences;
import io.rangefold.runtime.function.DateValues;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import java.util.List;
import java.util.stream.Stream;

/**
 * Removes the tests for infinity from terms, for inputs whose facts rule it out. A test costs
 * little by itself, but makes a result nullable, and the loop must then store a flag for each row.
 */
final class FiniteTimes {
  private static final Routine DAYS_BETWEEN = Routine.of(DateDifferences.class, "daysBetween");
  private static final List<Routine> IS_FINITE =
      Stream.of("isFiniteDate", "isFiniteTimestamp", "isFiniteInstant")
          .map(name -> Routine.of(DateValues.class, name))
          .toList();

  private FiniteTimes() {}

  /** The dates and timestamps whose tests {@link #assumed} removes. */
  static Stream<Term> tested(Term term) {
    Stream<Term> within = term.operands().stream().flatMap(FiniteTimes::tested);
    if (term.operation() == Control.FINITE || term.invokes(DAYS_BETWEEN)) {
      return Stream.concat(term.operands().stream(), within);
    }
    return isGuarded(term) ? Stream.concat(term.operand(0).operands().stream(), within) : within;
  }

  /** Whether a time is sure to be finite and, if a date, to have no difference that overflows. */
  static boolean isOrdinary(Term time, ColumnFacts facts) {
    return time.type().kind() == TypeKind.DATE
        ? Days.areModerate(facts.min(), facts.max())
        : facts.min() > -Infinity.TIMESTAMP && facts.max() < Infinity.TIMESTAMP;
  }

  /** The same term, where all that it tests {@linkplain #isOrdinary is ordinary}. */
  static Term assumed(Term term) {
    if (term.operation() == Control.FINITE) {
      return assumed(term.operand(0));
    } else if (isGuarded(term)) {
      return assumed(term.operand(1));
    } else if (term.operands().isEmpty()) {
      return term;
    }
    List<Term> operands = term.operands().stream().map(FiniteTimes::assumed).toList();
    return term.invokes(DAYS_BETWEEN)
        ? Terms.call(Routine.of(Arithmetic.class, "subtract"), term.type(), operands)
        : Term.of(term.operation(), term.type(), operands);
  }

  /** {@code CASE WHEN isfinite(x) THEN f(x) END}, whose call is NULL anyway where x is. */
  private static boolean isGuarded(Term term) {
    return term.operation() == Control.CASE
        && term.operands().size() == 3
        && term.operand(2).isNullLiteral()
        && IS_FINITE.stream().anyMatch(term.operand(0)::invokes)
        && term.operand(1).operation() instanceof Operation.Invoke
        && term.operand(1).operands().contains(term.operand(0).operand(0));
  }
}
