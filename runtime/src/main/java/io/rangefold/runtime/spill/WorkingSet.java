package io.rangefold.runtime.spill;

import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * What an operator allocates to work on some rows, besides the rows themselves.
 *
 * @param textCopies how many more times it may hold their text
 */
public record WorkingSet(long bytesPerRow, int textCopies) {
  public static final WorkingSet NONE = of(0);

  /** A table of distinct strings doubles as it grows. */
  public static final WorkingSet DISTINCT_KEYS = new WorkingSet(40, 2);

  public static WorkingSet of(long bytesPerRow) {
    return new WorkingSet(bytesPerRow, 0);
  }

  public WorkingSet plus(long moreBytesPerRow) {
    return new WorkingSet(bytesPerRow + moreBytesPerRow, textCopies);
  }

  public WorkingSet plus(WorkingSet other) {
    return new WorkingSet(bytesPerRow + other.bytesPerRow, textCopies + other.textCopies);
  }

  /**
   * The most that the rows and the work take. Loading holds text twice, as it joins dictionaries.
   */
  long bytes(List<DataType> types, long rows, long textBytes) {
    return rows * (Quota.rowBytes(types) + bytesPerRow) + textBytes * Math.max(2, 1 + textCopies);
  }
}
