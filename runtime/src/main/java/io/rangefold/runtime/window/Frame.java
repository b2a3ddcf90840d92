package io.rangefold.runtime.window;

import org.jspecify.annotations.Nullable;

/** The rows of its partition that a function sees from each row. */
public record Frame(Unit unit, Edge start, Edge end, Exclusion exclusion) {
  /** What an offset measures. */
  public enum Unit {
    ROWS,
    /** The difference in the only sort key. */
    RANGE
  }

  /** Rows that are taken out of the frame. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /**
   * One end of a frame.
   *
   * @param direction -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING
   * @param offset null for CURRENT ROW and UNBOUNDED
   */
  public record Edge(int direction, @Nullable Operand offset) {}

  /** Whether an offset differs from row to row, so that frames may jump back and forth. */
  boolean varies() {
    return start.offset instanceof Operand.OfColumn || end.offset instanceof Operand.OfColumn;
  }
}
