package io.rangefold.runtime.table;

import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** One thread's list of the rows of a stretch that lie within a scan's ranges, as one bit a row. */
final class RowMask {
  /** A range that spares no filter is tested only if it removes most of so many rows. */
  private static final int TRIAL_ROWS = 2 * Long.SIZE;

  private final Query query;

  private final long[] trial = new long[TRIAL_ROWS / Long.SIZE];
  private final List<WordRange> ranges;
  private final List<AdaptiveFilter.ColumnFilter> dynamicFilters;
  private final ColumnBuffer edges = new ColumnBuffer();
  private final BitSet settled = new BitSet();

  /** Set for the rows that are outside a range, and for those that have been listed. */
  private long[] excluded = {};

  private int from;
  private int words;
  private int nextWord;

  RowMask(Query query, List<WordRange> ranges, List<AdaptiveFilter.ColumnFilter> dynamicFilters) {
    this.query = query;
    this.ranges = ranges;
    this.dynamicFilters = dynamicFilters;
  }

  /** Tests the rows {@code [start, start + count)}. Returns false if no range was worth testing. */
  boolean begin(Chunk chunk, int start, int count) {
    from = start;
    words = 0;
    nextWord = 0;
    settled.clear();
    for (WordRange range : ranges) {
      Segment segment = chunk.segment(range.column());
      boolean settles = range.filter() != WordRange.NO_FILTER && segment.marksExactly();
      if (segment.exceeds(range) && (settles || removesMost(segment, count, range))) {
        exclude(segment, count, range);
      }
      if (settles) {
        settled.set(range.filter());
      }
    }
    for (AdaptiveFilter.ColumnFilter dynamic : dynamicFilters) {
      Segment segment = chunk.segment(dynamic.column());
      if (segment.zoneMap().sorted() && count >= query.threshold(Threshold.BLOCK_SKIPPING_ROWS)) {
        NoInline.run(() -> skipBlocks(segment, count, dynamic.filter()));
      }
    }
    return words > 0;
  }

  /** In a sorted column, two values bound each 64 rows, and a sparse filter rules out most such. */
  private void skipBlocks(Segment segment, int count, DynamicFilter filter) {
    int blocks = (count + Long.SIZE - 1) / Long.SIZE;
    int[] rows = new int[blocks + 1];
    for (int block = 0; block <= blocks; block++) {
      rows[block] = Math.min(count - 1, Long.SIZE * block);
    }
    long[] bounds = NoInline.get(() -> segment.read(from, rows, blocks + 1, edges)).words();
    int skipped = 0;
    for (int block = 0; block < blocks; block++) {
      rows[skipped] = block;
      skipped += filter.mayPass(bounds[block], bounds[block + 1]) ? 0 : 1;
    }
    if (words > 0 || skipped >= blocks * query.threshold(Threshold.SKIPPED_BLOCK_PERCENT) / 100) {
      prepare(count);
      for (int i = 0; i < skipped; i++) {
        excluded[rows[i]] = -1;
      }
    }
  }

  private boolean removesMost(Segment segment, int count, WordRange range) {
    if (count < TRIAL_ROWS) {
      return false;
    }
    Arrays.fill(trial, 0);
    NoInline.run(() -> segment.markOutside(from, TRIAL_ROWS, range, trial));
    int removed = Long.bitCount(trial[0]) + Long.bitCount(trial[1]);
    return 100 * removed >= TRIAL_ROWS * query.threshold(Threshold.PACKED_RANGE_PERCENT);
  }

  private void exclude(Segment segment, int count, WordRange range) {
    prepare(count);
    NoInline.run(() -> segment.markOutside(from, count, range, excluded));
  }

  private void prepare(int count) {
    if (words == 0) {
      words = (count + Long.SIZE - 1) / Long.SIZE;
      excluded = excluded.length < words ? new long[words] : excluded;
      Arrays.fill(excluded, 0, words - 1, 0);
      excluded[words - 1] = ~(-1L >>> -count);
    }
  }

  /** The numbers of the filters that every row of the stretch passes, if it is not excluded. */
  BitSet settled() {
    return settled;
  }

  boolean hasMore() {
    return nextWord < words;
  }

  /** Lists up to so many more rows, as places in the chunk, and returns their number. */
  int next(int[] rows, int most) {
    int count = listWholeWords(rows, most);
    // Less than a word's worth of room is left.
    while (count == 0 && hasMore()) {
      long bits = ~excluded[nextWord];
      for (; bits != 0 && count < most; bits &= bits - 1) {
        rows[count++] = from + Long.SIZE * nextWord + Long.numberOfTrailingZeros(bits);
      }
      excluded[nextWord] = ~bits;
      nextWord += bits == 0 ? 1 : 0;
    }
    return count;
  }

  private int listWholeWords(int[] rows, int most) {
    int count = 0;
    int word = nextWord;
    for (; word < words && count + Long.SIZE <= most; word++) {
      count = RowLists.appendBits(~excluded[word], from + Long.SIZE * word, rows, count);
    }
    nextWord = word;
    return count;
  }
}
