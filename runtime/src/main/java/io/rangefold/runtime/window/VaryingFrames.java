package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.ForwardFold;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.range.Ranges;
import java.util.List;
import java.util.function.Supplier;

/**
 * An aggregate whose states merge, over rows in memory and frames whose offsets differ from row to
 * row. The frames of a page may then lie anywhere, so one structure over all rows serves them all.
 */
final class VaryingFrames extends WholeFrames {
  private final AggregateFunction function;

  VaryingFrames(AggregateFunction function, List<Integer> arguments, Frame frame) {
    super(function.resultType(), arguments, frame);
    this.function = function;
  }

  @Override
  long workBytesPerRow() {
    return super.workBytesPerRow() + RangeFold.bytesPerOrdinal(function, true);
  }

  @Override
  Supplier<Reader> prepare(Work work) {
    int rows = work.arguments().rows();
    Ranges all = Ranges.prefixes(new int[] {rows}, rows);
    ForwardFold fold =
        new ForwardFold(work.query(), function, work.arguments().columns(), all, work.memory());
    int frames = work.frames().count();
    List<Folded> parts =
        work.frames().parts().stream()
            .map(part -> fold.over(Ranges.of(work.query(), part.starts, part.ends, frames, rows)))
            .toList();
    Folded states = parts.size() == 1 ? parts.get(0) : () -> merging(parts, work);
    return () -> {
      Folded.Reader reader = states.newReader();
      ColumnBuffer results = new ColumnBuffer();
      return (from, count) -> function.finish(reader.states(from, count), count, results);
    };
  }

  private Folded.Reader merging(List<Folded> parts, Work work) {
    List<Folded.Reader> readers = parts.stream().map(Folded::newReader).toList();
    Accumulator slots = function.newBorrowingAccumulator(work.memory());
    BatchBuffer states = new BatchBuffer(function.stateTypes().size());
    return (from, count) -> {
      slots.reserve(count);
      slots.clear(0, count);
      readers.forEach(part -> slots.merge(RowLists.ASCENDING, part.states(from, count), count));
      return slots.states(0, count, states);
    };
  }
}
