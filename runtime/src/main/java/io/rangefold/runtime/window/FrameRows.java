package io.rangefold.runtime.window;

import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.window.WholeFrames.Work;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's list of the rows of a frame, in order. It costs the frame's width. */
final class FrameRows {
  private final Work work;
  private final List<Bounds> parts;
  private final int @Nullable [] earlier;
  private int[] rows = {};

  /** Given the result of {@link #earlierEquals}, lists only the first row with each value. */
  FrameRows(Work work, int @Nullable [] earlier) {
    this.work = work;
    this.parts = work.frames().parts();
    this.earlier = earlier;
  }

  /** For each row, the last one before it with the same arguments, or -1. */
  static int[] earlierEquals(Work work, List<DataType> types) {
    Relation arguments = work.arguments();
    int[] earlier = work.memory().ints(arguments.rows());
    List<SortKey> keys = SortKey.ascending(types);
    try (Reservation scratch = work.memory().child()) {
      SortOrder sorted = SortOrder.withBreaks(work.query(), arguments, keys, 0, scratch);
      int[] order = sorted.order();
      byte[] breaks = sorted.breaks();
      work.query()
          .parallelRanges(
              arguments.rows(),
              (from, to) -> {
                for (int i = from; i < to; i++) {
                  earlier[order[i]] = breaks[i] == 0 ? order[i - 1] : -1;
                }
              });
    }
    return earlier;
  }

  /** Lists a frame's rows at the start of {@link #rows}, and returns their number. */
  int list(int frame) {
    work.query().checkCancelled();
    int first = parts.get(0).starts[frame];
    int width = parts.get(parts.size() - 1).ends[frame] - first;
    if (rows.length < width) {
      work.memory().free(rows);
      rows = work.memory().ints(Math.max(width, rows.length + rows.length / 2));
    }
    int count = 0;
    for (Bounds part : parts) {
      for (int row = part.starts[frame]; row < part.ends[frame]; row++) {
        rows[count] = row;
        count += earlier != null && repeats(earlier, row, frame, first) ? 0 : 1;
      }
    }
    work.query().counters().touch(width);
    return count;
  }

  int[] rows() {
    return rows;
  }

  private boolean repeats(int[] equals, int row, int frame, int first) {
    for (int other = equals[row]; other >= first; other = equals[other]) {
      for (Bounds part : parts) {
        if (other >= part.starts[frame] && other < part.ends[frame]) {
          return true;
        }
      }
    }
    return false;
  }
}
