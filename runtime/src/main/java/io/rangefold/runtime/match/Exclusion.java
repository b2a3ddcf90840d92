package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;

/**
 * A condition such as {@code a.id <> b.id}, made of integers: two rows pass if their labels differ.
 *
 * @param count all labels are less than this
 */
record Exclusion(Sides<int[]> labels, int count) {

  /** Labels the rows by the keys of a match that has one equality and nothing else. */
  static Exclusion of(Query query, Match equality, Sides<Relation> inputs, Reservation memory) {
    try (Reservation scratch = memory.child()) {
      Clusters clusters = Matcher.clusters(query, equality, inputs, scratch);
      Sides<int[]> labels =
          Sides.of(side -> requireNonNull(clusters.of(side, inputs.get(side), memory)));
      // The keys that were not numbered are all on one side, and so can share a label.
      Side other = clusters.side().other();
      int[] sought = labels.get(other);
      query.parallelRanges(
          inputs.get(other).rows(),
          (from, to) ->
              RowLists.replaceNegative(sought, from, to - from, clusters.count(), sought, from));
      return new Exclusion(labels, clusters.count() + 1);
    }
  }

  /** The most rows of one side that are equal to any one row of the other. */
  int mostFrequent(Side side, int rows, Reservation memory) {
    int[] counts = memory.zeroedInts(count);
    int[] own = labels.get(side);
    int most = 0;
    for (int row = 0; row < rows; row++) {
      // The last label is that of the keys which the other side lacks.
      most = own[row] < 0 || own[row] == count - 1 ? most : Math.max(most, ++counts[own[row]]);
    }
    memory.free(counts);
    return most;
  }

  /** The labels of a layer's rows of one side, by ordinal or by range. */
  int[] arranged(Query query, Layer layer, Side side, Reservation memory) {
    return layer.arrange(query, side, labels.get(side), memory);
  }
}
