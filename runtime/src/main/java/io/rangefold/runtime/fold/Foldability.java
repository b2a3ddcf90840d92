package io.rangefold.runtime.fold;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Decides from the data whether a plan can be folded, where the query alone does not settle it. */
record Foldability(Query query, FoldPlan plan, JoinInputs inputs, Pieces pieces) {
  /** A product of a few doubles with exponents within this neither overflows nor underflows. */
  private static final int MODERATE_EXPONENT = 200;

  /** Whether {@link #holds} can be false, or a {@link FoldRun} decline. */
  static boolean isInDoubt(FoldPlan plan) {
    return plan.hasDistinct()
        || plan.hasFoldedKeys()
        || plan.splitDates() != null
        || !filteredRanges(plan).isEmpty()
        || !plan.splitDoubles().left().types().isEmpty()
        || !plan.splitDoubles().right().types().isEmpty();
  }

  /**
   * Whether an infinite date could have only partners whose value is NULL. The pairs would then
   * give NULL, where the fold fails to count the date's days.
   */
  static boolean doubtsDates(FoldPlan plan, Function<Side, List<ColumnFacts>> inputs) {
    Sides<Projection> dates = plan.splitDates();
    return dates != null
        && Arrays.stream(Side.values())
            .anyMatch(
                side ->
                    !areFinite(dates.get(side), inputs.apply(side))
                        && inputs.apply(side.other()).stream().anyMatch(ColumnFacts::nullable));
  }

  private static boolean areFinite(Projection days, List<ColumnFacts> input) {
    return IntStream.range(0, days.types().size())
        .mapToObj(output -> days.facts(output, input::get))
        .allMatch(facts -> Days.isDate(facts.min()) && Days.isDate(facts.max()));
  }

  boolean holds() {
    Sides<Projection> dates = plan.splitDates();
    for (Side side : Side.values()) {
      if (!all(side, plan.splitDoubles().get(side), Foldability::isModerate)
          || (dates != null && !all(side, dates.get(side), terms -> true))) {
        return false;
      }
    }
    return filtersSucceed();
  }

  /**
   * A filter is evaluated before the bounds are searched. If that fails, only the pairs can tell
   * whether the row at fault has a match, and so whether the failure is the query's.
   */
  private boolean filtersSucceed() {
    List<Match> matches = filteredRanges(plan);
    for (Piece left : matches.isEmpty() ? List.<Piece>of() : pieces.all().left()) {
      for (Piece right : pieces.partners(Side.LEFT, left)) {
        try (Reservation scratch = inputs.memory().child()) {
          Sides<Relation> rows = new Sides<>(left.load(scratch), right.load(scratch));
          matches.forEach(
              match -> new Matcher(query, match, rows, inputs.clustersOf(match), scratch));
        } catch (RangefoldException failure) {
          if (!failure.code().isDataError()) {
            throw failure;
          }
          return false;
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

  /** Whether some terms can be evaluated on every piece of a side, and pass a test. */
  private boolean all(Side side, Projection terms, Predicate<Relation> test) {
    for (Piece piece : terms.types().isEmpty() ? List.<Piece>of() : pieces.all().get(side)) {
      try (Reservation scratch = inputs.memory().child()) {
        Relation values = Terms.attempt(query, terms, piece.load(scratch), scratch);
        if (values == null || !test.test(values)) {
          return false;
        }
      }
    }
    return true;
  }

  /** A factor may be moved out of a sum of doubles only if no product is infinite, NaN or lost. */
  private static boolean isModerate(Relation doubles) {
    return Arrays.stream(doubles.columns())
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
