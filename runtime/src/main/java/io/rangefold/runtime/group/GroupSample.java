package io.rangefold.runtime.group;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;

/** Judges the number and size of a grouping's groups from its first rows. Thread-safe. */
final class GroupSample implements AutoCloseable {
  private final Query query;
  private final GroupLayout layout;
  private final long manyGroups;
  private final Reservation memory;
  private final KeyTable seen;
  private final int[] ids = new int[Batch.MAX_ROWS];
  private long rows;

  /** The rows whose key differs from that of the row before. */
  private long runs;

  private int groups;
  private boolean complete;

  GroupSample(Query query, GroupLayout layout, long manyGroups) {
    this.query = query;
    this.layout = layout;
    this.manyGroups = manyGroups;
    memory = query.memory().child();
    seen = new KeyTable(layout.keyTypes(), 0, memory);
  }

  /** Adds a batch of raw rows if more are needed, and says whether there are enough. */
  synchronized boolean isCompleteWith(Batch raw) {
    if (!complete) {
      seen.insert(layout.keys(raw), raw.rows(), ids);
      for (int i = 0; i < raw.rows(); i++) {
        runs += i == 0 || ids[i] != ids[i - 1] ? 1 : 0;
      }
      rows += raw.rows();
      groups = seen.size();
      complete =
          rows >= query.threshold(Threshold.SAMPLED_GROUP_ROWS)
              || memory.bytes() > query.bufferBytes();
    }
    return complete;
  }

  synchronized boolean hasManySmallGroups() {
    // Of r draws from g equally likely groups, about r * r / 2g repeat an earlier one.
    return complete
        && 2.0 * (double) (runs - groups) * (double) manyGroups <= (double) runs * (double) runs
        && rows <= runs * query.threshold(Threshold.ROWS_PER_SORTED_GROUP);
  }

  @Override
  public void close() {
    memory.close();
  }
}
