package io.rangefold.runtime.sort;

import io.rangefold.runtime.type.DataType;

/** One column of an ORDER BY. */
public record SortKey(int column, DataType type, boolean descending, boolean nullsFirst) {
  public static SortKey ascending(int column, DataType type) {
    return new SortKey(column, type, false, false);
  }
}
