package io.rangefold.runtime.exec;

/**
 * A superset of the values of a one-word column that are of use: those that can find a partner in a
 * join, or be among the first of a sort. It may shrink while it is in use. NULL never passes, and
 * the range is unbounded unless the words are integers. Thread-safe.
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
