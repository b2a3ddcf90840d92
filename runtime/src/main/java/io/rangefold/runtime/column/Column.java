package io.rangefold.runtime.column;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.type.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of values. Every type has one word a row (see {@link Layout}), so that moving
 * rows is written once. The arrays may be longer than the rows in use.
 *
 * <p>Both words of a NULL row are 0, so that sums and hashes need not test for NULL.
 */
public final class Column {
  private static final boolean[] NO_NULLS = new boolean[Batch.MAX_ROWS];

  private final long[] words;
  private final long @Nullable [] highs;
  private final @Nullable Dictionary dictionary;
  private final boolean @Nullable [] nulls;

  public Column(
      long[] words,
      long @Nullable [] highs,
      @Nullable Dictionary dictionary,
      boolean @Nullable [] nulls) {
    this.words = words;
    this.highs = highs;
    this.dictionary = dictionary;
    this.nulls = nulls;
  }

  public static Column ofWords(long[] words, boolean @Nullable [] nulls) {
    return new Column(words, null, null, nulls);
  }

  public static Column ofNulls(Layout layout, int rows) {
    boolean[] nulls = new boolean[rows];
    Arrays.fill(nulls, true);
    long[] zeros = new long[rows];
    return new Column(
        zeros,
        layout == Layout.WIDE ? zeros : null,
        layout == Layout.BYTES ? Dictionary.EMPTY : null,
        nulls);
  }

  public Layout layout() {
    return highs != null ? Layout.WIDE : dictionary != null ? Layout.BYTES : Layout.WORD;
  }

  public long[] words() {
    return words;
  }

  /** The high words of a {@link Layout#WIDE} column. */
  public long[] highs() {
    return requireNonNull(highs);
  }

  /** The dictionary of a {@link Layout#BYTES} column. */
  public Dictionary dictionary() {
    return requireNonNull(dictionary);
  }

  /** Which rows are NULL, or null if none is. */
  public boolean @Nullable [] nulls() {
    return nulls;
  }

  /** Which rows of at most a batch are NULL, for a loop that serves with NULLs and without. */
  public boolean[] nullFlags() {
    return nulls == null ? NO_NULLS : nulls;
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** The bytes that copies of the strings of the rows {@code [from, to)} would take, if any. */
  public long textBytes(int from, int to) {
    if (dictionary == null) {
      return 0;
    }
    int[] offsets = dictionary.offsets();
    long bytes = 0;
    for (int row = from; row < to; row++) {
      int code = (int) words[row];
      bytes += isNull(row) ? 0 : offsets[code + 1] - offsets[code];
    }
    return bytes;
  }

  /** Whether each of the first so many 128-bit values equals its low word. */
  public boolean fitsOneWord(int rows) {
    long[] upper = highs();
    long excess = 0;
    for (int row = 0; row < rows; row++) {
      excess |= upper[row] ^ (words[row] >> 63);
    }
    return excess == 0;
  }
}
