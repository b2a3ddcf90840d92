package io.rangefold.runtime.type;

import java.io.Serializable;
import java.util.List;

/** A named column of a table, a file or a result, or a part of a nested type. */
public record Field(String name, DataType type, boolean nullable) implements Serializable {
  public static List<DataType> types(List<Field> fields) {
    return fields.stream().map(Field::type).toList();
  }
}
