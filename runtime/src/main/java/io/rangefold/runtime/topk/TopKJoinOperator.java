package io.rangefold.runtime.topk;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.WithFacts;
import io.rangefold.runtime.join.JoinDemand;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.JoinPlan;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * Runs a {@link TopKPlan}. Both inputs are held, in pieces if they must be. Kernels pick the first
 * matches of each left row in each layer ({@link BranchPicks}). If a row's matches are all in one
 * layer, those are the answer and stream out. Otherwise they are merged ({@link MergedPicks}).
 */
public record TopKJoinOperator(Sides<Operator> inputs, TopKPlan plan) implements Operator {
  /** For a row's number, in two orders, and its place in a kernel. */
  private static final int BYTES_PER_ROW = 24;

  @Override
  public List<DataType> types() {
    return plan.join().shape().types();
  }

  @Override
  public Source open(Query query) {
    Sides<Source> sources = Sides.of(side -> inputs.get(side).open(query));
    JoinPlan join = plan.join().given(sources);
    JoinInputs opened = new JoinInputs(query, join.shape(), join.matches(), sources);

    opened.readBuildSide(opened.estimate().buildSide(join.smaller(), query.costs()));
    if (plan.prefix().distance() != null) {
      opened.orderPiecesBy(Sides.of(side -> operandColumn(plan.prefix().terms().get(side))));
    }
    return new Execution(opened, opened.pieces(demand())).open();
  }

  private static int operandColumn(Projection terms) {
    return terms.inputOf(terms.types().size() - 1);
  }

  private JoinDemand demand() {
    JoinDemand layers = JoinDemand.of(plan.join().shape().inputs(), plan.join().matches());
    Sides<WorkingSet> work =
        Sides.of(side -> layers.work().get(side).plus(work(plan.prefix().terms().get(side))));
    long bounds = CutoffBounds.expectedBytesPerRow(plan.cutoff());
    // Without ties the bounds save only a constant factor, and matter only across pieces.
    return plan.picksTies()
        ? new JoinDemand(new Sides<>(work.left().plus(bounds), work.right()), null)
        : new JoinDemand(work, new JoinDemand.Gatherer(Side.LEFT, bounds, 0));
  }

  /** The terms are put into each layer's order, and several of them may be sorted. */
  private static WorkingSet work(Projection terms) {
    int sort = terms.types().size() > 1 ? SortOrder.WORK_BYTES_PER_ROW : 0;
    return JoinDemand.ofComputed(terms).plus(BYTES_PER_ROW + Quota.rowBytes(terms.types()) + sort);
  }

  private final class Execution {
    private final JoinInputs held;
    private final Pieces pieces;
    private final RightPieces right;
    private final PieceLeaders leaders;

    /** Whether a left row may keep more matches than the count, as far as the data has shown. */
    private boolean mayTie = plan.cutoff().withTies();

    Execution(JoinInputs held, Pieces pieces) {
      this.held = held;
      this.pieces = pieces;
      right = new RightPieces(pieces.all().right());
      leaders = new PieceLeaders(plan, held, pieces, right);
    }

    Source open() {
      Phases phases = new Phases(held.query());
      if (pieces.isWhole(Side.LEFT)) {
        // What is certain of the output depends on what this finds.
        Source all = join(pieces.all().left().get(0));
        phases.add(() -> all);
      } else {
        phases.addEach(pieces.all().left(), this::join);
      }
      boolean single = plan.cutoff().count() == 1 && !mayTie;
      Source pairs = pieces.finish(held, phases, side -> side == Side.LEFT);
      List<ColumnFacts> facts = ColumnFacts.of(pairs, types().size());
      return new WithFacts(
          held.query(), pairs, facts.stream().map(each -> each.withFirstMatches(single)).toList());
    }

    private Source join(Piece piece) {
      Reservation memory = held.memory().child();
      Relation left = piece.load(memory);
      List<Piece> partners = pieces.partners(Side.LEFT, piece);
      MergedPicks merged = new MergedPicks(plan, held, piece, left, right, memory);
      Phases phases = new Phases(held.query());
      if (partners.size() == 1 && held.matches().size() == 1) {
        Sides<Piece> both = new Sides<>(piece, partners.get(0));
        Sides<Relation> rows = new Sides<>(left, both.right().load(memory));
        BranchPicks picks = new BranchPicks(plan, 0, held, rows, memory.child());
        phases.add(() -> picks.areFinal() ? direct(picks, both) : merged.of(picks, both.right()));
      } else if (!partners.isEmpty()) {
        phases.add(() -> merged.of(leaders.partners(piece, left)));
      }
      return phases.open(0, memory::close);
    }

    private Source direct(BranchPicks picks, Sides<Piece> both) {
      JoinShape shape = held.shape();
      Source rows =
          picks.open(
              shape.outputs().stream()
                  .map(output -> LayerPicks.Output.of(output, picks.rows()))
                  .toList(),
              Arrays.stream(Side.values())
                  .filter(shape.kind()::tracks)
                  .map(side -> new LayerPicks.Marks(side, both.get(side).matched()))
                  .toList(),
              layer -> null);
      mayTie = picks.hasKeptTies();
      return rows;
    }
  }
}
