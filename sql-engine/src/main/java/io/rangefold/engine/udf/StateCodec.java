package io.rangefold.engine.udf;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.mapping.ObjectClass;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.type.DataType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes the states of an application's aggregate to columns and reads them back: one column for
 * each component of a record, or one for a state that is a single value. So they are spilled and
 * passed between operators like any rows, and nothing depends on Java serialisation.
 */
final class StateCodec {
  private static final int HEADER_BYTES = 16;

  private final List<Component> components;
  private final Function<@Nullable Object[], ?> constructor;
  private final boolean hasArrays;
  private final boolean variesInSize;

  private record Component(
      Class<?> javaClass, StateField field, Function<Object, @Nullable Object> accessor) {}

  StateCodec(Class<?> stateClass) {
    if (stateClass.isRecord()) {
      ObjectClass record = ObjectClass.of(stateClass);
      components =
          record.properties().stream()
              .map(
                  each ->
                      new Component(
                          each.javaClass(),
                          StateField.of(each.javaClass(), each.toString()),
                          each.getter()))
              .toList();
      constructor = record.constructor();
    } else {
      components =
          List.of(
              new Component(stateClass, StateField.of(stateClass, "The state"), state -> state));
      constructor = values -> requireNonNull(values[0]);
    }
    hasArrays = components.stream().anyMatch(each -> each.javaClass.isArray());
    variesInSize = types().stream().anyMatch(DataType::isVariableSize);
  }

  List<DataType> types() {
    return components.stream().map(each -> each.field.type()).toList();
  }

  boolean variesInSize() {
    return variesInSize;
  }

  /** Adds a row to the columns from {@code first} on. It is all NULL if there is no state. */
  void write(@Nullable Object state, ColumnBuilder[] columns, int first) {
    for (int i = 0; i < components.size(); i++) {
      Component component = components.get(i);
      component.field.write(
          state == null ? null : component.accessor.apply(state), columns[first + i]);
    }
  }

  Object read(Column[] columns, int first, int row) {
    @Nullable Object[] values = new Object[components.size()];
    Arrays.setAll(values, i -> components.get(i).field.read(columns[first + i], row));
    return constructor.apply(values);
  }

  /** An equal state that shares no array with this one. All else in a state is immutable. */
  Object copy(Object state) {
    if (!hasArrays) {
      return state;
    }
    @Nullable Object[] values = new Object[components.size()];
    for (int i = 0; i < values.length; i++) {
      Component component = components.get(i);
      Object value = component.accessor.apply(state);
      values[i] = value != null && component.javaClass.isArray() ? copyOfArray(value) : value;
    }
    return constructor.apply(values);
  }

  /** Roughly what a state takes on the heap. */
  long heapBytes(Object state) {
    long bytes = HEADER_BYTES;
    for (Component component : components) {
      Object value = component.accessor.apply(state);
      bytes += Long.BYTES + (value == null ? 0 : component.field.heapBytes().applyAsLong(value));
    }
    return bytes;
  }

  private static Object copyOfArray(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    return copy;
  }
}
