package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * One thread's copy of the values of a run, less the NULLs. It holds them as ranks: integers that
 * are equal and ordered as the values are, whatever their type.
 */
public final class RankedRun {

  private final Query query;
  private final Column values;
  private final long[] rankOfRow;
  private final Reservation memory;
  private final SplittableRandom pivots = new SplittableRandom();
  private long[] ranks = {};
  private int size;

  @SuppressWarnings("unused") // Keeps the JIT from dropping the loads.
  private long prefetched;

  private RankedRun(Query query, Column values, long[] rankOfRow, Reservation memory) {
    this.query = query;
    this.values = values;
    this.rankOfRow = rankOfRow;
    this.memory = memory;
  }

  /** Ranks a relation's first column once, for the runs of all threads. */
  public static Supplier<RankedRun> over(
      Query query, Relation rows, DataType type, Reservation memory) {
    long[] rankOfRow = ranks(query, rows, type, memory);
    return () -> new RankedRun(query, rows.column(0), rankOfRow, memory);
  }

  /** The rank of each row of a relation's first column. */
  public static long[] ranks(Query query, Relation rows, DataType type, Reservation memory) {
    long[] words = rows.column(0).words();
    if (type.isIntegerWord()) {
      return words;
    } else if (!type.isOneWord()) {
      return SortOrder.denseRanks(query, rows, List.of(SortKey.ascending(0, type)), memory);
    }
    long[] keys = memory.longs(rows.rows());
    query.parallelRanges(rows.rows(), (from, to) -> DoubleOrder.keys(words, from, to, keys));
    return keys;
  }

  /** Brings the ranks of some rows into the cache. */
  public void prefetch(int[] rows, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += rankOfRow[rows[i]];
    }
    prefetched = sum;
  }

  /** Takes up a run, and returns the number of its values. */
  public int load(int[] rows, int from, int to) {
    if (ranks.length < to - from) {
      memory.free(ranks);
      ranks = memory.longs(Math.max(to - from, ranks.length + ranks.length / 2));
    }
    int count = 0;
    for (int i = from; i < to; i++) {
      ranks[count] = rankOfRow[rows[i]];
      count += values.isNull(rows[i]) ? 0 : 1;
    }
    size = count;
    return count;
  }

  /** The first row from {@code rows[from]} on that has a rank of the run. */
  public int rowOf(long rank, int[] rows, int from) {
    int i = from;
    while (rankOfRow[rows[i]] != rank || values.isNull(rows[i])) {
      i++;
    }
    return rows[i];
  }

  /** The rank at an index of the sorted run, by quickselect: in linear time, on average. */
  public long select(int index) {
    int from = 0;
    int to = size;
    while (to - from > 1) {
      long pivot = ranks[pivots.nextInt(from, to)];
      int split = moveFirst(from, to, pivot, false);
      if (index < split) {
        to = split;
      } else {
        from = split > from ? split : moveFirst(from, to, pivot, true);
        if (index < from) {
          return pivot;
        }
      }
    }
    return ranks[from];
  }

  /** The rank after that at an index which was just selected. */
  public long next(int index) {
    long least = Long.MAX_VALUE;
    for (int i = index + 1; i < size; i++) {
      least = Math.min(least, ranks[i]);
    }
    return least;
  }

  /** The most frequent rank: of several, the least or the greatest. */
  long mostFrequent(boolean greatest) {
    sort();
    long best = 0;
    int longest = 0;
    for (int start = 0, end = 0; start < size; start = end) {
      while (end < size && ranks[end] == ranks[start]) {
        end++;
      }
      if (end - start > longest || (greatest && end - start == longest)) {
        best = ranks[start];
        longest = end - start;
      }
    }
    return best;
  }

  /** The first row from {@code rows[from]} on whose rank is among the most frequent. */
  int firstMostFrequent(int[] rows, int from) {
    int most = occurrences(mostFrequent(false));
    int i = from;
    while (values.isNull(rows[i]) || occurrences(rankOfRow[rows[i]]) < most) {
      i++;
    }
    return rows[i];
  }

  private int occurrences(long rank) {
    return countBelow(rank, true) - countBelow(rank, false);
  }

  /** The number of sorted ranks that are below one, or also equal to it. */
  private int countBelow(long rank, boolean orEqual) {
    int low = 0;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (ranks[middle] < rank || (orEqual && ranks[middle] == rank)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void sort() {
    if (size < query.threshold(Threshold.PARALLEL_RUN_ROWS)) {
      Arrays.sort(ranks, 0, size);
      return;
    }
    try (Reservation scratch = memory.child()) {
      System.arraycopy(RadixSort.sort(query, ranks, size, scratch).keys(), 0, ranks, 0, size);
    }
  }

  /** Moves the ranks below the pivot, or those equal to it, to the front. Returns their end. */
  private int moveFirst(int from, int to, long pivot, boolean equal) {
    if (to - from > Batch.MAX_ROWS) {
      query.checkCancelled();
    }
    long[] array = ranks;
    int split = from;
    for (int i = from; i < to; i++) {
      long rank = array[i];
      array[i] = array[split];
      array[split] = rank;
      split += (equal ? rank == pivot : rank < pivot) ? 1 : 0;
    }
    return split;
  }
}
