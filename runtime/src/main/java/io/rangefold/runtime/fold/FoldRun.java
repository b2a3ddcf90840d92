package io.rangefold.runtime.fold;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.InputColumn;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a {@link FoldPlan}: rows of group keys and states, which remain to be merged.
 */
final class FoldRun {
  private final Query query;
  private final FoldPlan plan;
  private final JoinShape shape;
  private final JoinInputs inputs;
  private final Pieces pieces;
  private final List<ColumnFacts> keptKeyFacts;
  private final Map<Piece, Slots> pieceTotals = new HashMap<>();

  FoldRun(Query query, FoldPlan plan, JoinShape shape, JoinInputs inputs, Pieces pieces) {
    this.query = query;
    this.plan = plan;
    this.shape = shape;
    this.inputs = inputs;
    this.pieces = pieces;
    keptKeyFacts = plan.keptKeyFacts(inputs.facts(allOf(plan.kept()), side -> true)::get);
  }

  /** Returns null, having emitted nothing, if the pairs turn out to be less work. */
  @Nullable Source open() {
    List<Piece> kept = pieces.all().get(plan.kept());
    Source first = foldInto(kept.get(0), true);
    if (first == null) {
      return null;
    }
    Phases phases = new Phases(query);
    phases.add(() -> first);
    kept.stream()
        .skip(1)
        .forEach(piece -> phases.add(() -> requireNonNull(foldInto(piece, false))));
    for (Side side : Side.values()) {
      for (Piece piece :
          shape.kind().keepsUnmatched(side) ? pieces.all().get(side) : List.<Piece>of()) {
        phases.add(() -> unmatched(side, piece));
      }
    }
    List<ColumnFacts> facts =
        plan.hasFoldedKeys()
            ? keptKeyFacts.stream().map(ColumnFacts::repeated).toList()
            : keptKeyFacts;
    return pieces.open(phases, pieces.rows(plan.kept()), facts, inputs);
  }

  private Source unmatched(Side side, Piece piece) {
    boolean[] matched = piece.matched();
    int rows = piece.rows();
    if (rows == 0 || (matched[0] && Arrays.equals(matched, 0, rows - 1, matched, 1, rows))) {
      return new Relation(0).scan(query, () -> {});
    }
    Source alone = Pieces.singleRows(query, allOf(side), side, piece, inputs.memory());
    return new UnmatchedRows(query, alone, plan, side);
  }

  private @Nullable Source foldInto(Piece piece, boolean mayDecline) {
    Reservation memory = inputs.memory().child();
    Folder folder = new Folder(query, plan, inputs, piece.load(memory), memory);
    List<Piece> partners = pieces.partners(plan.kept(), piece);
    if (shape.kind().keepsUnmatched(plan.folded())) {
      folder.markMatched(partners, plan.folded(), Piece::matched);
    }
    boolean[] matched = shape.kind().keepsUnmatched(plan.kept()) ? piece.matched() : null;
    PieceFold fold = new PieceFold(query, plan, folder, partners, matched, memory);
    if ((plan.hasDistinct() || plan.hasFoldedKeys())
        && keptKeyFacts.stream().noneMatch(ColumnFacts::unique)) {
      fold.groupKeptRows();
    }
    return plan.hasFoldedKeys() ? fold.byGroup(mayDecline) : foldPartners(fold, piece);
  }

  private Source foldPartners(PieceFold fold, Piece piece) {
    List<Folder.Rows> parts = new ArrayList<>();
    List<Slots> totals = new ArrayList<>();
    for (Piece partner : pieces.partners(plan.kept(), piece)) {
      Pieces.Meeting meeting = pieces.meeting().apply(Sides.of(plan.kept(), piece, partner));
      if (meeting == Pieces.Meeting.ALL
          && plan.folds().size() == 1
          && !plan.hasDistinct()
          && piece.rows() > 0) {
        totals.add(pieceTotals.computeIfAbsent(partner, this::total));
        query.counters().cover((long) piece.rows() * partner.rows());
      } else {
        parts.add(partner::load);
      }
    }
    return fold.whole(parts, totals);
  }

  /** The partials of a whole piece of the folded side, which serve every range that holds it. */
  private Slots total(Piece folded) {
    FoldPlan.Fold fold = plan.folds().get(0);
    try (Reservation scratch = inputs.memory().child()) {
      Relation rows = folded.load(scratch);
      Supplier<boolean[]> all =
          () -> {
            boolean[] flags = scratch.flags(rows.rows());
            Arrays.fill(flags, true);
            return flags;
          };
      Relation arguments = Terms.evaluate(query, fold.arguments(), rows, all, scratch);
      Slots total = Slots.of(query, fold, arguments, null, 1, inputs.memory());
      total.ownText();
      return total;
    }
  }

  /** The join, with all the columns of one side as its output. */
  private JoinShape allOf(Side side) {
    List<InputColumn> columns =
        IntStream.range(0, shape.inputs().get(side).size())
            .mapToObj(i -> new InputColumn(side, i))
            .toList();
    return new JoinShape(shape.kind(), shape.inputs(), columns);
  }
}
