package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.distinct.DistinctAggregation;
import io.rangefold.runtime.distinct.Targets;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;

/**
 * An aggregate whose states merge, over the different values in a frame. See {@link
 * DistinctAggregation} for the cost.
 */
public final class DistinctAggregate extends WholeFrames {
  /** The places and boxes of frames that have several parts. */
  private static final int EXCLUSION_BYTES = 200;

  private final boolean excludes;
  private final AggregateFunction function;
  private final List<DataType> types;

  public DistinctAggregate(
      AggregateFunction function, List<Integer> arguments, List<DataType> types, Frame frame) {
    super(function.resultType(), arguments, frame);
    this.function = function;
    this.types = types;
    excludes = frame.exclusion() != Frame.Exclusion.NO_OTHERS;
  }

  @Override
  long workBytesPerRow() {
    return super.workBytesPerRow()
        + (excludes ? EXCLUSION_BYTES : 0)
        + function.slotBytes()
        + RangeFold.bytesPerOrdinal(function, true);
  }

  @Override
  Supplier<Reader> prepare(Work work) {
    Accumulator slots = function.newBorrowingAccumulator(work.memory());
    slots.reserve(work.frames().count());
    try (Reservation scratch = work.memory().child()) {
      fold(work, slots, scratch);
    }
    return () -> {
      Folded.Reader states = Folded.of(function, slots, 0).newReader();
      ColumnBuffer results = new ColumnBuffer();
      return (from, count) -> function.finish(states.states(from, count), count, results);
    };
  }

  private void fold(Work work, Accumulator slots, Reservation memory) {
    Query query = work.query();
    Relation arguments = work.arguments();
    int frames = work.frames().count();
    List<Ranges> parts =
        work.frames().parts().stream()
            .map(part -> Ranges.of(query, part.starts, part.ends, frames, arguments.rows()))
            .toList();
    Labels values = Labels.ofValues(query, arguments, types, memory);
    List<Targets.Target> only = List.of(new Targets.Target(function, slots));
    new DistinctAggregation(query, new Targets(query, only, arguments, values, memory), memory)
        .fold(parts);
  }
}
