package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Folds one aggregate of the same rows over any number of sets of ranges. It builds a structure for
 * the first set that repays one, and that structure then serves all the later sets.
 */
public final class ForwardFold {
  private final RangeFoldInput all;
  private @Nullable RangeStructure structure;

  /** A fold for ranges that lie among the ordinals of the given ones, and are no wider. */
  public ForwardFold(
      Query query,
      AggregateFunction function,
      Column[] arguments,
      Ranges extent,
      Reservation memory) {
    all = new RangeFoldInput(query, function, arguments, extent, memory);
  }

  /** The states of some ranges, numbered as they are. */
  public Folded over(Ranges ranges) {
    if (all.function().is(Trait.COUNTS)
        && Arrays.stream(all.arguments()).allMatch(column -> column.nulls() == null)) {
      note("range widths");
      return PrefixSums.widths(ranges);
    }
    RangeFoldInput fold =
        new RangeFoldInput(all.query(), all.function(), all.arguments(), ranges, all.memory());
    if (structure == null && !RangeFold.scanBeatsStructure(fold)) {
      structure = build();
      if (structure == null && !RangeFold.scanBeatsBlockTable(fold)) {
        RunningFold running = RunningFold.of(fold);
        if (running != null) {
          return running.forward();
        }
        note("block table");
        structure = new BlockTable(all).forward();
      }
    }
    if (structure != null) {
      return structure.over(ranges);
    }
    note("scanned ranges");
    return RangeScan.forward(fold);
  }

  /** Returns null if the aggregate has no better structure than those that merge its states. */
  private @Nullable RangeStructure build() {
    if (all.function() instanceof Choice choice) {
      return new RangeChoices(all, choice);
    }
    Lanes lanes = Lanes.of(all, all.ranges().first(), all.ranges().end(), false);
    if (lanes != null) {
      note("prefix sums");
      return new PrefixSums(all, lanes);
    }
    RangeStructure extremes = RangeExtremes.forward(all);
    if (extremes != null) {
      note("table of extremes");
    }
    return extremes;
  }

  private void note(String method) {
    all.query().counters().note(method);
  }
}
