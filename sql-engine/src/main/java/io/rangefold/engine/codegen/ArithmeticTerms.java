package io.rangefold.engine.codegen;

import static io.rangefold.engine.codegen.CastTerms.cast;

import io.rangefold.engine.function.Overloads;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.type.Coercion;
import io.rangefold.runtime.function.Arithmetic;
import io.rangefold.runtime.function.DateArithmetic;
import io.rangefold.runtime.function.DateDifferences;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Nanos;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The operators {@code + - * / %} on numbers, dates, times and intervals. */
final class ArithmeticTerms {
  private ArithmeticTerms() {}

  static Term apply(RexCall call, List<Term> operands, DataType result) {
    SqlKind kind = call.getKind();
    if (operands.stream().anyMatch(Term::isNullLiteral)) {
      return TermFactory.literal(result, null);
    } else if (!operands.stream().allMatch(operand -> Coercion.isNumber(operand.type()))) {
      return temporal(call, operands, result);
    }
    boolean exact =
        Coercion.isExact(result)
            && operands.stream().allMatch(operand -> Coercion.isExact(operand.type()))
            && (kind != SqlKind.DIVIDE || result.kind().isInteger());
    Term left = operands.get(0);
    Term right = operands.get(operands.size() - 1);
    if (exact) {
      return exact(kind, left, right, result);
    }
    Term value = floating(kind, cast(left, DataType.DOUBLE), cast(right, DataType.DOUBLE));
    return result.kind() == TypeKind.REAL
        ? TermFactory.call(Arithmetic.class, "roundToReal", result, value)
        : cast(value, result);
  }

  private static Term exact(SqlKind kind, Term left, Term right, DataType result) {
    return switch (kind) {
      case PLUS -> ExactTerms.sum("add", left, right, result);
      case MINUS -> ExactTerms.sum("subtract", left, right, result);
      case MINUS_PREFIX -> ExactTerms.sum("subtract", TermFactory.word(0), right, result);
      case TIMES -> ExactTerms.product(left, right, result);
      case DIVIDE -> ExactTerms.quotient(left, right, result);
      default -> ExactTerms.remainder(left, right, result);
    };
  }

  private static Term floating(SqlKind kind, Term left, Term right) {
    if (kind == SqlKind.MINUS_PREFIX) {
      return TermFactory.call(Arithmetic.class, "negateDouble", DataType.DOUBLE, left);
    }
    boolean nonzero = right.literal() instanceof Double divisor && divisor != 0;
    String method =
        switch (kind) {
          case PLUS -> "addDoubles";
          case MINUS -> "subtractDoubles";
          case TIMES -> "multiplyDoubles";
          case DIVIDE -> nonzero ? "divideByNonzero" : "divideDoubles";
          default -> "remainderDoubles";
        };
    return TermFactory.call(Arithmetic.class, method, DataType.DOUBLE, left, right);
  }

  private static Term temporal(RexCall call, List<Term> operands, DataType result) {
    if (result.kind() == TypeKind.DECIMAL) {
      return Lowering.invoke(Routine.of(DateDifferences.class, "nanosBetween"), operands, result);
    } else if (result.kind() == TypeKind.BIGINT) {
      // Only the planner writes these, when it takes a difference of times apart.
      String method = call.isA(SqlKind.MOD) ? "pastMultiple" : "microsBetween";
      return TermFactory.call(
          DateDifferences.class, method, result, operands.get(0), operands.get(1));
    }
    String name = call.op.getName();
    Routine routine = Overloads.best(name, call.operands);
    List<Term> ordered = operands;
    if (routine == null && (call.isA(SqlKind.PLUS) || call.isA(SqlKind.TIMES))) {
      routine = Overloads.best(name, call.operands.reverse());
      ordered = List.of(operands.get(1), operands.get(0));
    }
    if (routine == null) {
      throw Lowering.unsupported("The operator " + name + " on these types");
    }
    Term shifted =
        result.kind().isTimestamp() && ordered.get(1).literal() instanceof Interval step
            ? shift(cast(ordered.get(0), result), step, call.isA(SqlKind.PLUS))
            : null;
    return shifted != null ? shifted : Lowering.invoke(routine, ordered, result);
  }

  /** A step of a fixed length as one addition of words; null for any other. */
  private static @Nullable Term shift(Term start, Interval step, boolean forward) {
    TypeKind kind = start.type().kind();
    Int128 length =
        Int128.of(step.days())
            .times(Int128.of(Interval.MICROS_PER_DAY))
            .plus(Int128.of(step.micros()))
            .times(Int128.of((kind.hasNanos() ? Nanos.PER_MICRO : 1) * (forward ? 1L : -1L)));
    if (step.months() != 0 || (step.days() != 0 && kind.isZoned()) || !length.isLong()) {
      return null;
    }
    String routine = kind.hasNanos() ? "plusNanos" : "plusMicros";
    return TermFactory.call(
        DateArithmetic.class, routine, start.type(), start, TermFactory.word(length.low()));
  }
}
