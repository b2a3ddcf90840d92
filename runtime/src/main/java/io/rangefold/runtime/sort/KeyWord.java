package io.rangefold.runtime.sort;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of the rows' sort keys, read as one signed integer. Rows are sorted by the first such
 * word, those that tie by the next, and so on.
 */
sealed interface KeyWord permits PackedWord, TextWord {
  /**
   * Sets {@code keys[i]} to the word of {@code rows[i]}, or of row {@code i} if there is no array.
   *
   * @param depth how often this word has {@linkplain #continues continued} for these rows
   */
  void fill(int @Nullable [] rows, int from, int to, int depth, long[] keys);

  /** Whether rows that share this key must be told apart by the same word at the next depth. */
  boolean continues(long key);

  /** The bits that belong to leading keys. See {@link SortOrder#breaks}. */
  long leadingMask();
}
