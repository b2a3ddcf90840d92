package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.WithFacts;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Both inputs of a join, in one or more pieces each. The join of the inputs is the union of the
 * joins of the pieces, so the code that runs in memory also serves a join that spills.
 *
 * @param meeting what is known of the pairs between two pieces
 * @param release deletes what was spilled
 */
public record Pieces(
    Sides<List<Piece>> all, Function<Sides<Piece>, Meeting> meeting, Runnable release) {
  /** Which pairs of two pieces match. */
  public enum Meeting {
    NONE,
    SOME,
    /** There is one match, and no pair fails its dimensions. */
    WITHIN_BOUNDS,
    ALL;

    public boolean isWithinBounds() {
      return this == WITHIN_BOUNDS || this == ALL;
    }
  }

  /** Inputs that are in memory, each as one piece. */
  public static Pieces whole(Sides<Relation> rows, Reservation memory) {
    return new Pieces(
        Sides.of(side -> List.of(Piece.of(rows.get(side), memory))),
        pair -> Meeting.SOME,
        () -> {});
  }

  /** The pieces of the other input in which a piece's rows may have matches. */
  public List<Piece> partners(Side side, Piece piece) {
    return all.get(side.other()).stream()
        .filter(other -> meeting.apply(Sides.of(side, piece, other)) != Meeting.NONE)
        .toList();
  }

  /** Opens the phases of a join's pairs, followed by those of the rows that it emits alone. */
  public Source finish(JoinInputs inputs, Phases phases, Predicate<Side> once) {
    JoinShape shape = inputs.shape();
    for (Side side : Side.values()) {
      if (shape.kind().tracks(side)) {
        phases.addEach(all.get(side), piece -> singleRows(inputs, shape, side, piece));
      }
    }
    return open(
        phases, Math.max(rows(Side.LEFT), rows(Side.RIGHT)), inputs.outputFacts(once), inputs);
  }

  /** The rows of a piece that the join emits alone, once all its partners have been seen. */
  public static Source singleRows(JoinInputs inputs, JoinShape shape, Side side, Piece piece) {
    Reservation memory = inputs.memory().child();
    return SingleRows.of(
        inputs.query(), shape, side, piece.load(memory), piece.matched(), memory::close);
  }

  /** Opens a join's output, the closing of which releases its inputs. */
  public Source open(
      Phases phases, long estimatedRows, List<ColumnFacts> facts, JoinInputs inputs) {
    Runnable onClose =
        () -> {
          release.run();
          inputs.memory().close();
        };
    return new WithFacts(inputs.query(), phases.open(estimatedRows, onClose), facts);
  }

  /** Reads the rows of one input again, a piece at a time. */
  public Source scan(Query query, Side side, Reservation parent) {
    Function<Piece, Source> read =
        piece -> {
          Reservation memory = parent.child();
          return piece.load(memory).scan(query, memory::close);
        };
    if (areWhole()) {
      // Phases would hide the sizes of the morsels, which spare a reader one copy of the rows.
      return read.apply(all.get(side).get(0));
    }
    Phases phases = new Phases(query);
    phases.addEach(all.get(side), read);
    return phases.open(rows(side), () -> {});
  }

  public boolean isWhole(Side side) {
    return all.get(side).size() == 1;
  }

  public boolean areWhole() {
    return isWhole(Side.LEFT) && isWhole(Side.RIGHT);
  }

  public long rows(Side side) {
    return all.get(side).stream().mapToLong(Piece::rows).sum();
  }
}
