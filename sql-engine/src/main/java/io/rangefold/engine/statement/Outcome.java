package io.rangefold.engine.statement;

/** What a statement gives: a count or rows. */
public sealed interface Outcome permits Outcome.Updated, Rows {
  /** The number of rows that were written; 0 for a statement that writes none. */
  record Updated(long count) implements Outcome {}
}
