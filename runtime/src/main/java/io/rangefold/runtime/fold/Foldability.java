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
import java.util.concurrent.atomic.LongAdder;

/** Decides from the data whether a plan can be folded, where the query alone does not settle it. */
record Foldability(Query query, FoldPlan plan, JoinInputs inputs, Pieces pieces) {
  /** A product of a few doubles with exponents within this neither overflows nor underflows. */
  private static final int MODERATE_EXPONENT = 200;

  /** Folding a kept row with one more group costs about as much as visiting this many pairs. */
  private static final int PAIRS_PER_ROW_AND_GROUP = 2;

  private static final int ALWAYS_FOLDED_GROUPS = 2;

  /** Whether {@link #holds} can be false. */
  static boolean isInDoubt(FoldPlan plan) {
    return plan.hasDistinct()
        || plan.hasFoldedKeys()
        || !filteredRanges(plan).isEmpty()
        || !plan.splitDoubles().left().types().isEmpty()
        || !plan.splitDoubles().right().types().isEmpty();
  }

  boolean holds() {
    if (plan.hasDistinct() && !(pieces.isWhole(Side.LEFT) && pieces.isWhole(Side.RIGHT))) {
      return false;
    }
    return isModerate(Side.LEFT)
        && isModerate(Side.RIGHT)
        && filtersSucceed()
        && (!plan.hasFoldedKeys() || hasFewGroups());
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
    return plan.folds().stream()
        .flatMap(fold -> fold.branches().stream())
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

  /** Every kept row meets every group of the folded side, which may be more work than the pairs. */
  private boolean hasFewGroups() {
    Piece piece = pieces.all().get(plan.kept()).get(0);
    List<Piece> partners = pieces.partners(plan.kept(), piece);
    if (partners.isEmpty()) {
      return true;
    }
    try (Reservation scratch = inputs.memory().child()) {
      Relation folded = partners.get(0).load(scratch);
      Folder folder = new Folder(query, plan, inputs, piece.load(scratch), scratch);
      long groups = new FoldedGroups(query, plan, folder, folded, scratch).count();
      if (groups <= ALWAYS_FOLDED_GROUPS) {
        return true;
      }
      LongAdder pairs = new LongAdder();
      folder.forEachLayer(plan.folds().get(0), folded, layer -> pairs.add(layer.ranges().width()));
      return PAIRS_PER_ROW_AND_GROUP * groups * (piece.rows() + query.batchRows()) <= pairs.sum();
    }
  }
}
