package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.value.Days;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds from the data whether a plan can be folded, where the query alone does not settle it. */
record Foldability(FoldPlan plan, JoinInputs inputs) {

  /** Whether the pairs may be needed, or be cheaper, whatever the columns' statistics say. */
  static boolean isInDoubt(FoldPlan plan) {
    return plan.isHolistic()
        || plan.hasFoldedKeys()
        || !plan.splitDoubles().left().types().isEmpty()
        || !plan.splitDoubles().right().types().isEmpty();
  }

  /** Whether there is one match to fold, and nothing to learn from the folded side as a whole. */
  boolean needsOneSideOnly() {
    return plan.matches().size() == 1
        && !plan.kind().keepsUnmatched(plan.folded())
        && !isInDoubt(plan)
        && !hasFilteredRanges()
        && doubtfulDates() == null;
  }

  /**
   * The dates that a sum subtracts, if an infinite one could have only partners whose value is
   * NULL. The pairs would then give NULL, where the fold fails to count the date's days.
   */
  @Nullable Sides<Projection> doubtfulDates() {
    Sides<Projection> dates = plan.splitDates();
    for (Side side : Side.values()) {
      if (dates != null
          && !facts(dates, side).allMatch(Foldability::isFinite)
          && Stream.concat(inputs.facts(side.other()).stream(), facts(dates, side.other()))
              .anyMatch(ColumnFacts::nullable)) {
        return dates;
      }
    }
    return null;
  }

  /** Only a {@link Matcher} can tell whether a row on which a filter fails has a match. */
  private boolean hasFilteredRanges() {
    return plan.matches().stream()
        .filter(match -> !match.dimensions().isEmpty())
        .anyMatch(match -> !match.filters().left().isEmpty() || !match.filters().right().isEmpty());
  }

  private Stream<ColumnFacts> facts(Sides<Projection> dates, Side side) {
    Projection days = dates.get(side);
    return IntStream.range(0, days.types().size())
        .mapToObj(output -> days.facts(output, inputs.facts(side)::get));
  }

  private static boolean isFinite(ColumnFacts days) {
    return Days.isDate(days.min()) && Days.isDate(days.max());
  }
}
