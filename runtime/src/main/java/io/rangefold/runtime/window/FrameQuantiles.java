package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.Quantile;
import io.rangefold.runtime.aggregate.QuantilePlaces;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.RangeSelection;
import io.rangefold.runtime.range.RangeSets;
import io.rangefold.runtime.range.Selections;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A quantile of every frame, by {@link RangeSelection}: O(log n) each, however the frames move. */
final class FrameQuantiles {
  private final Column values;
  private final QuantilePlaces places;
  private final List<Selections> wanted;

  FrameQuantiles(WholeFrames.Work work, Quantile quantile) {
    Query query = work.query();
    Reservation memory = work.memory();
    int rows = work.arguments().rows();
    int frames = work.frames().count();
    values = work.arguments().column(0);
    RangeSelection selection =
        new RangeSelection(
            query,
            new Relation(rows, values),
            quantile.type(),
            RadixSort.identity(query, rows, memory),
            rows,
            sets(work.frames().parts(), frames, memory),
            memory);
    places = new QuantilePlaces(quantile, fractions(work), selection.sizes());
    wanted =
        places.indexes(query, frames, false, memory).stream()
            .map(indexes -> Selections.of(indexes, frames, memory))
            .toList();
    selection.select(wanted);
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

  /** Each frame's fraction is that of its first row. */
  private static @Nullable Column fractions(WholeFrames.Work work) {
    if (work.arguments().columns().length == 1) {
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
        work.query(), work.arguments().column(1), firsts, frames, work.memory());
  }

  WholeFrames.Reader newReader() {
    BatchBuffer buffer = new BatchBuffer(wanted.size());
    int[] listed = new int[Batch.MAX_ROWS];
    return (from, count) -> {
      List<Column> selected = new ArrayList<>();
      for (int i = 0; i < wanted.size(); i++) {
        System.arraycopy(wanted.get(i).rows(), from, listed, 0, count);
        selected.add(buffer.column(i).gatherOrNull(values, listed, count));
      }
      RowLists.ascending(from, count, listed);
      return places.results(selected, listed, count);
    };
  }
}
