package io.rangefold.runtime.topk;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Finds the first rows of each group of a relation, by sorting it. */
final class FirstRows {
  private FirstRows() {}

  /** The rows whose RANK in their group is at most {@code count}, by group and then in order. */
  static int[] of(
      Query query,
      Relation rows,
      List<SortKey> groupKeys,
      List<SortKey> order,
      int count,
      Reservation memory) {
    List<SortKey> keys = Stream.concat(groupKeys.stream(), order.stream()).toList();
    try (Reservation scratch = memory.child()) {
      SortOrder sorted = SortOrder.withBreaks(query, rows, keys, groupKeys.size(), scratch);
      int[] listed = sorted.order();
      int kept = 0;
      for (int i = 0, first = 0, firstPeer = 0; i < rows.rows(); i++) {
        byte difference = sorted.breaks()[i];
        first = (difference >> SortOrder.LEADING_KEY_BIT & 1) != 0 ? i : first;
        firstPeer = difference != 0 ? i : firstPeer;
        listed[kept] = listed[i];
        kept += firstPeer - first < count ? 1 : 0;
      }
      return Arrays.copyOf(listed, kept);
    }
  }
}
