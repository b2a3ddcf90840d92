package io.rangefold.engine.function;

import io.rangefold.runtime.type.DataType;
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
}
