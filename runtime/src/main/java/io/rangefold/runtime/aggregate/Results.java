package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import org.jspecify.annotations.Nullable;

/** What the last steps of several aggregates share. */
final class Results {
  private Results() {}

  /** NULL flags for the rows that counted fewer than {@code least} inputs, or null if none did. */
  static boolean @Nullable [] nullBelow(long least, long[] counts, int count, ColumnBuffer buffer) {
    long signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= counts[i] - least;
    }
    if (signs >= 0) {
      return null;
    }
    boolean[] nulls = buffer.nulls();
    for (int i = 0; i < count; i++) {
      nulls[i] = counts[i] < least;
    }
    return nulls;
  }

  static RangefoldException overflow(String function, DataType type) {
    return new RangefoldException(
        ErrorCode.NUMBER_OUT_OF_RANGE,
        "The " + function + " of a group is out of range for " + type);
  }
}
