package io.rangefold.engine.codegen;

import io.rangefold.engine.function.Lambda;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.function.UserFunction;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Term} does with its operands. */
sealed interface Operation {
  /** A column of the batch. */
  record Input(int column) implements Operation {}

  /** A boxed value. */
  record Literal(@Nullable Object value) implements Operation {}

  /** The value of a {@code ?}. */
  record Parameter(int index) implements Operation {}

  /** An immutable object for a routine's last parameter. */
  record Table(Object value) implements Operation {}

  /** A parser of the calling thread, for a routine's last parameter. */
  record Parser(DataType target) implements Operation {}

  /** A routine's result, or NULL if an operand is. */
  record Invoke(Routine routine) implements Operation {}

  /** A user function's result, or NULL if an operand is. */
  record Apply(UserFunction function) implements Operation {}

  /** The greater or lesser of two operands, or the one that is not NULL. */
  record Extreme(Routine less, boolean greatest) implements Operation {}

  /** The text that has the operand as its code. */
  record Decode(Dictionary texts) implements Operation {}

  /** The second operand, evaluated while a variable holds the first. */
  record Let(Variable variable) implements Operation {}

  /** What its {@link Let} or {@link Loop} last gave it. Compared by identity. */
  final class Variable implements Operation {}

  /**
   * Evaluates its last operand for each element of its first; see {@link Lambda}.
   *
   * @param runs counts the times that the loop has begun
   */
  record Loop(Lambda.Kind kind, List<Variable> variables, Variable runs) implements Operation {}

  /** The operand, which is set apart and computed at most once in each run of a {@link Loop}. */
  record LoopInvariant(Variable runs) implements Operation {}

  /** As the {@link Intrinsic}s of these names. */
  enum Nested implements Operation {
    PACK,
    FIRST_PART
  }

  /** The operations that look at NULLs or decide what is evaluated. */
  enum Control implements Operation {
    IS_NULL,
    IS_TRUE,
    /** A date or timestamp, or NULL where it is infinite. */
    FINITE,
    /** Evaluates from the left until an operand is TRUE. */
    OR,
    /** Conditions and their results in turn, and then the result if none holds. */
    CASE,
    COALESCE,
    /** The first operand, or the second where that raises a data error. */
    TRY,
    /** The operand, computed by a kernel of its own. */
    APART
  }
}
