package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.relation.RadixPartitioner;

/**
 * Some of a join's pairs: rows of the ordered side have ordinals, and rows of the other, the probe
 * side, each match a range of them. No row occurs twice on either side, but see {@link
 * TestedPairs}.
 *
 * @param order the rows behind the ordinals
 * @param probes the rows behind the ranges
 * @param memory what the layer alone holds. Whoever takes the layer may add to it, and closes it.
 */
public record Layer(
    Side ordered, Arrangement order, Arrangement probes, Ranges ranges, Reservation memory) {
  private static final int LOCAL_STRETCH_BITS = 7;

  /** A column of either side, numbered by ordinal or by range. */
  public Column arrange(Query query, Side side, Column column) {
    return of(side).apply(query, column, side == ordered ? ranges.end() : ranges.count(), memory);
  }

  /** The same for integers, which are not copied if they are in order already. */
  public int[] arrange(Query query, Side side, int[] values, Reservation target) {
    int[] rows = of(side).rows();
    if (rows == null) {
      return values;
    }
    int count = side == ordered ? ranges.end() : ranges.count();
    int[] arranged = target.ints(count);
    query.parallelRanges(count, (from, to) -> RowLists.gather(values, rows, from, to, arranged));
    return arranged;
  }

  /** The ordinals and ranges that a pass over the layer reads. */
  long rows() {
    return (long) ranges.span() + ranges.count();
  }

  /** A part of each of the ranges. */
  Ranges subranges(Query query, int[] starts, int[] ends) {
    return Ranges.of(query, starts, ends, ranges.count(), Integer.MAX_VALUE);
  }

  /** The same rows in the same orders, with other ranges. */
  public Layer with(Ranges others, Reservation own) {
    return new Layer(ordered, order, probes, others, own);
  }

  public Arrangement of(Side side) {
    return side == ordered ? order : probes;
  }

  /** The pairs whose ordered row has one label. O(ordinals + ranges), with no search. */
  public Layer labelled(Query query, int[] labelOfRow, int label, Reservation target) {
    int[] before = target.ints(ranges.end() + 1);
    int[] members = target.ints(ranges.end() + 1);
    list(labelOfRow, label, before, members);
    query.counters().touch(ranges.end() + 2L * ranges.count());
    return new Layer(
        ordered, Arrangement.of(members), probes, ranges.renumber(query, before, target), target);
  }

  /** Lists the rows with a label, and counts those before each ordinal. */
  private void list(int[] labelOfRow, int label, int[] before, int[] members) {
    int[] rows = order.rows();
    int size = 0;
    for (int ordinal = 0, end = ranges.end(); ordinal < end; ordinal++) {
      int row = rows == null ? ordinal : rows[ordinal];
      before[ordinal] = size;
      members[size] = row;
      size += ((labelOfRow[row] ^ label) - 1) >>> 31;
    }
    before[ranges.end()] = size;
  }

  /**
   * The same pairs, with the probe rows partitioned by where their ranges begin, so that the
   * ordered side is read one cached stretch after another. O(ranges). The probe rows must be in
   * their own order.
   */
  public Layer partitioned(Query query) {
    int shift = Math.max(0, MinMax.bitsOf(ranges.end()) - LOCAL_STRETCH_BITS);
    RadixPartitioner.Buckets stretches =
        (from, to, buckets) -> {
          for (int i = from; i < to; i++) {
            buckets[i] = Math.min(ranges.starts()[i], ranges.end()) >>> shift;
          }
        };
    RadixPartitioner scatter =
        new RadixPartitioner(
            query, ranges.count(), (ranges.end() >>> shift) + 1, stretches, memory);
    Ranges moved = ranges.scattered(scatter, memory);
    return new Layer(ordered, order, Arrangement.of(scatter, memory), moved, memory);
  }

  /** Adds to the count of each row of a side the number of its pairs. O(ordinals + ranges). */
  public void countMatches(Side side, long[] counts) {
    int[] rows = of(side).rows();
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    if (side != ordered) {
      for (int i = 0; i < ranges.count(); i++) {
        counts[rows == null ? i : rows[i]] += Math.max(0, ends[i] - starts[i]);
      }
      return;
    }
    int[] changes = memory.zeroedInts(ranges.end() + 1);
    for (int i = 0; i < ranges.count(); i++) {
      if (starts[i] < ends[i]) {
        changes[starts[i]]++;
        changes[ends[i]]--;
      }
    }
    for (int ordinal = ranges.first(), open = 0; ordinal < ranges.end(); ordinal++) {
      open += changes[ordinal];
      counts[rows == null ? ordinal : rows[ordinal]] += open;
    }
    memory.free(changes);
  }

  /** Flags the rows of a side that are in a pair. O(ordinals + ranges). */
  public void markMatched(Side side, boolean[] matched) {
    int[] rows = of(side).rows();
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    if (side != ordered) {
      for (int i = 0; i < ranges.count(); i++) {
        matched[rows == null ? i : rows[i]] |= starts[i] < ends[i];
      }
      return;
    }
    int[] reach = memory.zeroedInts(ranges.end() + 1);
    for (int i = 0; i < ranges.count(); i++) {
      int start = Math.min(starts[i], ranges.end());
      reach[start] = Math.max(reach[start], starts[i] < ends[i] ? ends[i] : 0);
    }
    for (int ordinal = ranges.first(), end = 0; ordinal < ranges.end(); ordinal++) {
      end = Math.max(end, reach[ordinal]);
      matched[rows == null ? ordinal : rows[ordinal]] |= ordinal < end;
    }
    memory.free(reach);
  }
}
