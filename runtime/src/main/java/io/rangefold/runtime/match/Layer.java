package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.Relation;
import org.jspecify.annotations.Nullable;

/**
 * Some of a join's pairs: rows of the ordered side have ordinals, and rows of the other, the probe
 * side, each match a range of them. No row occurs twice on either side.
 *
 * @param order the row at each ordinal, or null if rows are their own ordinals
 * @param probes the row of each range, or null if range {@code i} belongs to row {@code i}
 * @param memory what the layer alone holds. Whoever takes the layer may add to it, and closes it.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Layer(
    Side ordered,
    int @Nullable [] order,
    int @Nullable [] probes,
    Ranges ranges,
    Reservation memory) {

  /** A column of either side, numbered by ordinal or by range. */
  public Column arrange(Query query, Side side, Column column) {
    int[] rows = rows(side);
    return rows == null
        ? column
        : Relation.reorder(
            query, column, rows, side == ordered ? ranges.end() : ranges.count(), memory);
  }

  /** The row behind each ordinal or range of a side, or null if it is that number itself. */
  public int @Nullable [] rows(Side side) {
    return side == ordered ? order : probes;
  }

  /** Flags the rows of a side that are in a pair. O(ordinals + ranges). */
  public void markMatched(Side side, boolean[] matched) {
    int[] rows = rows(side);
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
