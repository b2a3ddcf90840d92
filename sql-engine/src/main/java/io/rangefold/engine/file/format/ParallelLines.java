package io.rangefold.engine.file.format;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.Text;
import java.util.List;

/** Turns a group of rows into lines of text, on all of a query's threads. */
public final class ParallelLines {
  private static final int GROUP_BATCHES_PER_THREAD = 16;
  private static final int PARTS_PER_THREAD = 4;

  /** Makes the lines of one part of a group. */
  public interface Encoder {
    Text encode(List<Batch> part, boolean startsGroup, Reservation memory);
  }

  private ParallelLines() {}

  /** The size of a group that keeps every thread busy. */
  public static int groupRows(Query query) {
    return GROUP_BATCHES_PER_THREAD * query.threads() * query.batchRows();
  }

  /** The lines of each part, in order. */
  public static Text[] encode(Query query, List<Batch> group, Reservation memory, Encoder encoder) {
    int parts = Math.min(group.size(), PARTS_PER_THREAD * query.threads());
    Text[] lines = new Text[parts];
    query.parallel(
        parts,
        i -> {
          List<Batch> part =
              group.subList(group.size() * i / parts, group.size() * (i + 1) / parts);
          lines[i] = encoder.encode(part, i == 0, memory);
        });
    return lines;
  }
}
