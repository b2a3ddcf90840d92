package io.rangefold.runtime.group;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnArrays;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.relation.RadixPartitioner;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Brings rows together by one integer key with few values, in a stable counting sort that moves the
 * columns themselves. It spares the order of a general sort, and the cache misses of gathering by
 * it.
 */
final class KeyBuckets {
  private final Query query;
  private final long[] keys;
  private final long least;
  private final int rows;

  /** For each task and key, the number of its rows, and then the place of the next. */
  private final int[][] places;

  private KeyBuckets(Query query, long[] keys, int rows, MinMax range) {
    this.query = query;
    this.keys = keys;
    this.rows = rows;
    least = range.min();
    places = new int[RadixPartitioner.tasks(query, rows)][(int) (range.max() - least) + 1];
  }

  /** The runs of some columns in the order of the key, or null if the key does not suit. */
  static GroupedRows.@Nullable Runs runs(
      Query query, Column key, DataType type, Relation columns, Reservation memory) {
    if (!type.isIntegerWord() || key.nulls() != null) {
      return null;
    }
    MinMax range = MinMax.of(query, key.words(), 0, columns.rows());
    if (range.ascending() || range.bits() > query.threshold(Threshold.SCATTERED_KEY_BITS)) {
      return null;
    }
    query.counters().note("counting sort");
    return new KeyBuckets(query, key.words(), columns.rows(), range).sort(columns, memory);
  }

  private GroupedRows.Runs sort(Relation columns, Reservation memory) {
    query.parallel(places.length, task -> count(first(task), first(task + 1), places[task]));
    int[] starts = RadixPartitioner.allot(places, 0);
    Column[] sources = columns.columns();
    ColumnArrays[] targets = new ColumnArrays[sources.length];
    Arrays.setAll(targets, i -> ColumnArrays.like(sources[i], rows, memory));
    query.parallel(places.length, task -> scatter(task, sources, targets));
    query.counters().touch(2L * rows);
    Column[] sorted = new Column[sources.length];
    Arrays.setAll(sorted, i -> targets[i].asCopyOf(sources[i]));
    return withoutEmpty(starts, new Relation(rows, sorted), memory);
  }

  private GroupedRows.Runs withoutEmpty(int[] starts, Relation sorted, Reservation memory) {
    long[] present = memory.longs(starts.length);
    int groups = 0;
    for (int bucket = 0; bucket + 1 < starts.length; bucket++) {
      if (starts[bucket] < starts[bucket + 1]) {
        present[groups] = least + bucket;
        starts[groups++] = starts[bucket];
      }
    }
    starts[groups] = rows;
    return new GroupedRows.Runs(
        new Relation(groups, Column.ofWords(present, null)), sorted, starts);
  }

  private int first(int task) {
    return RadixPartitioner.cut(rows, task, places.length);
  }

  private void count(int from, int to, int[] counts) {
    for (int row = from; row < to; row++) {
      counts[(int) (keys[row] - least)]++;
    }
  }

  private void scatter(int task, Column[] sources, ColumnArrays[] targets) {
    int[] batch = new int[Batch.MAX_ROWS];
    for (int from = first(task), end = first(task + 1); from < end; from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, end - from);
      locate(from, count, places[task], batch);
      for (int i = 0; i < sources.length; i++) {
        targets[i].scatter(sources[i], from, count, batch);
      }
    }
  }

  private void locate(int from, int count, int[] next, int[] batch) {
    for (int i = 0; i < count; i++) {
      batch[i] = next[(int) (keys[from + i] - least)]++;
    }
  }
}
