package io.rangefold.engine.function;

import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function that an application supplies. It is called on any thread, only where no operand
 * is NULL, and never while planning. Unless it is deterministic, it is called once for each row.
 */
public record UserFunction(String name, Signature signature, boolean isDeterministic, Code code)
    implements Body, UserOverload {
  /** The application's code, in one of two calling conventions. */
  public sealed interface Code {}

  /** Takes boxed values of the parameters' types, and may return null. */
  public non-sealed interface Boxed extends Code {
    @Nullable Object apply(List<Object> operands) throws Exception;
  }

  /** Takes and gives values as the words of their columns, and throws {@link #failure}. */
  public non-sealed interface Unboxed extends Code {
    long apply(long[] operands);
  }

  /** A volatile function of boxed values. */
  public UserFunction(String name, List<DataType> parameters, DataType result, Boxed code) {
    this(name, new Signature(parameters, result), false, code);
  }

  public UserFunction deterministic() {
    return new UserFunction(name, signature, true, code);
  }

  @Override
  public @Nullable ScalarTrait trait() {
    return null;
  }

  public static RangefoldException failure(String name, Exception cause) {
    String what = cause instanceof RangefoldException ours ? ours.reason() : cause.toString();
    return new RangefoldException(
        ErrorCode.FUNCTION_FAILED, "The function " + name + " failed: " + what, cause);
  }

  UserFunction forOperands(List<DataType> operands) {
    return new UserFunction(name, signature.forOperands(operands), isDeterministic, code);
  }
}
