package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.range.DistinctCounts;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.spill.WorkingSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** COUNT(DISTINCT) over pairs that are one layer. The counts of parts add up. */
public record DistinctFold() implements HolisticFold {
  /** For the labels of the values, the union of the ranges, and their order. */
  private static final WorkingSet WORK = WorkingSet.DISTINCT_KEYS.plus(24);

  @Override
  public WorkingSet workingSet(FoldPlan.Fold fold, Side side, Side kept) {
    return side == kept ? WorkingSet.of(WORK.bytesPerRow()) : WORK;
  }

  @Override
  public void fold(HolisticInput input) {
    boolean[] counted =
        input.parts().size() > 1 ? input.memory().flags(input.kept().rows.rows()) : null;
    for (HolisticInput.Part part : input.parts()) {
      if (counted != null && !part.continuesValue()) {
        Arrays.fill(counted, false);
      }
      part.visit(
          pairs ->
              pairs.forEachLayer(
                  layer -> count(input, input.arguments(pairs).column(0), layer, counted)));
    }
  }

  /** Flags the groups that it counts for, and passes over those that are flagged already. */
  private static void count(
      HolisticInput input, Column argument, Layer layer, boolean @Nullable [] counted) {
    Side kept = input.kept().plan.kept();
    boolean forward = layer.ordered() != kept;
    Ranges ranges = layer.ranges();
    int end = forward ? ranges.count() : ranges.end();
    int[] order = layer.of(kept).rows();
    Labels groups = input.groups();
    Labels arranged = groups;
    if (groups != null && order != null) {
      arranged = new Labels(layer.memory().ints(end), groups.count());
      RowLists.gather(groups.of(), order, 0, end, arranged.of());
    }
    Column values = layer.arrange(input.query(), kept.other(), argument);
    DistinctCounts distinct = new DistinctCounts(input.query(), layer.memory());
    Folded counts =
        forward
            ? distinct.forward(values, input.type(), ranges, arranged)
            : distinct.reverse(values, input.type(), ranges, arranged);
    Folded.Reader reader = counts.newReader();
    int[] rows = new int[Batch.MAX_ROWS];
    for (int from = forward ? 0 : ranges.first(); from < end; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, end - from);
      Partials.rows(order, from, count, rows);
      Column[] states = reader.states(from, count);
      for (int i = 0; counted != null && i < count; i++) {
        int group = groups == null ? rows[i] : groups.of()[rows[i]];
        long[] words = states[0].words();
        words[i] = counted[group] ? 0 : words[i];
        counted[group] |= words[i] > 0;
      }
      input.targets().forEach(target -> target.slots().merge(rows, states, count));
    }
  }
}
