package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The general strategy. Both inputs are held, in pieces if they must be, and the ranges of each
 * layer are folded by the kernels of {@code range}. O(n + m) for a layer, after its sort.
 */
record LayeredFold() implements FoldStrategy {
  @Override
  public Source run(FoldInputs inputs) {
    Pieces pieces = inputs.pieces();
    Map<Piece, Slots> totals = new HashMap<>();
    Source states = KeptPieces.fold(inputs, pieces, kept -> fold(kept, pieces, totals));
    if (pieces.areWhole()) {
      inputs.join.memory().settle();
    }
    return inputs.finish(states);
  }

  /** A partner that lies within every range is not folded again, but adds its known total. */
  private static Source fold(KeptPiece kept, Pieces pieces, Map<Piece, Slots> known) {
    FoldPlan plan = kept.plan;
    boolean addsTotals = plan.folds().size() == 1 && !plan.isHolistic() && kept.rows.rows() > 0;
    List<Piece> parts = new ArrayList<>();
    List<Slots> totals = new ArrayList<>();
    for (Piece partner : kept.partners) {
      if (addsTotals
          && pieces.meeting().apply(Sides.of(plan.kept(), kept.piece, partner))
              == Pieces.Meeting.ALL) {
        totals.add(known.computeIfAbsent(partner, piece -> total(kept.inputs, piece)));
        kept.query.counters().cover((long) kept.rows.rows() * partner.rows());
      } else {
        parts.add(partner);
      }
    }
    KeptPiece.Groups groups = plan.isHolistic() ? kept.groups() : null;
    Partials partials =
        kept.fold(parts, totals, groups == null ? null : groups.labels(), kept.memory);
    return kept.emit(partials, new Column[0], kept.memory);
  }

  private static Slots total(FoldInputs inputs, Piece folded) {
    FoldPlan.Fold fold = inputs.plan.folds().get(0);
    Query query = inputs.query;
    Slots total = new Slots(query, fold.functions(), 1, inputs.join.memory());
    try (Reservation scratch = inputs.join.memory().child()) {
      Projection.Evaluator arguments = fold.arguments().newEvaluator(query);
      Sink sink = (batch, position) -> total.addAll(fold, 0, arguments.evaluate(batch));
      Sink.drain(query.serial(), folded.load(scratch).scan(query, () -> {}), () -> sink);
      total.ownText();
    }
    query.counters().note("totals of whole pieces");
    query.counters().touch(folded.rows());
    return total;
  }
}
