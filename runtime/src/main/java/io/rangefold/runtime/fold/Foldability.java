package io.rangefold.runtime.fold;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.value.Days;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds from the data whether a plan can be folded, where the query alone does not settle it. */
record Foldability(FoldPlan plan, JoinInputs inputs) {

  /** A product of a few doubles with exponents within this neither overflows nor underflows. */
  private static final int MODERATE_EXPONENT = 200;

  /** Whether the pairs may be needed, or be cheaper, whatever the columns' statistics say. */
  static boolean isInDoubt(FoldPlan plan) {
    return plan.isHolistic()
        || plan.hasFoldedKeys()
        || !filteredRanges(plan).isEmpty()
        || !plan.splitDoubles().left().types().isEmpty()
        || !plan.splitDoubles().right().types().isEmpty();
  }

  /** Whether there is one match to fold, and nothing to learn from the folded side as a whole. */
  boolean needsOneSideOnly() {
    return plan.matches().size() == 1
        && !plan.kind().keepsUnmatched(plan.folded())
        && !isInDoubt(plan)
        && doubtfulDates() == null;
  }

  /**
   * The dates that a sum subtracts, if an infinite one could have only partners whose value is
   * NULL. The pairs would then give NULL, where the fold fails to count the date's days.
   */
  private @Nullable Sides<Projection> doubtfulDates() {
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

  private Stream<ColumnFacts> facts(Sides<Projection> dates, Side side) {
    Projection days = dates.get(side);
    return IntStream.range(0, days.types().size())
        .mapToObj(output -> days.facts(output, inputs.facts(side)::get));
  }

  private static boolean isFinite(ColumnFacts days) {
    return Days.isDate(days.min()) && Days.isDate(days.max());
  }

  /** Why the fold could give another answer than the pairs, or null if it cannot. */
  @Nullable String obstacle(Pieces pieces) {
    Sides<Projection> dates = doubtfulDates();
    for (Side side : Side.values()) {
      List<Piece> own = pieces.all().get(side);
      if (!all(own, plan.splitDoubles().get(side), Foldability::isModerate)) {
        return "a sum over both sides meets a double that is extreme or not finite";
      } else if (dates != null && !all(own, dates.get(side), Objects::nonNull)) {
        return "a sum of differences meets an infinite date";
      }
    }
    return filtersSucceed(pieces) ? null : "a condition fails on a row that may have no match";
  }

  /**
   * A filter is evaluated before the bounds are searched. If that fails, only the pairs can tell
   * whether the row at fault has a match, and so whether the failure is the query's.
   */
  private boolean filtersSucceed(Pieces pieces) {
    List<Match> matches = filteredRanges(plan);
    for (Piece left : matches.isEmpty() ? List.<Piece>of() : pieces.all().left()) {
      for (Piece right : pieces.partners(Side.LEFT, left)) {
        try (Reservation scratch = inputs.memory().child()) {
          Sides<Relation> rows = new Sides<>(left.load(scratch), right.load(scratch));
          Function<Match, Matcher> prepare = match -> inputs.matcher(match, rows, scratch);
          if (RangefoldException.unlessDataError(() -> matches.stream().map(prepare).toList())
              == null) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static List<Match> filteredRanges(FoldPlan plan) {
    return plan.matches().stream()
        .filter(match -> !match.filters().left().isEmpty() || !match.filters().right().isEmpty())
        .filter(match -> !match.dimensions().isEmpty())
        .toList();
  }

  /** Whether some terms pass a test on every piece. Where they fail, the test is given null. */
  private boolean all(List<Piece> pieces, Projection terms, Predicate<@Nullable Relation> test) {
    for (Piece piece : terms.types().isEmpty() ? List.<Piece>of() : pieces) {
      try (Reservation scratch = inputs.memory().child()) {
        if (!test.test(Terms.attempt(inputs.query(), terms, piece.load(scratch), scratch))) {
          return false;
        }
      }
    }
    return true;
  }

  /** A factor may be moved out of a sum of doubles only if no product is infinite, NaN or lost. */
  private static boolean isModerate(@Nullable Relation doubles) {
    return doubles != null
        && Arrays.stream(doubles.columns())
            .allMatch(column -> isModerate(column.words(), doubles.rows()));
  }

  private static boolean isModerate(long[] doubles, int rows) {
    for (int row = 0; row < rows; row++) {
      double value = Double.longBitsToDouble(doubles[row]);
      if (value != 0 && Math.abs(Math.getExponent(value)) > MODERATE_EXPONENT) {
        return false;
      }
    }
    return true;
  }
}
