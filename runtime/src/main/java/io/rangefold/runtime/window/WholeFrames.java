package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;

/**
 * An aggregate that cannot be put together from the parts of a frame. All its arguments and frames
 * are held in memory, and it is computed once for each different frame before the first page.
 */
abstract class WholeFrames extends WindowFunction {
  /** Bounds, ranks, a structure over them and a result. */
  private static final int WORK_BYTES = 96;

  private final List<Integer> arguments;
  private final Frame frame;

  /** Everything that an implementation works from. The memory lasts until it has done. */
  record Work(Query query, Relation arguments, DistinctFrames frames, Reservation memory) {}

  /** One thread's maker of results. */
  interface Reader {
    /** The results of the frames {@code [from, from + count)}, at most a batch. */
    Column read(int from, int count);
  }

  WholeFrames(DataType type, List<Integer> arguments, Frame frame) {
    super(type);
    this.arguments = arguments;
    this.frame = frame;
  }

  abstract Supplier<Reader> prepare(Work work);

  @Override
  long workBytesPerRow() {
    return WORK_BYTES;
  }

  @Override
  final Evaluator bind(Scope scope) {
    Query query = scope.query();
    int rows = scope.rows().rows();
    int[] frameOfRow = scope.memory().ints(rows);
    Column results;
    try (Page all = new Page(query, scope.rows(), 0, rows, scope.memory())) {
      DistinctFrames frames =
          new DistinctFrames(all, new FrameFinder(frame, scope).find(all), frameOfRow);
      Stretch values = scope.rows().fetcher(arguments).fetch(query, 0, rows, all.memory());
      Supplier<Reader> readers = prepare(new Work(query, values.relation(), frames, all.memory()));
      results = collect(query, frames.count(), readers, scope.memory());
    }
    return page -> {
      int[] frames = new int[Math.min(page.count(), Batch.MAX_ROWS)];
      return (from, count, buffer) -> {
        System.arraycopy(frameOfRow, page.from() + from, frames, 0, count);
        return buffer.gather(results, frames, count);
      };
    };
  }

  private Column collect(Query query, int frames, Supplier<Reader> readers, Reservation memory) {
    NumberedSource source =
        new NumberedSource(query, frames) {
          @Override
          protected NumberedSource.Reader newReader() {
            WholeFrames.Reader reader = readers.get();
            return (from, count) -> new Batch(count, reader.read(from, count));
          }
        };
    return Relation.collect(query, source, List.of(type()), memory).column(0);
  }
}
