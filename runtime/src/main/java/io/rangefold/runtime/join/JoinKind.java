package io.rangefold.runtime.join;

import io.rangefold.runtime.match.Side;

/** What a join makes of its matches. The semi, anti and mark joins give left rows alone. */
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI,
  /** Each left row, with a BOOLEAN that says whether it has a match. */
  MARK;

  public boolean emitsPairs() {
    return this != SEMI && this != ANTI && this != MARK;
  }

  /** Whether a row of this side is emitted although it has no match. */
  public boolean keepsUnmatched(Side side) {
    return this == FULL
        || (side == Side.LEFT ? this == LEFT || this == ANTI || this == MARK : this == RIGHT);
  }

  /** Whether a row of this side that has a match is emitted alone, once. */
  boolean keepsMatched(Side side) {
    return side == Side.LEFT && (this == SEMI || this == MARK);
  }

  /** Whether the join must know which rows of this side have a match. */
  public boolean tracks(Side side) {
    return keepsUnmatched(side) || keepsMatched(side);
  }
}
