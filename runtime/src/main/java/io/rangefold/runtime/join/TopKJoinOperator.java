package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.topk.Cutoff;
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
    Chooser<JoinStrategy> by = Chooser.of(query, JoinStrategy.class);
    opened.readBuildSide(opened.estimate().buildSide(join.smaller(), by));
    if (plan.prefix().distance() != null) {
      opened.orderPiecesBy(Sides.of(side -> operandColumn(plan.prefix().terms().get(side))));
    }
    Pieces pieces = opened.pieces(demand());
    RightPieces right = new RightPieces(pieces.all().right());
    PieceLeaders leaders = new PieceLeaders(plan, opened, pieces, right);
    Phases phases = new Phases(query);
    phases.addEach(pieces.all().left(), left -> join(opened, pieces, left, right, leaders));
    boolean single = plan.cutoff().equals(new Cutoff(1, false));
    return pieces.finish(opened, phases, side -> side == Side.LEFT && single);
  }

  private static int operandColumn(Projection terms) {
    return terms.inputOf(terms.types().size() - 1);
  }

  private JoinDemand demand() {
    JoinDemand layers = JoinDemand.of(plan.join().shape().inputs(), plan.join().matches());
    return new JoinDemand(
        Sides.of(side -> layers.work().get(side).plus(work(plan.prefix().terms().get(side)))),
        new JoinDemand.Gatherer(Side.LEFT, Candidates.expectedBytesPerRow(plan.cutoff()), 0));
  }

  /** The terms are put into each layer's order, and several of them may be sorted. */
  private static WorkingSet work(Projection terms) {
    int sort = terms.types().size() > 1 ? SortOrder.WORK_BYTES_PER_ROW : 0;
    return JoinDemand.ofComputed(terms).plus(BYTES_PER_ROW + Quota.rowBytes(terms.types()) + sort);
  }

  private Source join(
      JoinInputs inputs, Pieces pieces, Piece piece, RightPieces right, PieceLeaders leaders) {
    Reservation memory = inputs.memory().child();
    Relation left = piece.load(memory);
    List<Piece> partners = pieces.partners(Side.LEFT, piece);
    MergedPicks merged = new MergedPicks(plan, inputs, piece, left, right, memory);
    Phases phases = new Phases(inputs.query());
    if (partners.size() == 1 && inputs.matches().size() == 1) {
      Sides<Piece> both = new Sides<>(piece, partners.get(0));
      Reservation own = memory.child();
      Sides<Relation> rows = new Sides<>(left, both.right().load(own));
      BranchPicks picks = new BranchPicks(plan, 0, inputs, rows, own);
      phases.add(
          () ->
              picks.areFinal()
                  ? direct(inputs, picks, both, rows)
                  : merged.of(picks, both.right()));
    } else if (!partners.isEmpty()) {
      phases.add(() -> merged.of(leaders.partners(piece, left)));
    }
    return phases.open(0, memory::close);
  }

  private static Source direct(
      JoinInputs inputs, BranchPicks picks, Sides<Piece> pieces, Sides<Relation> rows) {
    JoinShape shape = inputs.shape();
    return picks.open(
        shape.outputs().stream().map(output -> LayerPicks.Output.of(output, rows)).toList(),
        Arrays.stream(Side.values())
            .filter(shape.kind()::tracks)
            .map(side -> new LayerPicks.Marks(side, pieces.get(side).matched()))
            .toList());
  }
}
