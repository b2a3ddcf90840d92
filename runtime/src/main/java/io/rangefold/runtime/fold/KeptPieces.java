package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.OpenedOperator;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.filter.Project;
import io.rangefold.runtime.join.InputColumn;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.relation.Relation;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Takes a fold through the pieces of the kept side, and then through the unmatched rows. */
final class KeptPieces {
  private KeptPieces() {}

  /**
   * Folds the first piece now, and the others as the result is read.
   *
   * @param fold gives a piece's rows of keys and states, and closes its memory when it is closed
   */
  static Source fold(FoldInputs inputs, Pieces pieces, Function<KeptPiece, Source> fold) {
    FoldPlan plan = inputs.plan;
    Phases phases = new Phases(inputs.query);
    OddRows odd = inputs.odd();
    if (odd != null) {
      odd.addPairs(phases);
    }
    phases.addEach(
        pieces.all().get(plan.kept()),
        piece -> {
          KeptPiece kept = new KeptPiece(inputs, pieces, piece, inputs.join.memory().child());
          if (plan.kind().keepsUnmatched(plan.folded())) {
            kept.markMatched(plan.folded(), Piece::matched);
          }
          return fold.apply(kept);
        });
    for (Side side : Side.values()) {
      if (plan.countedAlone().contains(side)) {
        phases.add(() -> groupUnmatched(inputs, side, pieces.all().get(side)));
      } else if (plan.kind().keepsUnmatched(side)) {
        phases.addEach(
            pieces.all().get(side),
            piece -> new UnmatchedRows(inputs.query, unmatched(inputs, side, piece), plan, side));
      }
    }
    List<ColumnFacts> facts =
        inputs.keptKeyFacts().stream()
            .map(key -> plan.hasFoldedKeys() || odd != null ? key.repeated() : key)
            .toList();
    return pieces.open(phases, pieces.rows(plan.kept()), facts, inputs.join);
  }

  /** {@link WholeGroups} has made sure that these rows share no group with others. */
  private static Source groupUnmatched(FoldInputs inputs, Side side, List<Piece> pieces) {
    Phases rows = new Phases(inputs.query);
    rows.addEach(pieces, piece -> unmatched(inputs, side, piece));
    Operator opened =
        new OpenedOperator(inputs.join.shape().inputs().get(side), rows.open(0, () -> {}));
    return new PairGrouping(inputs.plan)
        .states(Project.of(opened, inputs.plan.alone().get(side)))
        .open(inputs.query);
  }

  private static Source unmatched(FoldInputs inputs, Side side, Piece piece) {
    boolean[] matched = piece.matched();
    int rows = piece.rows();
    if (rows == 0 || (matched[0] && Arrays.equals(matched, 0, rows - 1, matched, 1, rows))) {
      return new Relation(0).scan(inputs.query, () -> {});
    }
    JoinShape join = inputs.join.shape();
    List<InputColumn> columns =
        IntStream.range(0, join.inputs().get(side).size())
            .mapToObj(i -> new InputColumn(side, i))
            .toList();
    return Pieces.singleRows(
        inputs.join, new JoinShape(join.kind(), join.inputs(), columns), side, piece);
  }
}
