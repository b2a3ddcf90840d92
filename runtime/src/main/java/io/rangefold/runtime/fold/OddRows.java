package io.rangefold.runtime.fold;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sets the rows with {@link OddValues} apart, in pieces of their own. The fold passes over those
 * pieces, only their pairs are visited, and the final grouping merges the states of both.
 */
final class OddRows {
  private final FoldInputs inputs;
  private final Pieces whole;
  private final Sides<List<Piece>> parts = Sides.of(side -> new ArrayList<>());
  private final Set<Piece> odd = new HashSet<>();

  /** The piece from which each part comes. */
  private final Map<Piece, Piece> origins = new HashMap<>();

  private OddRows(FoldInputs inputs, Pieces whole) {
    this.inputs = inputs;
    this.whole = whole;
  }

  /** Returns null if there are none. */
  static @Nullable OddRows of(FoldInputs inputs, Pieces whole, @Nullable Sides<Projection> dates) {
    OddRows rows = new OddRows(inputs, whole);
    for (Side side : Side.values()) {
      OddValues values =
          new OddValues(
              inputs.query,
              inputs.plan.splitDoubles().get(side),
              dates == null ? null : dates.get(side));
      for (Piece piece : whole.all().get(side)) {
        boolean[] flags = values.find(piece, inputs.join.memory());
        rows.add(side, piece, flags == null ? piece : rows.part(piece, flags, false));
        if (flags != null) {
          rows.odd.add(rows.add(side, piece, rows.part(piece, flags, true)));
        }
      }
    }
    return rows.odd.isEmpty() ? null : rows;
  }

  private Piece add(Side side, Piece origin, Piece part) {
    parts.get(side).add(part);
    origins.put(part, origin);
    return part;
  }

  private Piece part(Piece piece, boolean[] flags, boolean wanted) {
    int count = (int) IntStream.range(0, piece.rows()).filter(row -> flags[row] == wanted).count();
    Function<Reservation, Relation> loader =
        into -> {
          int[] rows = into.ints(count);
          for (int row = 0, next = 0; next < count; row++) {
            rows[next] = row;
            next += flags[row] == wanted ? 1 : 0;
          }
          return piece.load(into).reorder(inputs.query, rows, count, into);
        };
    return new Piece(count, loader, inputs.join.memory());
  }

  boolean areAllOf(Side side) {
    return parts.get(side.other()).stream().noneMatch(odd::contains);
  }

  /** All the rows, of which the odd ones meet nothing. */
  Pieces toFold() {
    return meeting(false);
  }

  private Pieces meeting(boolean ofOddRows) {
    return new Pieces(
        parts,
        pair ->
            (odd.contains(pair.left()) || odd.contains(pair.right())) == ofOddRows
                ? whole
                    .meeting()
                    .apply(Sides.of(side -> requireNonNull(origins.get(pair.get(side)))))
                : Pieces.Meeting.NONE,
        whole.release());
  }

  /**
   * Adds the keys and states of the pairs that have an odd row, whose rows then count as matched.
   */
  void addPairs(Phases phases) {
    inputs
        .query
        .counters()
        .note(
            "pairs visited for "
                + odd.stream().mapToLong(Piece::rows).sum()
                + " rows with extreme values");
    markMatched();
    Sides<List<Piece>> odds =
        Sides.of(side -> parts.get(side).stream().filter(odd::contains).toList());
    List<Piece> ordinaryLeft = parts.left().stream().filter(piece -> !odd.contains(piece)).toList();
    for (Sides<List<Piece>> some :
        List.of(new Sides<>(odds.left(), parts.right()), new Sides<>(ordinaryLeft, odds.right()))) {
      if (!some.left().isEmpty() && !some.right().isEmpty()) {
        Pieces pieces = new Pieces(some, pair -> Pieces.Meeting.SOME, () -> {});
        phases.add(() -> new Rerun(inputs).over(pieces, Alternatives::pairStates));
      }
    }
  }

  private void markMatched() {
    FoldPlan plan = inputs.plan;
    for (Side side : Side.values()) {
      for (Piece piece :
          plan.kind().keepsUnmatched(side) ? parts.get(plan.kept()) : List.<Piece>of()) {
        try (Reservation scratch = inputs.join.memory().child()) {
          new KeptPiece(inputs, meeting(true), piece, scratch)
              .markMatched(side, partner -> (side == plan.kept() ? piece : partner).matched());
        }
      }
    }
  }
}
