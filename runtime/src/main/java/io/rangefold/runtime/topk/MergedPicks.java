package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.OpenedOperator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.topk.Candidates.Pass;
import io.rangefold.runtime.topk.RightPieces.Numbered;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.window.Ranking;
import io.rangefold.runtime.window.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The first matches of the rows of one left piece, from the picks of any number of layers, branches
 * and right pieces. Their {@link Candidates} are ranked by an ordinary window, which spills if it
 * must. Only then are the outputs fetched, so that no long row is copied once for each pick.
 */
final class MergedPicks {
  /** A winner has its left row, and the place of its right row. */
  private static final List<DataType> WINNER = List.of(DataType.BIGINT, DataType.BIGINT);

  private final Query query;
  private final TopKPlan plan;
  private final JoinInputs inputs;
  private final JoinShape shape;
  private final Piece piece;
  private final Relation left;
  private final RightPieces right;
  private final Reservation memory;

  MergedPicks(
      TopKPlan plan,
      JoinInputs inputs,
      Piece piece,
      Relation left,
      RightPieces right,
      Reservation memory) {
    this.plan = plan;
    this.inputs = inputs;
    this.piece = piece;
    this.left = left;
    this.right = right;
    this.memory = memory;
    query = inputs.query();
    shape = inputs.shape();
  }

  /** Merges the picks of the only branch in the only partner, which stays loaded. */
  Source of(BranchPicks picks, Piece partner) {
    Reservation scratch = memory.child();
    Candidates candidates = new Candidates(query, plan, left.rows(), scratch);
    Numbered rows = right.number(partner, picks.rows().right(), scratch);
    Phases phases = new Phases(query);
    phases.add(() -> candidates.of(picks, outputs(0, rows, scratch), Pass.ONLY));
    return fetch(winners(candidates, phases.open(0, scratch::close)), rows.rows(), () -> {});
  }

  /** Merges the picks of all branches in some partners, which are loaded one at a time. */
  Source of(List<Function<Reservation, Numbered>> partners) {
    Reservation scratch = memory.child();
    Candidates candidates = new Candidates(query, plan, left.rows(), scratch);
    Phases phases = new Phases(query);
    if (partners.size() == 1) {
      Numbered rows = partners.get(0).apply(memory);
      phases.add(() -> open(0, rows, candidates, scratch.child()));
      return fetch(winners(candidates, phases.open(0, scratch::close)), rows.rows(), () -> {});
    }
    for (int i = 0; i < partners.size(); i++) {
      int partner = i;
      phases.add(
          () -> {
            Reservation own = scratch.child();
            return open(partner, partners.get(partner).apply(own), candidates, own);
          });
    }
    return fetch(winners(candidates, phases.open(0, scratch::close)), partners);
  }

  private Source open(int partner, Numbered loaded, Candidates candidates, Reservation own) {
    Sides<Relation> rows = new Sides<>(left, loaded.rows());
    Phases phases = new Phases(query);
    BiConsumer<Integer, Pass> add =
        (branch, pass) ->
            phases.add(
                () -> {
                  Reservation scratch = own.child();
                  BranchPicks picks = new BranchPicks(plan, branch, inputs, rows, scratch);
                  return candidates.of(picks, outputs(partner, loaded, scratch), pass);
                });
    int branches = inputs.matches().size();
    boolean tried = candidates.needsTrials();
    for (int branch = 1; tried && branch < branches; branch++) {
      add.accept(branch, Pass.TRIAL);
    }
    for (int branch = 0; branch < branches; branch++) {
      add.accept(branch, tried && branch > 0 ? Pass.AFTER_TRIAL : Pass.ONLY);
    }
    return phases.open(0, own::close);
  }

  /** The first columns of a candidate, and then those that the order reads. */
  private List<LayerPicks.Output> outputs(int partner, Numbered rows, Reservation own) {
    Column places = RightPieces.numbers((long) partner << Integer.SIZE, rows.rows().rows(), own);
    List<LayerPicks.Output> outputs = new ArrayList<>();
    outputs.add(new LayerPicks.Output(Side.LEFT, RightPieces.numbers(0, left.rows(), own)));
    outputs.add(new LayerPicks.Output(Side.RIGHT, rows.numbers()));
    outputs.add(new LayerPicks.Output(Side.RIGHT, places));
    plan.order()
        .columns()
        .forEach(
            column -> outputs.add(LayerPicks.Output.of(column, new Sides<>(left, rows.rows()))));
    return outputs;
  }

