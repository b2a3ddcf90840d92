package io.rangefold.engine.file;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.memory.Reservation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads rows in their order, in groups that a writer's threads can share. */
final class RowGroups implements AutoCloseable {
  private static final long MAX_GROUP_BYTES = 64 << 20;

  /** A writer needs a few times as much again to encode a group. */
  private static final int MEMORY_SHARE = 16;

  /** A writer's cost for a batch of one column, however short. */
  private static final int COLUMN_BYTES = 256;

  private final OrderedReader reader;
  private final Reservation memory;
  private final int groupRows;
  private final long groupBytes;

  /** The reader's latest batch, of which the rows from {@link #position} on are still to come. */
  private @Nullable Batch current;

  private int position;

  RowGroups(Query query, Source source, int groupRows) {
    this.reader = new OrderedReader(query, source);
    this.memory = query.memory().child();
    this.groupRows = groupRows;
    this.groupBytes = Math.min(MAX_GROUP_BYTES, memory.pool().limit() / MEMORY_SHARE);
  }

  /** The next group, which is empty after the last. */
  List<Batch> next() {
    memory.resize(0);
    List<Batch> group = new ArrayList<>();
    for (int rows = 0; rows < groupRows && (rows == 0 || memory.bytes() < groupBytes); ) {
      if (current == null || position == current.rows()) {
        current = reader.next();
        position = 0;
      }
      if (current == null) {
        break;
      }
      int count = Math.min(current.rows() - position, groupRows - rows);
      Batch copy = copy(current, position, count);
      memory.grow(Arrays.stream(copy.columns()).mapToLong(column -> bytes(column, count)).sum());
      group.add(copy);
      position += count;
      rows += count;
    }
    return group;
  }

  static Batch copy(Batch batch, int from, int count) {
    return new BatchBuffer(batch.width(), count).slice(batch.columns(), from, count);
  }

  @Override
  public void close() {
    reader.close();
    memory.close();
  }

  /** Text counts as it will be written, or as the dictionary that was made for its batch. */
  private static long bytes(Column column, int rows) {
    long words = COLUMN_BYTES + (long) column.layout().rowBytes() * rows;
    return words + Math.max(column.batchSharedBytes(), column.textBytes(0, rows));
  }
}
