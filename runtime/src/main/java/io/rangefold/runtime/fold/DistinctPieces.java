package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.fold.FoldPlan.Partial;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the inputs of a COUNT(DISTINCT) that do not fit so that the counts of the pieces add up: a
 * group lies in one piece of the kept side, and a value in one of that piece's partners.
 *
 * <p>Where the join's own pieces are not like that, rows are partitioned again by a hash of their
 * group or value. All pieces must then meet, so p of them cost p times what a fold in memory does.
 *
 * @param uniqueGroups whether each kept row is known to be a group of its own
 */
record DistinctPieces(
    Query query, FoldPlan plan, JoinInputs inputs, Pieces pieces, boolean uniqueGroups) {

  /** So much text costs about as much as a row without any. */
  private static final int TEXT_BYTES_PER_ROW = 64;

  /** Returns null if there are no such pieces, or if visiting the pairs is less work. */
  @Nullable Pieces find() {
    List<Piece> kept = pieces.all().get(plan.kept());
    boolean groupsAreWhole = kept.size() == 1 || uniqueGroups;
    if (groupsAreWhole
        && kept.stream().allMatch(piece -> pieces.partners(plan.kept(), piece).size() <= 1)) {
      return pieces;
    }
    Map<Side, Projection> keys = new HashMap<>();
    if (!groupsAreWhole) {
      keys.put(plan.kept(), plan.keys().get(plan.kept()));
    }
    if (!pieces.isWhole(plan.folded())) {
      Projection value = countedValue();
      if (value == null) {
        return null;
      }
      keys.put(plan.folded(), value);
    }
    try {
      return hasManyPairs() ? inputs.regroup(pieces, keys) : null;
    } catch (RangefoldException failure) {
      // The row at fault may match nothing, which only the pairs can tell.
      if (!failure.code().isDataError()) {
        throw failure;
      }
      return null;
    }
  }

  /** The one value that the plan counts, or null if there are several. */
  private @Nullable Projection countedValue() {
    List<Projection> values = new ArrayList<>();
    for (Fold fold : plan.folds()) {
      for (Partial partial : fold.partials().stream().filter(Partial::distinct).toList()) {
        Projection.Part value = fold.arguments().part(partial.arguments().get(0));
        if (value == null) {
          return null;
        }
        values.add(value.projection());
      }
    }
    int column = values.get(0).inputOf(0);
    boolean same = column >= 0 && values.stream().allMatch(value -> value.inputOf(0) == column);
    return same || values.size() == 1 ? values.get(0) : null;
  }

  /** Hashing the text of a folded row, which each of its pairs would do too, in plain rows. */
  private long foldedRowCost() {
    try (Reservation scratch = inputs.memory().child()) {
      Relation rows =
          Collections.max(pieces.all().get(plan.folded()), Comparator.comparingInt(Piece::rows))
              .load(scratch);
      long text = new Batch(rows.rows(), rows.columns()).textBytes(0, rows.rows());
      return 1 + text / Math.max(1, rows.rows()) / TEXT_BYTES_PER_ROW;
    }
  }

  /** Counts pairs until they cost more than the rows that would be folded. */
  private boolean hasManyPairs() {
    long keptRows = pieces.rows(plan.kept()) * pieces.all().get(plan.folded()).size();
    long foldedRows = pieces.rows(plan.folded()) * pieces.all().get(plan.kept()).size();
    long enough =
        query.threshold(Threshold.PAIRS_PER_REGROUPED_ROW)
            * (keptRows / foldedRowCost() + foldedRows);
    LongAdder pairs = new LongAdder();
    for (Piece piece : pieces.all().get(plan.kept())) {
      try (Reservation memory = inputs.memory().child()) {
        Folder folder = new Folder(query, plan, inputs, piece.load(memory), memory);
        for (Piece partner : pieces.partners(plan.kept(), piece)) {
          try (Reservation scratch = memory.child()) {
            folder.forEachLayer(
                plan.folds().get(0),
                partner.load(scratch),
                layer -> pairs.add(layer.ranges().width()));
          }
          if (pairs.sum() >= enough) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
