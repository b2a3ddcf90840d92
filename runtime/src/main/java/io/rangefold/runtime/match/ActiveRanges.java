package io.rangefold.runtime.match;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;

/**
 * Probe rows with what is left of their ranges, from which one layer after another is peeled. A row
 * whose range has become empty is dropped, and costs nothing more.
 */
final class ActiveRanges {

  final int[] rows;
  final int[] starts;
  final int[] ends;
  private final Query query;
  private final Reservation memory;
  private int count;
  private long width;

  /** Writes the part of each of the ranges {@code [from, to)} that goes, and updates the rest. */
  interface Peeler {
    void peel(int from, int to, int[] peeledStarts, int[] peeledEnds);
  }

  private ActiveRanges(Query query, int capacity, Reservation memory) {
    this.query = query;
    this.memory = memory;
    rows = memory.ints(capacity);
    starts = memory.ints(capacity);
    ends = memory.ints(capacity);
  }

  /** The ranges of a layer, with the given ordinal as 0. */
  static ActiveRanges of(Query query, Layer layer, int first, Reservation memory) {
    Ranges ranges = layer.ranges();
    ActiveRanges active = new ActiveRanges(query, ranges.count(), memory);
    active.count = ranges.count();

    layer.probes().list(0, active.count, active.rows);
    RowLists.shift(-first, ranges.starts(), active.count, active.starts, 0);
    RowLists.shift(-first, ranges.ends(), active.count, active.ends, 0);
    active.dropEmpty();
    return active;
  }

  int count() {
    return count;
  }

  /** The number of pairs that are left. */
  long width() {
    return width;
  }

  /** A layer of the parts that a peeler takes off, in an order of so many ordinals. */
  Layer peel(Side ordered, Arrangement order, int ordinals, Peeler peeler) {
    ActiveRanges peeled = new ActiveRanges(query, count, memory.child());
    query.parallelRanges(count, (from, to) -> peeler.peel(from, to, peeled.starts, peeled.ends));
    query.counters().touch(count);
    peeled.keepFilled(rows, count);
    dropEmpty();
    return new Layer(
        ordered,
        order,
        Arrangement.of(peeled.rows),
        Ranges.of(query, peeled.starts, peeled.ends, peeled.count, ordinals),
        peeled.memory);
  }

  void dropEmpty() {
    keepFilled(rows, count);
  }

  /** Moves those of so many ranges that are not empty to the front, and writes their rows. */
  private void keepFilled(int[] owners, int size) {
    int kept = 0;
    long sum = 0;
    for (int i = 0; i < size; i++) {
      int start = starts[i];
      int end = ends[i];
      int filled = (start - end) >> 31;
      starts[kept] = start;
      ends[kept] = end;
      rows[kept] = owners[i];
      kept -= filled;
      sum += (end - start) & filled;
    }
    count = kept;
    width = sum;
  }
}
