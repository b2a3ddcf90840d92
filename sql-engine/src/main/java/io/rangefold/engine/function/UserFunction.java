package io.rangefold.engine.function;

import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function that an application supplies. It is called on any thread, once for each row in which
 * no operand is NULL, and never while planning.
 *
 * @param body takes boxed values of the parameters' types, and may return null
 */
public record UserFunction(
    String name,
    List<DataType> parameters,
    DataType result,
    Function<List<Object>, @Nullable Object> body)
    implements Body {
  public UserFunction {
    parameters = List.copyOf(parameters);
  }

  /**
   * The function for operands of these types. If one has nanoseconds, it keeps them, and so does a
   * timestamp result.
   */
  UserFunction forOperands(List<DataType> operands) {
    List<DataType> types = new ArrayList<>();
    for (DataType parameter : parameters) {
      types.add(withNanos(parameter, operands.get(types.size()).kind().hasNanos()));
    }
    return new UserFunction(name, types, withNanos(result, !types.equals(parameters)), body);
  }

  private static DataType withNanos(DataType type, boolean nanos) {
    return type.kind().isTimestamp() ? DataType.timestamp(type.kind().isZoned(), nanos) : type;
  }
}
