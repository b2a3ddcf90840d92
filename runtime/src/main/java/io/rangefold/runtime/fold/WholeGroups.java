package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a kept side that does not fit so that each group lies in one piece, as a {@link
 * HolisticFold} needs.
 *
 * <p>Where the join's own pieces are not like that, rows are partitioned again by a hash of their
 * group. All pieces must then meet, so p of them cost p times what a fold in memory does.
 */
record WholeGroups(FoldInputs inputs, Pieces pieces) {
  boolean mustRegroup() {
    return inputs.plan.isHolistic()
        && !pieces.isWhole(inputs.plan.kept())
        && inputs.keptKeyFacts().stream().noneMatch(ColumnFacts::unique);
  }

  /** Why the holistic partials would be wrong on these groups, or null if they are right. */
  @Nullable String obstacle() {
    FoldPlan plan = inputs.plan;
    if (plan.countedAlone().contains(plan.folded()) && !hasKeyThatIsNeverNull()) {
      return "unmatched rows may share their group with matched ones";
    }
    boolean single = plan.countedAlone().contains(plan.kept());
    List<Integer> shared = plan.sharedColumns();
    if ((!single && shared.isEmpty())
        || inputs.keptKeyFacts().stream().anyMatch(ColumnFacts::unique)) {
      return null;
    }
    for (Piece piece : pieces.all().get(plan.kept())) {
      try (Reservation memory = inputs.join.memory().child()) {
        KeptPiece kept = new KeptPiece(inputs, pieces, piece, memory);
        KeptPiece.Groups groups = kept.groups();
        if (groups != null && single) {
          return "unmatched rows may share their group with matched ones";
        } else if (groups != null && !agree(kept, groups.labels(), shared)) {
          return "the kept rows of a group differ in the argument of a quantile";
        }
      }
    }
    return null;
  }

  /** Such a key is NULL only in the group of the folded side's unmatched rows. */
  private boolean hasKeyThatIsNeverNull() {
    Side kept = inputs.plan.kept();
    Projection keys = inputs.plan.keys().get(kept);
    return IntStream.range(0, keys.types().size())
        .map(keys::inputOf)
        .anyMatch(column -> column >= 0 && !inputs.join.facts(kept).get(column).nullable());
  }

  private boolean agree(KeptPiece kept, Labels groups, List<Integer> columns) {
    List<DataType> types =
        columns.stream().map(inputs.join.shape().inputs().get(inputs.plan.kept())::get).toList();
    int[] values = Labels.of(inputs.query, kept.rows.select(columns), types, kept.memory).of();
    int[] members = groups.members(kept.rows.rows(), kept.memory);
    return IntStream.range(0, kept.rows.rows())
        .allMatch(row -> values[row] == values[members[groups.of()[row]]]);
  }

  /** Counts pairs until they cost more than the rows that regrouping would fold. */
  FoldFacts.Both measure() {
    Side kept = inputs.plan.kept();
    Side folded = kept.other();

    long keptRows = pieces.rows(kept) * pieces.all().get(folded).size();
    long foldedRows = pieces.rows(folded) * pieces.all().get(kept).size();
    long breakEven =
        inputs.query.threshold(Threshold.PAIRS_PER_REGROUPED_ROW)
            * (keptRows / foldedRowCost() + foldedRows);
    long pairs = countPairs(breakEven);
    boolean mustFold = pairs < breakEven && inputs.plan.hasQuantile() && !groupsOfPairsFit(pairs);
    return new FoldFacts.Both(null, mustFold ? 0 : breakEven, pairs, true);
  }

  /**
   * Whether no group has more pairs than a piece has rows. A quantile that visits the pairs holds
   * those of a group in memory.
   */
  private boolean groupsOfPairsFit(long pairs) {
    List<Piece> all = pieces.all().get(inputs.plan.kept());
    long room = all.stream().mapToInt(Piece::rows).max().orElse(0);
    return pairs <= room || all.stream().mapToLong(this::pairsOfLargestGroup).sum() <= room;
  }

  private long pairsOfLargestGroup(Piece piece) {
    try (Reservation memory = inputs.join.memory().child()) {
      KeptPiece kept = new KeptPiece(inputs, pieces, piece, memory);
      long[] ofRow = memory.zeroedLongs(piece.rows());
      kept.forEachLayerOfJoin((partner, layer) -> layer.countMatches(inputs.plan.kept(), ofRow));
      KeptPiece.Groups groups = kept.groups();
      long[] ofGroup = memory.zeroedLongs(piece.rows());
      for (int row = 0; row < piece.rows(); row++) {
        ofGroup[groups == null ? row : groups.labels().of()[row]] += ofRow[row];
      }
      return Arrays.stream(ofGroup, 0, piece.rows()).max().orElse(0);
    }
  }

  /**
   * Returns null if one group has too many rows, or its key fails on a row. That row may match
   * nothing, which only the pairs can tell.
   */
  @Nullable Pieces regroup() {
    Side kept = inputs.plan.kept();
    return RangefoldException.<@Nullable Pieces>unlessDataError(
        () -> inputs.join.regroup(pieces, Map.of(kept, inputs.plan.keys().get(kept))));
  }

  /** Hashing the text of a folded row, which each of its pairs would do too, in plain rows. */
  private long foldedRowCost() {
    try (Reservation scratch = inputs.join.memory().child()) {
      Relation rows =
          Collections.max(
                  pieces.all().get(inputs.plan.folded()), Comparator.comparingInt(Piece::rows))
              .load(scratch);
      long text = new Batch(rows.rows(), rows.columns()).textBytes(0, rows.rows());
      return 1
          + text / Math.max(1, rows.rows()) / inputs.query.threshold(Threshold.HASHED_TEXT_BYTES);
    }
  }

  private long countPairs(long enough) {
    long pairs = 0;
    for (Piece piece : pieces.all().get(inputs.plan.kept())) {
      try (Reservation memory = inputs.join.memory().child()) {
        KeptPiece kept = new KeptPiece(inputs, pieces, piece, memory);
        for (Piece partner : kept.partners) {
          try (Reservation scratch = memory.child()) {
            pairs += kept.countPairs(partner.load(scratch));
          }
          if (pairs >= enough) {
            return pairs;
          }
        }
      }
    }
    return pairs;
  }
}
