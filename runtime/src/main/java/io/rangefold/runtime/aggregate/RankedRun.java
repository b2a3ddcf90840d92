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
import java.util.function.LongUnaryOperator;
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
  private int[] sortedRows = {};
  private int size;

  @SuppressWarnings("unused") // Keeps the JIT from dropping the loads.
  private long prefetched;

  private RankedRun(Query query, Column values, long[] rankOfRow, Reservation memory) {
    this.query = query;
    this.values = values;
    this.rankOfRow = rankOfRow;
    this.memory = memory;
  }

  /**
   * Ranks a relation's first columns once, for the runs of all threads. A row counts as NULL if its
   * first column is.
   */
  public static Supplier<RankedRun> over(
      Query query, Relation rows, List<DataType> types, Reservation memory) {
    long[] rankOfRow = ranks(query, rows, types, memory);
    return () -> new RankedRun(query, rows.column(0), rankOfRow, memory);
  }

  /** The rank of each row by a relation's first columns, which have the given types. */
  public static long[] ranks(Query query, Relation rows, List<DataType> types, Reservation memory) {
    long[] words = rows.column(0).words();
    if (types.size() > 1 || !types.get(0).isOneWord()) {
      return SortOrder.denseRanks(query, rows, SortKey.ascending(types), memory);
    } else if (types.get(0).isIntegerWord()) {
      return words;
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
    return select(0, size, index);
  }

  /** The same, where the index is known to be settled by {@code ranks[first, end)}. */
  private long select(int first, int end, int index) {
    int from = first;
    int to = end;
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

  /**
   * The rows at some consecutive indexes of the sorted run, in O(size log count). Equal values have
   * the same row. The array is valid until the next call.
   *
   * @param rows with {@code from} and {@code to}, the run that was loaded
   */
  public int[] sortedRows(int index, int count, int[] rows, int from, int to) {
    if (index > 0) {
      select(index);
    }
    if (index + count < size) {
      select(index, size, index + count);
    }
    sort(index, index + count);
    return rowsOf(index, count, rows, from, to);
  }

  /** As {@link #sortedRows}, for ascending indexes without repetitions. It uses up the run. */
  int[] rowsAt(int[] indexes, int[] rows, int from, int to) {
    selectAll(0, size, indexes, 0, indexes.length);
    for (int i = 0; i < indexes.length; i++) {
      ranks[i] = ranks[indexes[i]];
    }
    return rowsOf(0, indexes.length, rows, from, to);
  }

  private void selectAll(int first, int end, int[] indexes, int from, int to) {
    if (from < to) {
      int middle = (from + to) >>> 1;
      select(first, end, indexes[middle]);
      selectAll(first, indexes[middle], indexes, from, middle);
      selectAll(indexes[middle] + 1, end, indexes, middle + 1, to);
    }
  }

  /** A row for each of some sorted ranks. */
  private int[] rowsOf(int index, int count, int[] rows, int from, int to) {
    if (sortedRows.length < count) {
      memory.free(sortedRows);
      sortedRows = memory.ints(Math.max(count, sortedRows.length + sortedRows.length / 2));
    }
    for (int i = from; i < to && count > 0; i += Batch.MAX_ROWS) {
      query.checkCancelled();
      place(index, index + count, rows, i, Math.min(to, i + Batch.MAX_ROWS));
    }
    for (int i = 1; i < count; i++) {
      sortedRows[i] = ranks[index + i] == ranks[index + i - 1] ? sortedRows[i - 1] : sortedRows[i];
    }
    return sortedRows;
  }

  /** Writes each row whose rank is in {@code ranks[first, end)} to that rank's first place. */
  private void place(int first, int end, int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      long rank = rankOfRow[rows[i]];
      if (rank >= ranks[first] && rank <= ranks[end - 1] && !values.isNull(rows[i])) {
        int place = search(first, end, rank, false);
        if (ranks[place] == rank) {
          sortedRows[place - first] = rows[i];
        }
      }
    }
  }

  /** Puts other numbers in the place of the run's ranks. Its rows can then no longer be found. */
  void replaceRanks(LongUnaryOperator change) {
    for (int i = 0; i < size; i++) {
      ranks[i] = change.applyAsLong(ranks[i]);
    }
  }

  /** The most frequent rank: of several, the least or the greatest. */
  long mostFrequent(boolean greatest) {
    sort(0, size);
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
    return search(0, size, rank, true) - search(0, size, rank, false);
  }

  /** The end of the sorted ranks that are below one, or also equal to it. */
  private int search(int from, int to, long rank, boolean orEqual) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      if (ranks[middle] < rank || (orEqual && ranks[middle] == rank)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void sort(int from, int to) {
    if (to - from < query.threshold(Threshold.PARALLEL_RUN_ROWS)) {
      Arrays.sort(ranks, from, to);
      return;
    }
    try (Reservation scratch = memory.child()) {
      long[] keys = ranks;
      if (from > 0) {
        keys = scratch.longs(to - from);
        System.arraycopy(ranks, from, keys, 0, to - from);
      }
      System.arraycopy(
          RadixSort.sort(query, keys, to - from, scratch).keys(), 0, ranks, from, to - from);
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
