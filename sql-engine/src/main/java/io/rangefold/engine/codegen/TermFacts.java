package io.rangefold.engine.codegen;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.function.Arithmetic;
import io.rangefold.runtime.function.DateArithmetic;
import io.rangefold.runtime.function.DateCasts;
import io.rangefold.runtime.function.DateDifferences;
import io.rangefold.runtime.function.DateParts;
import io.rangefold.runtime.function.NumberCasts;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Values;
import java.lang.reflect.Method;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** What is certain of simple expressions, from what is certain of their columns. */
final class TermFacts {
  private static final Set<Class<?>> WORD_OPERATORS =
      Set.of(
          Arithmetic.class,
          NumberCasts.class,
          DateArithmetic.class,
          DateDifferences.class,
          DateCasts.class,
          DateParts.class);

  private TermFacts() {}

  static ColumnFacts of(Term term, IntFunction<ColumnFacts> inputs) {
    Object literal = term.literal();
    if (term.operation() instanceof Operation.Decode decode) {
      return new ColumnFacts(Long.MIN_VALUE, Long.MAX_VALUE, true, false, decode.texts());
    } else if (!term.type().isIntegerWord()) {
      return ColumnFacts.UNKNOWN;
    } else if (term.operation() instanceof Operation.Input input) {
      return inputs.apply(input.column());
    } else if (literal != null) {
      long word = Values.word(term.type(), literal);
      return new ColumnFacts(word, word, false, false);
    } else if (term.type().kind() == TypeKind.BOOLEAN) {
      return new ColumnFacts(0, 1, true, false);
    } else if (term.operation() == Operation.Control.FINITE) {
      ColumnFacts time = of(term.operand(0), inputs);
      long infinity = Infinity.of(term.type().kind());
      return time.min() <= -infinity || time.max() >= infinity ? time.padded() : time;
    }
    if (!(term.operation() instanceof Operation.Invoke invoke)
        || !WORD_OPERATORS.contains(invoke.routine().method().getDeclaringClass())) {
      return ColumnFacts.UNKNOWN;
    }
    List<ColumnFacts> operands =
        term.operands().stream().map(operand -> of(operand, inputs)).toList();
    try {
      return of(invoke.routine().method(), operands);
    } catch (ArithmeticException overflow) {
      return ColumnFacts.UNKNOWN;
    }
  }

  private static ColumnFacts of(Method method, List<ColumnFacts> operands) {
    ColumnFacts left = operands.get(0);
    ColumnFacts right = operands.get(Math.min(1, operands.size() - 1));
    return switch (method.getName()) {
      case "add", "addChecked" -> corners(left, right, Math::addExact);
      case "plusMicros", "plusNanos" -> shifted(left, right, Infinity.TIMESTAMP, Math::addExact);
      case "plusDays" -> shifted(left, right, Infinity.DATE, Math::addExact);
      case "minusDays" -> shifted(left, right, Infinity.DATE, Math::subtractExact);
      case "subtract", "subtractChecked", "daysBetween" ->
          corners(left, right, Math::subtractExact);
      case "multiply", "multiplyChecked" -> corners(left, right, Math::multiplyExact);
      case "toDate" -> converted(left, DateCasts::toDate);
      case "toMicros" -> converted(left, DateCasts::toMicros);
      case "nearestNanos" -> converted(left, DateCasts::nearestNanos);
      case "divideBy" -> {
        int shift = (int) operands.get(2).min();
        yield corners(
            left, right, (value, multiplier) -> Arithmetic.divideBy(value, multiplier, shift));
      }
      case "remainderBy" ->
          new ColumnFacts(
              left.min() < 0 ? 1 - right.max() : 0,
              left.max() > 0 ? right.max() - 1 : 0,
              left.nullable(),
              false);
      case "year" ->
          Days.isDate(left.min()) && Days.isDate(left.max())
              ? corners(left, left, (day, same) -> DateParts.year(day))
              : ColumnFacts.UNKNOWN;
      case "quarter" -> new ColumnFacts(1, 4, left.nullable(), false);
      case "month" -> new ColumnFacts(1, 12, left.nullable(), false);
      case "dayOfMonth" -> new ColumnFacts(1, 31, left.nullable(), false);
      case "dayOfWeek" -> new ColumnFacts(0, 6, left.nullable(), false);
      case "hour" -> new ColumnFacts(0, 23, left.nullable(), false);
      case "minute" -> new ColumnFacts(0, 59, left.nullable(), false);
      case "bounded" -> left;
      default -> ColumnFacts.UNKNOWN;
    };
  }

  /** The range of a date or timestamp that is moved, unless it is infinite. */
  private static ColumnFacts shifted(
      ColumnFacts times, ColumnFacts offsets, long infinity, LongBinaryOperator move) {
    return corners(
        times,
        offsets,
        (time, offset) -> {
          long moved = time > -infinity && time < infinity ? move.applyAsLong(time, offset) : time;
          return Math.max(-infinity, Math.min(infinity, moved));
        });
  }

  /** An unknown range begins below -infinity, at a word that is no timestamp. */
  private static ColumnFacts converted(ColumnFacts timestamps, LongUnaryOperator cast) {
    return corners(
        timestamps,
        timestamps,
        (time, same) -> cast.applyAsLong(Math.max(-Infinity.TIMESTAMP, time)));
  }

  /** The range of an operation that is monotone in each operand. */
  private static ColumnFacts corners(
      ColumnFacts left, ColumnFacts right, LongBinaryOperator apply) {
    LongSummaryStatistics results =
        LongStream.of(
                apply.applyAsLong(left.min(), right.min()),
                apply.applyAsLong(left.min(), right.max()),
                apply.applyAsLong(left.max(), right.min()),
                apply.applyAsLong(left.max(), right.max()))
            .summaryStatistics();
    return new ColumnFacts(
        results.getMin(), results.getMax(), left.nullable() || right.nullable(), false);
  }
}
