package io.rangefold.runtime.fold;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.OpenedOperator;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.WithFacts;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/** Gives the inputs of a fold, as far as they have been read, to its {@link Alternatives}. */
record Rerun(FoldInputs inputs) {
  /** One of the methods of {@link Alternatives}. */
  interface Way {
    Operator over(Alternatives alternatives, Sides<Operator> inputs);
  }

  /** A result in place of the fold's. Closing it releases the inputs. */
  Source instead(Way way) {
    if (inputs.facts().both() != null) {
      return inTurn(List.of(way));
    }
    JoinInputs join = inputs.join;
    join.memory().settle();
    Phases phases = new Phases(inputs.query);
    phases.add(
        () -> over(Sides.of(join.build().side(), join.rescanBuildSide(), join.probe()), way));
    return phases.open(0, join.memory()::close);
  }

  /** The rows of several results, once both inputs have been read. Closing it releases them. */
  Source inTurn(List<Way> ways) {
    Pieces pieces = inputs.pieces();
    inputs.dropGroups();
    if (pieces.areWhole()) {
      inputs.join.memory().settle();
    }
    Phases phases = new Phases(inputs.query);
    phases.addEach(ways, way -> over(pieces, way));
    return pieces.open(phases, 0, List.of(), inputs.join);
  }

  /** A result over some of the inputs' rows. */
  Source over(Pieces pieces, Way way) {
    JoinInputs join = inputs.join;
    return over(
        Sides.<Source>of(
            side ->
                new WithFacts(
                    inputs.query,
                    pieces.scan(inputs.query, side, join.memory()),
                    join.facts(side))),
        way);
  }

  private Source over(Sides<Source> sources, Way way) {
    Sides<List<DataType>> types = inputs.join.shape().inputs();
    Sides<Operator> opened =
        Sides.of(side -> new OpenedOperator(types.get(side), sources.get(side)));
    return way.over(requireNonNull(inputs.operator.alternatives()), opened).open(inputs.query);
  }
}
