package io.rangefold.runtime.sort;

import io.rangefold.runtime.type.DataType;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** One column of an ORDER BY. */
public record SortKey(int column, DataType type, boolean descending, boolean nullsFirst)
    implements Serializable {
  public static SortKey ascending(int column, DataType type) {
    return new SortKey(column, type, false, false);
  }

  /** The order of the first columns, which have these types. */
  public static List<SortKey> ascending(List<DataType> types) {
    return IntStream.range(0, types.size()).mapToObj(i -> ascending(i, types.get(i))).toList();
  }

  /** The same order of another column. */
  public SortKey withColumn(int other) {
    return new SortKey(other, type, descending, nullsFirst);
  }

  /** The opposite order, with NULLs at the other end too. */
  public SortKey reversed() {
    return new SortKey(column, type, !descending, !nullsFirst);
  }
}