  /** The candidates whose rank is within the cutoff. */
  private Source winners(Candidates candidates, Source source) {
    query.counters().note("top-k: picks merged");
    Window window =
        new Window(
            new OpenedOperator(candidates.types(), source),
            List.of(Candidates.LEFT_ROW, Candidates.RIGHT_ROW, Candidates.PLACE),
            Candidates.BY_LEFT_ROW,
            candidates.keys(),
            List.of(new Ranking(Ranking.Kind.RANK)));
    return new StreamingSource(query, window.open(query)) {
      @Override
      protected Stage newStage() {
        BatchBuffer buffer = new BatchBuffer(WINNER.size());
        int[] kept = new int[Batch.MAX_ROWS];
        return ranked -> {
          int count = cut(ranked, kept);
          Batch pairs = ranked.select(List.of(Candidates.LEFT_ROW, Candidates.PLACE));
          return count == 0 ? null : buffer.gather(pairs.columns(), kept, count);
        };
      }
    };
  }

  /** Lists the winners of a batch, and flags their rows if the join tracks them. */
  private int cut(Batch ranked, int[] kept) {
    long[] ranks = ranked.column(ranked.width() - 1).words();
    int count = 0;
    for (int i = 0; i < ranked.rows(); i++) {
      kept[count] = i;
      count += ranks[i] <= plan.cutoff().count() ? 1 : 0;
    }
    boolean[] matched = shape.kind().tracks(Side.LEFT) ? piece.matched() : null;
    for (int i = 0; matched != null && i < count; i++) {
      matched[(int) ranked.column(Candidates.LEFT_ROW).words()[kept[i]]] = true;
    }
    for (int i = 0; shape.kind().tracks(Side.RIGHT) && i < count; i++) {
      right.markMatched(ranked.column(Candidates.RIGHT_ROW).words()[kept[i]]);
    }
    return count;
  }

  /** Partitions the winners by partner, and loads each partner once more. */
  private Source fetch(Source winners, List<Function<Reservation, Numbered>> partners) {
    Router byPartner =
        (batch, routes) -> {
          for (int i = 0; i < batch.rows(); i++) {
            routes[i] = (int) (batch.column(1).words()[i] >>> Integer.SIZE);
          }
        };
    BatchStore store = BatchStore.split(query, winners, WINNER, partners.size(), () -> byPartner);
    Phases phases = new Phases(query);
    for (int i = 0; i < partners.size(); i++) {
      StoredRows rows = store.partition(i);
      Function<Reservation, Numbered> partner = partners.get(i);
      if (rows.rows() > 0) {
        phases.add(
            () -> {
              Reservation own = memory.child();
              return fetch(rows.scan(), partner.apply(own).rows(), own::close);
            });
      }
    }
    return phases.open(0, store::close);
  }

  /** The join's rows for winners that are all of one partner. */
  private Source fetch(Source winners, Relation partner, Runnable onClose) {
    List<LayerPicks.Output> outputs =
        shape.outputs().stream()
            .map(each -> LayerPicks.Output.of(each, new Sides<>(left, partner)))
            .toList();
    return new StreamingSource(query, winners) {
      @Override
      protected Stage newStage() {
        BatchBuffer buffer = new BatchBuffer(outputs.size());
        int[] lefts = new int[Batch.MAX_ROWS];
        int[] rights = new int[Batch.MAX_ROWS];
        return batch -> {
          Candidates.readRows(batch.column(0), batch.rows(), lefts);
          Candidates.readRows(batch.column(1), batch.rows(), rights);
          return LayerPicks.take(outputs, lefts, rights, batch.rows(), buffer);
        };
      }

      @Override
      public void close() {
        super.close();
        onClose.run();
      }
    };
  }
}
