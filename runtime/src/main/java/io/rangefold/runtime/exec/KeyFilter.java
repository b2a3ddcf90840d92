package io.rangefold.runtime.exec;

/**
 * A superset of the values of an integer-word column that can find a partner in a join. NULL never
 * passes. Thread-safe.
 */
public interface KeyFilter {
  long min();

  long max();

  /**
   * Writes to {@code rows} the positions in {@code words[0, count)} that pass, and returns their
   * number.
   */
  int select(long[] words, int count, int[] rows);
}
