package io.rangefold.runtime.join;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.OpenedOperator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.join.RightPieces.Numbered;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.window.Ranking;
import io.rangefold.runtime.window.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first matches of the rows of one left piece, from the picks of any number of layers, branches
 * and right pieces. Their {@link Candidates} are ranked by an ordinary window, which spills if it
 * must. The left side's outputs are fetched afterwards, for those that are within the cutoff.
 */
final class MergedPicks {
  private final Query query;
  private final TopKPlan plan;
  private final JoinInputs inputs;
  private final JoinShape shape;
  private final Piece piece;
  private final Relation left;
  private final RightPieces right;
  private final Reservation memory;
  private final List<InputColumn> rightOutputs;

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
    rightOutputs = shape.outputs().stream().filter(each -> each.side() == Side.RIGHT).toList();
  }

  /** Merges the picks of the only branch in the only partner. */
  Source of(BranchPicks picks, Piece partner) {
    Reservation scratch = memory.child();
    Candidates candidates = candidates(scratch);
    Column rightRows = right.number(partner, picks.rows().right(), scratch).numbers();
    Phases phases = new Phases(query);
    phases.add(() -> open(picks, rightRows, candidates, scratch));
    return rank(candidates, phases.open(0, scratch::close));
  }

  /** Merges the picks of all branches in some partners, which are loaded one at a time. */
  Source of(List<Function<Reservation, Numbered>> partners) {
    Reservation scratch = memory.child();
    Candidates candidates = candidates(scratch);
    Phases phases = new Phases(query);
    phases.addEach(partners, partner -> open(partner, candidates, scratch.child()));
    return rank(candidates, phases.open(0, scratch::close));
  }

  private Candidates candidates(Reservation target) {
    query.counters().note("top-k: picks merged");
    List<DataType> outputs = rightOutputs.stream().map(shape::type).toList();
    return new Candidates(query, plan, outputs, left.rows(), target);
  }

  private Source open(
      Function<Reservation, Numbered> partner, Candidates candidates, Reservation own) {
    Numbered loaded = partner.apply(own);
    Sides<Relation> rows = new Sides<>(left, loaded.rows());
    Phases phases = new Phases(query);
    for (int i = 0; i < inputs.matches().size(); i++) {
      int branch = i;
      phases.add(
          () -> {
            Reservation scratch = own.child();
            BranchPicks picks = new BranchPicks(plan, branch, inputs, rows, scratch);
            return open(picks, loaded.numbers(), candidates, scratch);
          });
    }
    return phases.open(0, own::close);
  }

  private Source open(BranchPicks picks, Column rightRows, Candidates candidates, Reservation own) {
    List<LayerPicks.Output> outputs = new ArrayList<>();
    outputs.add(new LayerPicks.Output(Side.LEFT, RightPieces.numbers(0, left.rows(), own)));
    outputs.add(new LayerPicks.Output(Side.RIGHT, rightRows));
    Stream.concat(rightOutputs.stream(), plan.order().columns().stream())
        .forEach(column -> outputs.add(LayerPicks.Output.of(column, picks.rows())));
    return candidates.of(picks.open(outputs, List.of()), picks.followsWholeOrder());
  }

  private Source rank(Candidates candidates, Source source) {
    Window window =
        new Window(
            new OpenedOperator(candidates.types(), source),
            IntStream.range(0, Candidates.FIRST_OUTPUT + rightOutputs.size()).boxed().toList(),
            Candidates.BY_LEFT_ROW,
            candidates.keys(),
            List.of(new Ranking(Ranking.Kind.RANK)));
    return new StreamingSource(query, window.open(query)) {
      @Override
      protected Stage newStage() {
        return new Cut();
      }
    };
  }

  /** Turns the candidates whose rank is within the cutoff into the join's rows. */
  private final class Cut implements Stage {
    private final BatchBuffer buffer = new BatchBuffer(shape.outputs().size());
    private final int[] kept = new int[Batch.MAX_ROWS + 1];
    private final int[] leftRows = new int[Batch.MAX_ROWS];

    @Override
    public @Nullable Batch first(Batch ranked) {
      int count = select(ranked);
      if (shape.kind().tracks(Side.LEFT)) {
        markLeft(count);
      }
      if (shape.kind().tracks(Side.RIGHT)) {
        markRight(ranked.column(Candidates.RIGHT_ROW).words(), count);
      }
      Column[] columns = new Column[shape.outputs().size()];
      for (int i = 0, next = Candidates.FIRST_OUTPUT; i < columns.length; i++) {
        InputColumn output = shape.outputs().get(i);
        columns[i] =
            output.side() == Side.LEFT
                ? buffer.column(i).gather(left.column(output.index()), leftRows, count)
                : buffer.column(i).gather(ranked.column(next++), kept, count);
      }
      return count == 0 ? null : new Batch(count, columns);
    }

    private int select(Batch ranked) {
      long[] ranks = ranked.column(ranked.width() - 1).words();
      long[] rows = ranked.column(Candidates.LEFT_ROW).words();
      int count = 0;
      for (int i = 0; i < ranked.rows(); i++) {
        kept[count] = i;
        leftRows[count] = (int) rows[i];
        count += ranks[i] <= plan.cutoff().count() ? 1 : 0;
      }
      return count;
    }

    private void markLeft(int count) {
      boolean[] matched = piece.matched();
      for (int i = 0; i < count; i++) {
        matched[leftRows[i]] = true;
      }
    }

    private void markRight(long[] rows, int count) {
      for (int i = 0; i < count; i++) {
        right.markMatched(rows[kept[i]]);
      }
    }
  }
}
