package io.rangefold.runtime.column;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Layout;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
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

  private Column(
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

  public static Column ofWide(long[] lows, long[] highs, boolean @Nullable [] nulls) {
    return new Column(lows, highs, null, nulls);
  }

  public static Column ofCodes(long[] codes, Dictionary dictionary, boolean @Nullable [] nulls) {
    return new Column(codes, null, dictionary, nulls);
  }

  /**
   * A column of any layout, which takes only the parts that the layout has.
   *
   * @param words gives the array for each word of a row, numbered as by {@link #words(int)}
   */
  public static Column of(
      Layout layout,
      IntFunction<long[]> words,
      @Nullable Dictionary dictionary,
      boolean @Nullable [] nulls) {
    return switch (layout) {
      case WORD -> ofWords(words.apply(0), nulls);
      case WIDE -> ofWide(words.apply(0), words.apply(1), nulls);
      case BYTES -> ofCodes(words.apply(0), requireNonNull(dictionary), nulls);
    };
  }

  public static Column ofNulls(Layout layout, int rows) {
    boolean[] nulls = new boolean[rows];
    Arrays.fill(nulls, true);
    long[] zeros = new long[rows];
    return of(layout, word -> zeros, Dictionary.EMPTY, nulls);
  }

  public Layout layout() {
    return highs != null ? Layout.WIDE : dictionary != null ? Layout.BYTES : Layout.WORD;
  }

  /** See {@link Layout#isOneWord}. */
  public boolean isOneWord() {
    return layout().isOneWord();
  }

  /** Whether there are {@link #highs}. */
  public boolean isWide() {
    return highs != null;
  }

  /** Whether the words are codes in a {@link #dictionary}. */
  public boolean hasDictionary() {
    return dictionary != null;
  }

  public long[] words() {
    return words;
  }

  /** One of the {@link Layout#wordsPerRow} arrays: 0 is {@link #words()}, 1 {@link #highs}. */
  public long[] words(int word) {
    return word == 0 ? words : highs();
  }

  /** The high word of a row's value as a 128-bit integer, whether or not the column stores it. */
  public long high(int row) {
    return highs != null ? highs[row] : words[row] >> 63;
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
    return switch (layout()) {
      case WORD, WIDE -> 0;
      case BYTES -> stringBytes(from, to);
    };
  }

  /** No less than the {@link #textBytes} of the first rows, and at once for a table's strings. */
  long textBound(int rows) {
    int longest = dictionary == null ? -1 : dictionary.longestStored();
    return longest >= 0 ? (long) longest * rows : textBytes(0, rows);
  }

  /** The bytes that the column keeps alive besides its arrays. */
  public long sharedBytes() {
    return switch (layout()) {
      case WORD, WIDE -> 0;
      case BYTES -> dictionary().retainedBytes();
    };
  }

  /** The {@link #sharedBytes} if they were made for one batch. Larger ones live on in any case. */
  public long batchSharedBytes() {
    return switch (layout()) {
      case WORD, WIDE -> 0;
      case BYTES -> dictionary().size() <= 2 * Batch.MAX_ROWS ? sharedBytes() : 0;
    };
  }

  /**
   * Charges a reservation for the {@link #sharedBytes}, unless a table or the query pays already.
   */
  public void share(Reservation memory) {
    switch (layout()) {
      case WORD, WIDE -> {}
      case BYTES -> memory.share(dictionary(), dictionary().unpaidBytes());
    }
  }

  /** Whether each of the first so many integers equals its low word. */
  public boolean fitsOneWord(int rows) {
    if (highs == null) {
      return true;
    }
    long excess = 0;
    for (int row = 0; row < rows; row++) {
      excess |= highs[row] ^ (words[row] >> 63);
    }
    return excess == 0;
  }

  /** Whether the first so many rows are stored just as those of another column are. */
  public boolean hasSameWords(Column other, int rows) {
    return layout() == other.layout()
        && Objects.equals(dictionary, other.dictionary)
        && IntStream.range(0, layout().wordsPerRow())
            .allMatch(word -> Arrays.equals(words(word), 0, rows, other.words(word), 0, rows))
        && ((nulls == null || other.nulls == null)
            ? nulls == other.nulls
            : Arrays.equals(nulls, 0, rows, other.nulls, 0, rows));
  }

  /** A column of this layout and dictionary over other arrays. */
  public Column withArrays(IntFunction<long[]> arrays, boolean @Nullable [] flags) {
    return of(layout(), arrays, dictionary, flags);
  }

  /** The same values with other NULL flags. */
  public Column withNulls(boolean[] flags) {
    return new Column(words, highs, dictionary, flags);
  }

  /** Gives the arrays back to the reservation that they came from. */
  public void free(Reservation memory) {
    memory.free(words);
    if (highs != null) {
      memory.free(highs);
    }
    if (nulls != null) {
      memory.free(nulls);
    }
  }

  private long stringBytes(int from, int to) {
    int[] offsets = dictionary().offsets();
    long bytes = 0;
    for (int row = from; row < to; row++) {
      int code = (int) words[row];
      bytes += isNull(row) ? 0 : offsets[code + 1] - offsets[code];
    }
    return bytes;
  }
}
