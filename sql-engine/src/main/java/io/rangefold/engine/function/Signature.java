package io.rangefold.engine.function;

import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The types that a user's function takes and gives. */
public record Signature(List<DataType> parameters, DataType result) {
  public Signature {
    parameters = List.copyOf(parameters);
  }

  /** Whether no call could tell the two apart. */
  public boolean conflictsWith(Signature other) {
    return describe("", parameters).equals(describe("", other.parameters));
  }

  /**
   * The signature for operands of these types. If one has nanoseconds, it keeps them, and so does a
   * timestamp result. A nested operand keeps its type, and is converted as it is read.
   */
  Signature forOperands(List<DataType> operands) {
    List<DataType> types = new ArrayList<>();
    for (DataType parameter : parameters) {
      DataType operand = operands.get(types.size());
      boolean passed = parameter.isNested() && operand.kind() == parameter.kind();
      types.add(passed ? operand : withNanos(parameter, operand.kind().hasNanos()));
    }
    boolean nanos = types.stream().anyMatch(type -> type.contains(part -> part.kind().hasNanos()));
    return new Signature(types, withNanos(result, nanos));
  }

  /** A form such as {@code left(VARCHAR, BIGINT)}. */
  public static String describe(String name, List<DataType> parameters) {
    return parameters.stream()
        .map(type -> type.isNested() ? type.toString() : type.kind().name())
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private static DataType withNanos(DataType type, boolean nanos) {
    return type.kind().isTimestamp() ? DataType.timestamp(type.kind().isZoned(), nanos) : type;
  }
}
