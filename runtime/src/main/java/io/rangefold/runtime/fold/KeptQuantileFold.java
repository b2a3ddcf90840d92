package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.Selections;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.WorkingSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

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
    if (input.kept().isSlice()) {
      input.targets().forEach(target -> of(target).foldSlices(input, target));
      return;
    }
    int rows = input.kept().rows.rows();
    long[] pairs = QuantileFold.sizes(input, null, rows, input.memory().ints(rows));
    for (HolisticInput.Target target : input.targets()) {
      try (Reservation scratch = input.memory().child()) {
        of(target).fold(input.within(scratch), pairs, target.slots());
      }
    }
  }

  private static KeptQuantileFold of(HolisticInput.Target target) {
    return (KeptQuantileFold) target.partial().requireHolistic();
  }

  /** Partitions the slices of one group anew, by value. */
  private void foldSlices(HolisticInput input, HolisticInput.Target target) {
    KeptPiece kept = input.kept();

    BiFunction<Relation, Reservation, Relation> keys =
        (rows, memory) -> values(input, rows, () -> countPairs(input, rows, memory), memory);
    try (SideSplit split =
        new SideSplit(
            kept.inputs, kept.plan.kept(), kept.slices(), value.types(), keys, input.memory())) {
      List<WeightedQuantiles.Part> parts =
          split.ranges().stream()
              .flatMap(range -> range.pieces().stream())
              .map(piece -> part(input, piece))
              .toList();
      new WeightedQuantiles(input, value.types(), parts).fold(List.of(target), List.of(call));
    }
  }

  private WeightedQuantiles.Part part(HolisticInput input, Piece piece) {
    return action -> {
      try (Reservation memory = input.memory().child()) {
        Relation rows = piece.load(memory);
        long[] pairs = countPairs(input, rows, memory);
        action.accept(values(input, rows, () -> pairs, memory), pairs);
      }
    };
  }

  /** For any kept rows, the number of their pairs in which the partial's argument is not NULL. */
  private static long[] countPairs(HolisticInput input, Relation rows, Reservation memory) {

    KeptPiece kept = input.kept().sibling(Piece.of(rows, memory), memory);
    long[] counts = memory.zeroedLongs(rows.rows());
    int[] owners = memory.ints(rows.rows());
    for (HolisticInput.Part part : input.parts()) {
      part.visit(
          own -> {
            try (Reservation scratch = memory.child()) {
              FoldPairs pairs =
                  new FoldPairs(kept, input.fold(), own.folded(), own.arguments(), null, scratch);
              QuantileFold.add(
                  QuantileFold.byGroup(input, pairs, null, owners).sizes(), rows.rows(), counts);
            }
          });
    }
    return counts;
  }

  /** The values of some kept rows. Only those that have a pair may fail. */
  private Relation values(
      HolisticInput input, Relation rows, Supplier<long[]> pairs, Reservation memory) {
    return Terms.evaluate(
        input.query(), value, rows, () -> paired(pairs.get(), rows.rows(), memory), memory);
  }

  private void fold(HolisticInput input, long[] pairs, Accumulator slots) {
    Relation rows = input.kept().rows;
    long[] weights = input.memory().longs(rows.rows());
    Relation values = values(input, rows, () -> pairs, input.memory());
    long[] sizes = input.memory().zeroedLongs(input.groupCount());
    int[] owners = input.memory().zeroedInts(input.groupCount());
    for (int row = 0; row < rows.rows(); row++) {
      weights[row] = values.column(0).isNull(row) ? 0 : pairs[row];
      if (weights[row] > 0) {
        sizes[groupOf(input, row)] += weights[row];
        owners[groupOf(input, row)] = row;
      }
    }
    List<SortKey> byValue = SortKey.ascending(value.types());
    int[] order = SortOrder.of(input.query(), values, byValue, input.memory()).order();
    QuantileResults results = new QuantileResults(input, call, input.groupCount(), sizes, owners);
    results.wanted().forEach(wanted -> select(input, order, weights, wanted));
    results.write(values, slots);
  }

  private static boolean[] paired(long[] pairs, int rows, Reservation memory) {
    boolean[] paired = memory.flags(rows);
    for (int row = 0; row < rows; row++) {
      paired[row] = pairs[row] > 0;
    }
    return paired;
  }

  private static void select(HolisticInput input, int[] order, long[] weights, Selections wanted) {
    input.query().checkCancelled();
    int rows = input.kept().rows.rows();
    for (int i = 0; i < rows; i++) {
      wanted.pass(groupOf(input, order[i]), order[i], weights[order[i]]);
    }
    input.query().counters().touch(rows);
  }

  private static int groupOf(HolisticInput input, int row) {
    Labels groups = input.groups();
    return groups == null ? row : groups.of()[row];
  }
}
