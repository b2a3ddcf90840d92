package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Selections;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Quantiles of one group that is {@linkplain SlicedGroups cut into slices}. A row's value counts
 * once for each of its pairs, and those weights add up over the pieces of the other side. One pass
 * sums the weights of each part, and only a part that holds a wanted index is read again and
 * sorted.
 *
 * @param parts the rows of the side that has the values, in ascending ranges of them
 */
record WeightedQuantiles(HolisticInput input, List<DataType> types, List<Part> parts) {
  /** Rows that fit in memory. */
  interface Part {
    /** Gives an action the values, and the number of pairs of each row. */
    void visit(BiConsumer<Relation, long[]> action);
  }

  /** Computes a quantile for each target. */
  void fold(List<HolisticInput.Target> targets, List<QuantileCall> calls) {
    long[] totals = parts.stream().mapToLong(WeightedQuantiles::total).toArray();
    long[] size = {Arrays.stream(totals).sum()};
    int[] owner = {input.sliceOwner()};
    List<QuantileResults> results =
        calls.stream().map(call -> new QuantileResults(input, call, 1, size, owner)).toList();
    SpilledSelections selections = new SpilledSelections(results, types, 1, input.memory());
    for (int i = 0; i < totals.length; i++) {
      long total = totals[i];
      List<Selections> within =
          selections.wanted().stream()
              .filter(each -> each.countBelow(0, total) > each.countBelow(0, 0))
              .toList();
      if (!within.isEmpty()) {
        parts
            .get(i)
            .visit(
                (values, weights) -> {
                  select(values, weights, within);
                  selections.keep(values);
                });
      }
      selections.advance(new long[] {total});
    }
    selections.write(targets);
  }

  private static long total(Part part) {
    long[] total = {0};
    part.visit(
        (values, weights) -> {
          for (int row = 0; row < values.rows(); row++) {
            total[0] += weight(values, weights, row);
          }
        });
    return total[0];
  }

  private void select(Relation values, long[] weights, List<Selections> wanted) {
    try (Reservation scratch = input.memory().child()) {
      List<SortKey> byValue = SortKey.ascending(types);
      int[] order = SortOrder.of(input.query(), values, byValue, scratch).order();
      for (Selections each : wanted) {
        long first = each.indexes()[0];
        for (int i = 0; i < values.rows(); i++) {
          each.pass(0, order[i], weight(values, weights, order[i]));
        }
        each.indexes()[0] = first;
      }
    }
  }

  private static long weight(Relation values, long[] weights, int row) {
    return values.column(0).isNull(row) ? 0 : weights[row];
  }
}
