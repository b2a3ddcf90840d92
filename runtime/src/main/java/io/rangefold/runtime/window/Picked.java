package io.rangefold.runtime.window;

import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/** The column from which a function picks another row's value. */
public record Picked(int column, DataType type, boolean ignoreNulls) {
  long bytesPerRow() {
    return Quota.rowBytes(List.of(type));
  }
}
