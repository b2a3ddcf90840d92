package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;

/** The functions that depend only on a row's place in its partition. */
public final class Ranking extends WindowFunction {
  /** The functions, by their names in SQL. */
  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST
  }

  private final Kind kind;

  public Ranking(Kind kind) {
    super(kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST ? DataType.DOUBLE : DataType.BIGINT);
    this.kind = kind;
  }

  @Override
  long workBytesPerRow() {
    return 0;
  }

  @Override
  Evaluator bind(Scope scope) {
    Marks peers = scope.rows().peers();
    return page ->
        (from, count, buffer) -> {
          long[] words = buffer.words();
          switch (kind) {
            case ROW_NUMBER -> rowNumbers(page, from, count, words);
            case RANK -> ranks(page, from, count, words);
            case DENSE_RANK -> denseRanks(page, peers, from, count, words);
            case PERCENT_RANK -> shares(page, page.peerStarts(), 1, from, count, words);
            case CUME_DIST -> shares(page, page.peerEnds(), 0, from, count, words);
          }
          return Column.ofWords(words, null);
        };
  }

  private static void rowNumbers(Page page, int from, int count, long[] words) {
    int[] starts = page.partitionStarts();
    long first = page.from() + from + 1L;
    for (int i = 0; i < count; i++) {
      words[i] = first + i - starts[from + i];
    }
  }

  private static void ranks(Page page, int from, int count, long[] words) {
    int[] starts = page.partitionStarts();
    int[] peerStarts = page.peerStarts();
    for (int i = 0; i < count; i++) {
      words[i] = 1L + peerStarts[from + i] - starts[from + i];
    }
  }

  private static void denseRanks(Page page, Marks peers, int from, int count, long[] words) {
    int[] starts = page.partitionStarts();
    int first = page.from() + from;
    for (int i = 0; i < count; i++) {
      words[i] = (long) peers.countBefore(first + i + 1) - peers.countBefore(starts[from + i]);
    }
  }

  /** The share of each partition, less so many rows, that lies before the given positions. */
  private static void shares(
      Page page, int[] positions, int leftOut, int from, int count, long[] words) {
    int[] starts = page.partitionStarts();
    int[] ends = page.partitionEnds();
    for (int i = from; i < from + count; i++) {
      double size = Math.max(1, ends[i] - starts[i] - leftOut);
      words[i - from] = Double.doubleToRawLongBits((positions[i] - starts[i]) / size);
    }
  }
}
