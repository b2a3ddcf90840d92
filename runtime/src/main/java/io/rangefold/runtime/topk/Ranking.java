package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RowOrder;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An order of a layer's ordinals by keys of any type, which finds the first of any range without
 * sorting them. Of ordinals that tie, the later comes first. Thread-safe.
 */
final class Ranking {
  private final Query query;
  private final Reservation memory;
  private final Column[] columns;
  private final int size;
  private final boolean hasKeys;
  private final RowOrder order;
  private final long[] prefixes;
  private final int scannedRows;
  private volatile @Nullable RangeMinima minima;

  /** Takes the keys' values by ordinal. O(ordinals). */
  Ranking(Query query, Relation values, List<SortKey> keys, Reservation memory) {
    this.query = query;
    this.memory = memory;
    columns = values.columns();
    hasKeys = !keys.isEmpty();
    size = hasKeys ? values.rows() : 0;
    order = new RowOrder(keys);
    scannedRows = query.threshold(Threshold.SCANNED_PEER_ROWS);
    prefixes = memory.longs(size);
    query.parallelRanges(size, (from, to) -> writePrefixes(values, from, to));
  }

  private void writePrefixes(Relation values, int start, int end) {
    long[] batch = new long[Batch.MAX_ROWS];
    values.forEachBatch(
        query,
        start,
        end,
        (slice, from, count) -> {
          order.writePrefixes(slice, count, batch);
          System.arraycopy(batch, 0, prefixes, from, count);
        });
  }

  boolean hasKeys() {
    return hasKeys;
  }

  /** Ordinals whose prefixes differ are in the order of those. */
  long prefix(int ordinal) {
    return hasKeys ? prefixes[ordinal] : 0;
  }

  /** Whether one ordinal comes before another. */
  boolean precedes(int one, int other) {
    if (!hasKeys) {
      return one > other;
    } else if (prefixes[one] != prefixes[other]) {
      return prefixes[one] < prefixes[other];
    }
    int comparison = one == other ? 0 : order.compare(columns, one, columns, other);
    return comparison == 0 ? one > other : comparison < 0;
  }

  boolean arePeers(int one, int other) {
    return !hasKeys
        || (prefixes[one] == prefixes[other] && order.compare(columns, one, columns, other) == 0);
  }

  /** Builds now, on all threads, what ranges of this width would otherwise have one build. */
  void expect(long width) {
    if (hasKeys && width > scannedRows) {
      build();
    }
  }

  /** The first ordinal of a range that is not empty. O(1), once a wide range has cost O(n). */
  int first(int from, int to) {
    if (!hasKeys) {
      return to - 1;
    }
    RangeMinima table = minima;
    if (table != null || to - from > scannedRows) {
      return (table != null ? table : build()).least(from, to);
    }
    int first = from;
    for (int ordinal = from + 1; ordinal < to; ordinal++) {
      first = precedes(ordinal, first) ? ordinal : first;
    }
    return first;
  }

  private synchronized RangeMinima build() {
    RangeMinima table = minima;
    if (table == null) {
      query.counters().note("top-k: table of extremes");
      table = new RangeMinima(query, size, this::precedes, memory);
      minima = table;
    }
    return table;
  }
}
