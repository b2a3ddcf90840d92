package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;

/**
 * Some of a join's pairs: rows of the ordered side have ordinals, and rows of the other, the probe
 * side, each match a range of them. No row occurs twice on either side.
 *
 * @param order the rows behind the ordinals
 * @param probes the rows behind the ranges
 * @param memory what the layer alone holds. Whoever takes the layer may add to it, and closes it.
 */
public record Layer(
    Side ordered, Arrangement order, Arrangement probes, Ranges ranges, Reservation memory) {
  /** A column of either side, numbered by ordinal or by range. */
  public Column arrange(Query query, Side side, Column column) {
    return of(side).apply(query, column, side == ordered ? ranges.end() : ranges.count(), memory);
  }

  public Arrangement of(Side side) {
    return side == ordered ? order : probes;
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
