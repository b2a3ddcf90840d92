package io.rangefold.runtime.type;

import java.util.List;

/** A named column of a table, a file or a result. */
public record Field(String name, DataType type, boolean nullable) {
  public static List<DataType> types(List<Field> fields) {
    return fields.stream().map(Field::type).toList();
  }
}
