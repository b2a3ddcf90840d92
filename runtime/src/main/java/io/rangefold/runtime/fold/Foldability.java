package io.rangefold.runtime.fold;

import io.rangefold.runtime.error.RangefoldException;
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
import java.util.Arrays;
import java.util.List;

/** Decides from the data whether a plan can be folded, where the query alone does not settle it. */
record Foldability(Query query, FoldPlan plan, JoinInputs inputs, Pieces pieces) {
  /** A product of a few doubles with exponents within this neither overflows nor underflows. */
  private static final int MODERATE_EXPONENT = 200;

  /** Whether {@link #holds} can be false, or a {@link FoldRun} decline. */
  static boolean isInDoubt(FoldPlan plan) {
    return plan.hasDistinct()
        || plan.hasFoldedKeys()
        || !filteredRanges(plan).isEmpty()
        || !plan.splitDoubles().left().types().isEmpty()
        || !plan.splitDoubles().right().types().isEmpty();
  }

  boolean holds() {

    return isModerate(Side.LEFT) && isModerate(Side.RIGHT) && filtersSucceed();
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

  /** A factor may be moved out of a sum of doubles only if no product is infinite, NaN or lost. */
  private boolean isModerate(Side side) {
    Projection doubles = plan.splitDoubles().get(side);
    return doubles.types().isEmpty()
        || pieces.all().get(side).stream().allMatch(piece -> isModerate(piece, doubles));
  }

  private boolean isModerate(Piece piece, Projection doubles) {
    try (Reservation scratch = inputs.memory().child()) {
      Relation terms = Terms.attempt(query, doubles, piece.load(scratch), scratch);
      return terms != null
          && Arrays.stream(terms.columns())
              .allMatch(column -> isModerate(column.words(), terms.rows()));
    }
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
