package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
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
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * An aggregate whose states merge, over the different values in a frame.
 *
 * <p>If frames only move forward, those in which a row is the first with its value are consecutive,
 * so one reverse {@link RangeFold} serves all in O(n). Other frames go to {@link
 * DistinctAggregation}, unless they are so narrow that visiting their rows is cheaper.
 */
public final class DistinctAggregate extends WholeFrames {
  /** The places and boxes of frames that have several parts. */
  private static final int EXCLUSION_BYTES = 200;

  private final boolean excludes;
  private final AggregateFunction function;
  private final List<DataType> types;

  /** Adds what belongs to some frames to the slots from 0 on. */
  private interface Filler {
    void fill(int from, int count, Accumulator slots);
  }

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
    int frames = work.frames().count();
    int rows = work.arguments().rows();
    List<Ranges> parts =
        work.frames().parts().stream()
            .map(part -> Ranges.of(work.query(), part.starts, part.ends, frames, rows))
            .toList();
    if (parts.size() == 1 && movesForward(parts.get(0))) {
      return readers(work, byReverseFold(work, parts.get(0)));
    }
    long narrow = (long) frames * work.query().threshold(Threshold.VISITED_DISTINCT_ROWS);
    return parts.stream().mapToLong(Ranges::width).sum() < narrow || needsOwnRows()
        ? readers(work, byRows(work))
        : byUnion(work, parts);
  }

  private static boolean movesForward(Ranges frames) {
    int[] starts = frames.starts();
    int[] ends = frames.ends();
    int steps = 0;
    for (int i = 1; i < frames.count(); i++) {
      steps |= (starts[i] - starts[i - 1]) | (ends[i] - ends[i - 1]);
    }
    return steps >= 0;
  }

  /** One month equals 30 days, yet a frame that holds only one of them must not sum the other. */
  private boolean needsOwnRows() {
    return !function.is(Trait.COUNTS) && types.contains(DataType.INTERVAL);
  }

  private Supplier<Reader> readers(Work work, Supplier<Filler> fillers) {
    return () -> {
      Filler filler = fillers.get();
      Accumulator slots = function.newBorrowingAccumulator(work.memory());
      BatchBuffer states = new BatchBuffer(function.stateTypes().size());
      ColumnBuffer results = new ColumnBuffer();
      return (from, count) -> {
        slots.reserve(count);
        slots.clear(0, count);
        filler.fill(from, count, slots);
        return function.finish(slots.states(0, count, states), count, results);
      };
    };
  }

  private Supplier<Filler> byReverseFold(Work work, Ranges frames) {
    Query query = work.query();
    Relation arguments = work.arguments();
    Labels values = Labels.ofValues(query, arguments, types, work.memory());
    Ranges ranges =
        DistinctAggregation.framesCounting(query, frames, values, arguments.rows(), work.memory());
    Folded folded = RangeFold.reverse(query, function, arguments.columns(), ranges, work.memory());
    return () -> {
      Folded.Reader reader = folded.newReader();
      int[] targets = new int[Batch.MAX_ROWS];
      return (from, count, slots) -> {
        int first = Math.max(from, ranges.first());
        int touched = Math.min(from + count, ranges.end()) - first;
        if (touched > 0) {
          Arrays.setAll(targets, i -> first - from + i);
          slots.merge(targets, reader.states(first, touched), touched);
        }
      };
    };
  }

  private Supplier<Filler> byRows(Work work) {
    work.query().counters().note("each frame visited");
    int[] earlier = FrameRows.earlierEquals(work, types);
    return () -> {
      FrameRows frames = new FrameRows(work, earlier);
      BatchBuffer values = new BatchBuffer(types.size());
      int[] rows = new int[Batch.MAX_ROWS];
      return (from, count, slots) -> {
        for (int slot = 0; slot < count; slot++) {
          int size = frames.list(from + slot);
          for (int start = 0; start < size; start += Batch.MAX_ROWS) {
            int length = Math.min(Batch.MAX_ROWS, size - start);
            System.arraycopy(frames.rows(), start, rows, 0, length);
            slots.addAll(
                slot, values.gather(work.arguments().columns(), rows, length).columns(), length);
          }
        }
      };
    };
  }

  private Supplier<Reader> byUnion(Work work, List<Ranges> parts) {
    Query query = work.query();
    Accumulator slots = function.newBorrowingAccumulator(work.memory());
    slots.reserve(work.frames().count());
    try (Reservation scratch = work.memory().child()) {
      Labels values = Labels.ofValues(query, work.arguments(), types, scratch);
      List<Targets.Target> only = List.of(new Targets.Target(function, slots));
      Targets targets = new Targets(query, only, work.arguments(), values, scratch);
      new DistinctAggregation(query, targets, scratch).fold(parts);
    }
    return () -> {
      Folded.Reader states = Folded.of(function, slots, 0).newReader();
      ColumnBuffer results = new ColumnBuffer();
      return (from, count) -> function.finish(states.states(from, count), count, results);
    };
  }
}
