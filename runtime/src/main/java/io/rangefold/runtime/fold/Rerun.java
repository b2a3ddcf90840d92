package io.rangefold.runtime.fold;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.OpenedOperator;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Gives the inputs of a fold, as far as they have been read, to one of its {@link Alternatives}.
 */
record Rerun(FoldInputs inputs, BiFunction<Alternatives, Sides<Operator>, Operator> way) {
  /** The result in place of the fold's. Closing it releases the inputs. */
  Source whole() {
    JoinInputs join = inputs.join;
    Phases phases = new Phases(inputs.query);
    if (inputs.facts().both() == null) {
      join.memory().settle();
      phases.add(() -> over(Sides.of(join.build().side(), join.rescanBuildSide(), join.probe())));
      return phases.open(0, join.memory()::close);
    }
    Pieces pieces = inputs.pieces();
    inputs.dropGroups();
    if (pieces.areWhole()) {
      join.memory().settle();
    }
    phases.add(() -> over(pieces));
    return pieces.open(phases, 0, List.of(), join);
  }

  Source over(Pieces pieces) {
    return over(Sides.of(side -> pieces.scan(inputs.query, side, inputs.join.memory())));
  }

  private Source over(Sides<Source> sources) {
    Sides<List<DataType>> types = inputs.join.shape().inputs();
    Sides<Operator> opened =
        Sides.of(side -> new OpenedOperator(types.get(side), sources.get(side)));
    return way.apply(requireNonNull(inputs.operator.alternatives()), opened).open(inputs.query);
  }
}
