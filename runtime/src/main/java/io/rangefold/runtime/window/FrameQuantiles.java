package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.RangeSelection;
import io.rangefold.runtime.range.RangeSets;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An {@link OrderStatistic} of every frame, by {@link RangeSelection}: O(log n) for each value that
 * it reads, however the frames move.
 */
final class FrameQuantiles {
  private final Relation values;
  private final OrderStatistic.Places places;
  private final Reservation memory;

  FrameQuantiles(WholeFrames.Work work, OrderStatistic function) {
    Query query = work.query();
    memory = work.memory();
    int rows = work.arguments().rows();
    int frames = work.frames().count();
    int width = function.valueTypes().size();
    values = new Relation(rows, Arrays.copyOf(work.arguments().columns(), width));
    RangeSelection selection =
        new RangeSelection(
            query,
            values,
            function.valueTypes(),
            RadixSort.identity(query, rows, memory),
            rows,
            sets(work.frames().parts(), frames, memory),
            memory);
    places =
        function.places(
            query,
            new OrderStatistic.Sets(frames, selection.sizes(), parameters(work, width), false),
            memory);
    selection.select(places.wanted());
  }

  private static RangeSets sets(List<Bounds> parts, int frames, Reservation memory) {
    RangeSets.Shape shape = new RangeSets.Shape(false, false, parts.size());
    if (parts.size() == 1) {
      return new RangeSets(frames, null, parts.get(0).starts, parts.get(0).ends, shape);
    }
    int ranges = Math.multiplyExact(frames, parts.size());
    int[] starts = memory.ints(ranges);
    int[] ends = memory.ints(ranges);
    int[] firsts = memory.zeroedInts(frames + 1);
    for (int frame = 0, range = 0; frame < frames; firsts[++frame] = range) {
      for (Bounds part : parts) {
        starts[range] = part.starts[frame];
        ends[range++] = part.ends[frame];
      }
    }
    return new RangeSets(frames, firsts, starts, ends, shape);
  }

  /** Each frame's parameter is that of its first row. */
  private static @Nullable Column parameters(WholeFrames.Work work, int column) {
    if (work.arguments().columns().length == column) {
      return null;
    }
    int frames = work.frames().count();
    int[] firsts = work.memory().zeroedInts(frames);
    for (int i = work.frames().parts().size() - 1; i >= 0; i--) {
      Bounds part = work.frames().parts().get(i);
      for (int frame = 0; frame < frames; frame++) {
        firsts[frame] = part.starts[frame] < part.ends[frame] ? part.starts[frame] : firsts[frame];
      }
    }
    return Relation.reorder(
        work.query(), work.arguments().column(column), firsts, frames, work.memory());
  }

  WholeFrames.Reader newReader() {
    List<BatchBuffer> buffers =
        places.wanted().stream().map(each -> new BatchBuffer(values.columns().length)).toList();
    OrderStatistic.Values selected =
        (selection, rows, sets, count) ->
            buffers.get(selection).gatherOrNull(values.columns(), rows, count);
    int[] listed = new int[Batch.MAX_ROWS];
    Reservation lists = memory.child();
    return (from, count) -> {
      RowLists.ascending(from, count, listed);
      return places.results(selected, listed, count, lists);
    };
  }
}
