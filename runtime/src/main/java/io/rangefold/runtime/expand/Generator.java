package io.rangefold.runtime.expand;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Progression;
import java.util.List;

/** Gives any number of values for each row of a batch. A NULL argument gives none. */
public sealed interface Generator {
  /** The type of the values. */
  DataType type();

  /** The type of the field of the values to which a path leads. */
  default DataType typeAt(List<Integer> path) {
    DataType type = type();
    for (int field : path) {
      type = type.part(field);
    }
    return type;
  }

  /** The elements of the lists in a column. */
  record Elements(DataType type, int list) implements Generator {}

  /** The terms of a {@link Progression} whose arguments are in three columns. */
  record Terms(DataType type, boolean inclusive, int start, int stop, int step)
      implements Generator {}
}
