package io.rangefold.runtime.join;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Cover;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The general strategy. Both inputs are held, in pieces if they must be, and the pairs come from
 * the layers of a {@link Matcher}. Threads share the pairs evenly, even those of one row. O((n + m)
 * log n + pairs).
 */
record LayeredJoin() implements JoinStrategy {
  @Override
  public Source run(JoinPlan plan, JoinInputs inputs) {
    return run(plan, inputs, layer -> layer);
  }

  /** Runs the join, and passes each layer through a function that keeps its pairs. */
  static Source run(JoinPlan plan, JoinInputs inputs, UnaryOperator<Layer> reorder) {
    List<Match> matches = plan.branches().stream().flatMap(Branch::matches).toList();
    Pieces pieces = inputs.pieces(JoinDemand.of(plan.shape().inputs(), matches));
    Phases phases = new Phases(inputs.query());
    for (Piece left : pieces.all().left()) {
      for (Piece right : pieces.partners(Side.LEFT, left)) {
        phases.add(() -> new PiecePair(plan, inputs, new Sides<>(left, right), reorder).join());
      }
    }
    return pieces.finish(inputs, phases, side -> !plan.shape().kind().emitsPairs());
  }

  /** Whether a left row can stop at its first match, if it is the one that has a range. */
  static boolean seeksFirstMatch(JoinPlan plan, Branch branch) {
    return !plan.shape().kind().emitsPairs() && branch.residual() != null;
  }

  private record PiecePair(
      JoinPlan plan, JoinInputs inputs, Sides<Piece> pieces, UnaryOperator<Layer> reorder) {
    Source join() {
      Reservation memory = inputs.memory().child();
      Sides<Relation> rows = Sides.of(side -> pieces.get(side).load(memory));
      Phases phases = new Phases(inputs.query());
      phases.addEach(plan.branches(), branch -> join(rows, branch, memory.child()));
      return phases.open(0, memory::close);
    }

    private Source join(Sides<Relation> rows, Branch branch, Reservation memory) {
      Phases phases = new Phases(inputs.query());
      List<Branch> searched = branch.searched();
      if (plan.shape().kind().emitsPairs()
          || searched.stream().anyMatch(each -> each.residual() != null)) {
        boolean safe = branch.cases().stream().allMatch(each -> computesTerms(each.match(), rows));
        phases.addEach(
            safe ? searched : List.of(branch), each -> pairs(rows, each, memory.child()));
      } else if (testsFirst(branch)) {
        Layer all = inputs.matcher(branch.match(), rows, memory).onlyLayer(Side.RIGHT);
        FirstPairs rounds = new FirstPairs(inputs.query(), all, pieces.left().matched());
        phases.add(() -> test(rows, branch, rounds, memory));
      } else {
        phases.add(() -> search(rows, branch, memory));
      }
      return phases.open(0, memory::close);
    }

    /**
     * Whether no key or bound of a case fails. The residual that would guard it is tested too late,
     * and pairs that have been emitted cannot be taken back.
     */
    private boolean computesTerms(Match match, Sides<Relation> rows) {
      try (Reservation scratch = inputs.memory().child()) {
        return Stream.of(Side.values())
            .allMatch(
                side ->
                    Terms.attempt(inputs.query(), match.terms().get(side), rows.get(side), scratch)
                        != null);
      }
    }

    /** Whether the cases need a sort, which the branch itself does not. */
    private static boolean testsFirst(Branch branch) {
      return branch.match().dimensions().isEmpty()
          && branch.cases().stream().anyMatch(each -> each.match().sortsToMark());
    }

    private Source test(
        Sides<Relation> rows, Branch branch, FirstPairs rounds, Reservation memory) {
      Phases phases = new Phases(inputs.query());
      Layer round = rounds.next();
      if (round != null) {
        phases.add(() -> pairs(round, new PairTest(rows, branch.residual())));
        phases.add(() -> test(rows, branch, rounds, memory));
      } else if (!rounds.isDone()) {
        phases.add(() -> search(rows, branch, memory));
      }
      return phases.open(0, () -> {});
    }

    private Source search(Sides<Relation> rows, Branch branch, Reservation memory) {
      // Only the pairs can tell whether a row at fault is one that the query would reach.
      return RangefoldException.unlessDataError(() -> flagMatches(rows, branch.searched())) == null
          ? pairs(rows, branch, memory.child())
          : new Phases(inputs.query()).open(0, () -> {});
    }

    /** Flags the left rows that have a match in some branches without residuals. */
    private boolean[] flagMatches(Sides<Relation> rows, List<Branch> branches) {
      boolean[] matched = pieces.left().matched();
      for (Branch branch : branches) {
        try (Reservation scratch = inputs.memory().child()) {
          if (branch.match().mayHavePairs(rows)) {
            inputs.matcher(branch.match(), rows, scratch).markMatched(Side.LEFT, matched);
          }
        }
      }
      return matched;
    }

    private Source pairs(Sides<Relation> rows, Branch branch, Reservation memory) {
      if (!branch.match().mayHavePairs(rows)) {
        return new Phases(inputs.query()).open(0, memory::close);
      }
      Matcher matcher = inputs.matcher(branch.match(), rows, memory);
      Side ordered = seeksFirstMatch(plan, branch) ? Side.RIGHT : matcher.smaller(plan.smaller());
      Cover cover = matcher.cheapestCover(ordered);
      PairTest test = new PairTest(rows, branch.residual());
      return Phases.ofLayers(
          inputs.query(),
          cover,
          layer -> pairs(reorder.apply(layer), test.after(cover.untested())),
          memory::close);
    }

    private Source pairs(Layer layer, PairTest test) {
      return new LayerPairs(
          inputs.query(), plan.shape(), layer, pieces, test.rows(), test.residual());
    }
  }
}
