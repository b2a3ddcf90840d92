package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.type.DataType;

/** One call of a window function. Immutable; executions share it. */
public abstract class WindowFunction {
  /** The function over particular rows. Thread-safe. */
  interface Evaluator {
    Results evaluate(Page page);
  }

  /** The function's values for one page, valid as long as it is. */
  interface Results {
    /** The values of the page's rows {@code [from, from + count)}, at most a batch. */
    Column read(int from, int count, ColumnBuffer buffer);
  }

  private final DataType type;

  WindowFunction(DataType type) {
    this.type = type;
  }

  final DataType type() {
    return type;
  }

  /** What the function keeps for every row of an input that is in memory. */
  abstract long workBytesPerRow();

  /** What it takes for each row of a page: by default, a few arrays of positions. */
  long pageBytesPerRow() {
    return 8L * Integer.BYTES;
  }

  /** Does what must precede the first page, on the query's threads. */
  abstract Evaluator bind(Scope scope);
}
