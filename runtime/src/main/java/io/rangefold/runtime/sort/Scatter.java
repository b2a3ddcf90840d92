package io.rangefold.runtime.sort;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;

/**
 * A stable partition of rows into a few buckets, by which any column can be moved. Moving reads in
 * order and writes one stream for each bucket, which costs a fraction of a gather's cache misses.
 */
public final class Scatter {
  /** More output streams than this thrash the TLB. */
  static final int MAX_BUCKET_BITS = 9;

  private static final int MIN_TASK_ROWS = 1 << 13;

  private final Query query;
  private final int rows;
  private final int[] places;
  private final int[] starts;

  /** Names buckets. */
  public interface Buckets {
    /** Writes the buckets of the rows {@code [from, to)} to the same places of an array. */
    void write(int from, int to, int[] buckets);
  }

  private Scatter(Query query, int rows, int[] places) {
    this.query = query;
    this.rows = rows;
    this.places = places;
    starts = new int[] {0, rows};
  }

  /** A permutation that is known already: each row's place. */
  public static Scatter to(Query query, int[] places, int rows) {
    return new Scatter(query, rows, places);
  }

  public Scatter(Query query, int rows, int bucketCount, Buckets buckets, Reservation memory) {
    this.query = query;
    this.rows = rows;
    places = memory.ints(rows);
    int tasks = tasks(query, rows);
    int[][] next = new int[tasks][bucketCount];
    query.parallel(
        tasks,
        task -> {
          buckets.write(cut(rows, task, tasks), cut(rows, task + 1, tasks), places);
          count(cut(rows, task, tasks), cut(rows, task + 1, tasks), next[task]);
        });
    starts = allot(next, 0);
    query.parallel(
        tasks, task -> place(cut(rows, task, tasks), cut(rows, task + 1, tasks), next[task]));
    query.counters().touch(rows);
  }

  /** Where each bucket starts, and then the number of rows. */
  public int[] starts() {
    return starts;
  }

  /** The row at each place. */
  public int[] order(Reservation memory) {
    int[] order = memory.ints(rows);
    move(
        (from, to) -> {
          for (int row = from; row < to; row++) {
            order[places[row]] = row;
          }
        });
    return order;
  }

  public long[] apply(long[] values, Reservation memory) {
    long[] moved = memory.longs(rows);
    move(
        (from, to) -> {
          for (int row = from; row < to; row++) {
            moved[places[row]] = values[row];
          }
        });
    return moved;
  }

  public int[] apply(int[] values, Reservation memory) {
    int[] moved = memory.ints(rows);
    move(
        (from, to) -> {
          for (int row = from; row < to; row++) {
            moved[places[row]] = values[row];
          }
        });
    return moved;
  }

  public boolean[] apply(boolean[] flags, Reservation memory) {
    boolean[] moved = memory.flags(rows);
    move(
        (from, to) -> {
          for (int row = from; row < to; row++) {
            if (flags[row]) {
              moved[places[row]] = true;
            }
          }
        });
    return moved;
  }

  /** Into how many stretches the rows of a partitioning pass are cut. */
  static int tasks(Query query, int rows) {
    return Math.max(1, Math.min(Math.max(query.threads() * 4, rows >>> 19), rows / MIN_TASK_ROWS));
  }

  static int cut(int rows, int task, int tasks) {
    return (int) ((long) rows * task / tasks);
  }

  /**
   * Turns each task's count for each bucket into its first place there. Returns the buckets'
   * starts.
   */
  static int[] allot(int[][] counts, int base) {
    int[] starts = new int[counts[0].length + 1];
    int next = base;
    for (int bucket = 0; bucket < counts[0].length; bucket++) {
      starts[bucket] = next;
      for (int[] task : counts) {
        int size = task[bucket];
        task[bucket] = next;
        next += size;
      }
    }
    starts[counts[0].length] = next;
    return starts;
  }

  /** Long stretches keep threads from writing to the same cache lines. */
  private void move(Query.RangeTask task) {
    int tasks = tasks(query, rows);
    query.parallel(tasks, i -> task.run(cut(rows, i, tasks), cut(rows, i + 1, tasks)));
  }

  private void count(int from, int to, int[] counts) {
    for (int row = from; row < to; row++) {
      counts[places[row]]++;
    }
  }

  private void place(int from, int to, int[] next) {
    for (int row = from; row < to; row++) {
      places[row] = next[places[row]]++;
    }
  }
}
