package io.rangefold.engine.codegen;

import io.rangefold.engine.function.UserFunction;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Conversions;
import java.util.Arrays;

/** One thread's calls of a user function. */
public final class UserCall {
  /** Where generated code puts the operands. */
  public final Cell[] operands;

  private final UserFunction function;
  private final Query query;
  private final Cell result = new Cell();

  UserCall(UserFunction function, Query query) {
    this.function = function;
    this.query = query;
    operands = new Cell[function.parameters().size()];
    Arrays.setAll(operands, i -> new Cell());
  }

  public Cell call() {
    query.checkCancelled();
    Object[] boxed = new Object[operands.length];
    Arrays.setAll(boxed, i -> operands[i].box(function.parameters().get(i)));
    try {
      Object value = function.body().apply(Arrays.asList(boxed));
      return result.set(
          function.result(),
          Conversions.convert(value, function.result(), query.options().timeZone()),
          null);
    } catch (RuntimeException e) {
      throw new RangefoldException(
          ErrorCode.FUNCTION_FAILED, "The function " + function.name() + " failed: " + e, e);
    }
  }
}
