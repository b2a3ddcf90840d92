package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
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
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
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

  Source open() {
    Phases phases = new Phases(query);
    pieces.all().get(plan.kept()).forEach(piece -> phases.add(() -> foldInto(piece)));
    for (Side side : Side.values()) {
      for (Piece piece :
          shape.kind().keepsUnmatched(side) ? pieces.all().get(side) : List.<Piece>of()) {
        phases.add(
            () ->
                new UnmatchedRows(
                    query,
                    Pieces.singleRows(query, allOf(side), side, piece, inputs.memory()),
                    plan,
                    side));
      }
    }
    List<ColumnFacts> facts =
        plan.hasFoldedKeys()
            ? keptKeyFacts.stream().map(ColumnFacts::repeated).toList()
            : keptKeyFacts;
    return pieces.open(phases, pieces.rows(plan.kept()), facts, inputs);
  }

  private Source foldInto(Piece piece) {
    Reservation memory = inputs.memory().child();
    Relation kept = piece.load(memory);
    Folder folder = new Folder(query, plan, inputs, kept, memory);
    List<Piece> partners = pieces.partners(plan.kept(), piece);
    for (Piece partner : shape.kind().keepsUnmatched(plan.folded()) ? partners : List.<Piece>of()) {
      try (Reservation scratch = memory.child()) {
        folder.forEachLayer(
            plan.folds().get(0),
            partner.load(scratch),
            layer -> layer.markMatched(plan.folded(), partner.matched()));
      }
    }
    boolean[] matched = shape.kind().keepsUnmatched(plan.kept()) ? piece.matched() : null;
    Labels groups = plan.hasDistinct() ? sharedGroups(folder, kept, partners.get(0), memory) : null;
    if (!plan.hasFoldedKeys()) {
      return new MatchedRows(
          query,
          plan,
          kept,
          foldPartners(folder, piece, groups, memory),
          new Column[0],
          matched,
          memory);
    }
    Phases phases = new Phases(query);
    for (Piece partner : partners) {
      phases.add(() -> foldByGroup(folder, partner, groups, matched, memory.child()));
    }
    return phases.open(0, memory::close);
  }

  private Partials foldPartners(
      Folder folder, Piece piece, @Nullable Labels groups, Reservation memory) {
    List<Folder.Rows> parts = new ArrayList<>();
    List<Slots> totals = new ArrayList<>();
    for (Piece partner : pieces.partners(plan.kept(), piece)) {
      Pieces.Meeting meeting = pieces.meeting().apply(Sides.of(plan.kept(), piece, partner));
      if (meeting == Pieces.Meeting.ALL && plan.folds().size() == 1 && piece.rows() > 0) {
        totals.add(pieceTotals.computeIfAbsent(partner, this::total));
        query.counters().cover((long) piece.rows() * partner.rows());
      } else {
        parts.add(partner::load);
      }
    }
    return folder.fold(parts, totals, groups, memory);
  }

  private Source foldByGroup(
      Folder folder,
      Piece partner,
      @Nullable Labels groups,
      boolean @Nullable [] matched,
      Reservation memory) {
    FoldedGroups parted = new FoldedGroups(query, plan, folder, partner.load(memory), memory);
    BiFunction<Integer, Reservation, Partials> partials = parted.folds(groups);
    Phases phases = new Phases(query);
    for (int number = 0; number < parted.count(); number++) {
      int group = number;
      phases.add(
          () -> {
            Reservation own = memory.child();
            return new MatchedRows(
                query,
                plan,
                folder.kept(),
                partials.apply(group, own),
                parted.keys(group),
                matched,
                own);
          });
    }
    return phases.open(0, memory::close);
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
      return Slots.of(
          query,
          fold,
          Terms.evaluate(query, fold.arguments(), rows, all, scratch),
          null,
          1,
          inputs.memory());
    }
  }

  /** The groups of the kept rows, or null if each row is a group of its own. */
  private @Nullable Labels sharedGroups(
      Folder folder, Relation kept, Piece folded, Reservation memory) {
    if (keptKeyFacts.stream().anyMatch(ColumnFacts::unique)) {
      return null;
    }
    Projection keys = plan.keys().get(plan.kept());
    Relation values =
        Terms.evaluate(
            query,
            keys,
            kept,
            () -> folder.matched(plan.folds().get(0), folded.load(memory), plan.kept()),
            memory);
    Labels groups = Labels.of(query, values, keys.types(), memory);
    return groups.count() == kept.rows() ? null : groups;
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
