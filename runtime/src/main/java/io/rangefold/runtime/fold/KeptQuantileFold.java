package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.Selections;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.WorkingSet;
import java.util.List;

/**
 * A quantile of a value of the kept side, which counts once for each pair of its row in which the
 * partial's argument is not NULL. The rows are sorted by value, and each group adds up its rows'
 * counts until it passes the wanted index.
 *
 * @param value over a kept row
 */
public record KeptQuantileFold(QuantileCall call, Projection value) implements HolisticFold {
  /** A row's value, its weight, and its place in the sort. */
  private static final WorkingSet WORK = new WorkingSet(SortOrder.WORK_BYTES_PER_ROW + 24, 1);

  @Override
  public WorkingSet workingSet(FoldPlan.Fold fold, Side side, Side kept) {
    WorkingSet counting = new QuantileFold(call).workingSet(fold, side, kept);
    return side == kept ? counting.plus(WORK) : counting;
  }

  @Override
  public void fold(HolisticInput input) {
    int rows = input.kept().rows.rows();
    long[] pairs = QuantileFold.sizes(input, null, rows, input.memory().ints(rows));
    for (HolisticInput.Target target : input.targets()) {
      try (Reservation scratch = input.memory().child()) {
        ((KeptQuantileFold) target.partial().requireHolistic())
            .fold(input.within(scratch), pairs, target.slots());
      }
    }
  }

  private void fold(HolisticInput input, long[] pairs, Accumulator slots) {
    Relation rows = input.kept().rows;
    long[] weights = input.memory().longs(rows.rows());
    Relation values =
        Terms.evaluate(input.query(), value, rows, () -> paired(input, pairs), input.memory());
    long[] sizes = input.memory().zeroedLongs(input.groupCount());
    int[] owners = input.memory().zeroedInts(input.groupCount());
    for (int row = 0; row < rows.rows(); row++) {
      weights[row] = values.column(0).isNull(row) ? 0 : pairs[row];
      if (weights[row] > 0) {
        sizes[groupOf(input, row)] += weights[row];
        owners[groupOf(input, row)] = row;
      }
    }
    List<SortKey> byValue = List.of(SortKey.ascending(0, value.types().get(0)));
    int[] order = SortOrder.of(input.query(), values, byValue, input.memory()).order();
    QuantileResults results = new QuantileResults(input, call, input.groupCount(), sizes, owners);
    results.wanted().forEach(wanted -> select(input, order, weights, wanted));
    results.write(values.column(0), slots);
  }

  private static boolean[] paired(HolisticInput input, long[] weights) {
    boolean[] paired = input.memory().flags(input.kept().rows.rows());
    for (int row = 0; row < input.kept().rows.rows(); row++) {
      paired[row] = weights[row] > 0;
    }
    return paired;
  }

  private static void select(HolisticInput input, int[] order, long[] weights, Selections wanted) {
    input.query().checkCancelled();
    int rows = input.kept().rows.rows();
    for (int i = 0; i < rows; i++) {
      int group = groupOf(input, order[i]);
      if (wanted.indexes()[group] >= 0) {
        wanted.indexes()[group] -= weights[order[i]];
        wanted.rows()[group] = order[i];
      }
    }
    input.query().counters().touch(rows);
  }

  private static int groupOf(HolisticInput input, int row) {
    Labels groups = input.groups();
    return groups == null ? row : groups.of()[row];
  }
}
