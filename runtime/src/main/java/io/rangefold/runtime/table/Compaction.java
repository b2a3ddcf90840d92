package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Merges small neighbouring chunks. A chunk is rewritten only into one that is larger by a fixed
 * ratio, as in a binary counter, so rows that are appended one at a time are each copied a
 * logarithmic number of times, and only a few small chunks remain at the table's end.
 */
final class Compaction {
  /** Rewriting so few rows costs less than the statement that adds one. */
  private static final int TINY_ROWS = 64;

  private static final int RATIO = 4;

  private Compaction() {}

  static List<Chunk> compact(Query query, List<DataType> types, List<Chunk> chunks) {
    List<List<Chunk>> groups = groups(chunks, Chunk.capacity(query.memory().pool(), types.size()));
    List<Chunk> result = new ArrayList<>(groups.size());
    List<Integer> merging = new ArrayList<>();
    for (List<Chunk> group : groups) {
      if (group.size() > 1) {
        merging.add(result.size());
      }
      result.add(group.get(0));
    }
    query.parallel(
        merging.size(),
        task ->
            result.set(merging.get(task), merge(query, types, groups.get(merging.get(task)), 0)));
    return result;
  }

  private static List<List<Chunk>> groups(List<Chunk> chunks, int capacity) {
    int small = capacity / 4;
    List<List<Chunk>> groups = new ArrayList<>();
    int end = chunks.size();
    while (end > 0) {
      int start = end - 1;
      int rows = chunks.get(start).rows();
      boolean growing = rows < small;
      while (growing && start > 0) {
        int before = chunks.get(start - 1).rows();
        growing =
            before < small
                && before <= Math.max(TINY_ROWS, RATIO * rows)
                && rows + before <= capacity;
        if (growing) {
          rows += before;
          start--;
        }
      }
      groups.add(chunks.subList(start, end));
      end = start;
    }
    Collections.reverse(groups);
    return groups;
  }

  /** One chunk with the rows of several, less so many at the start of the first. */
  static Chunk merge(Query query, List<DataType> types, List<Chunk> group, int skipped) {
    try (Reservation scratch = query.memory().child()) {
      ChunkWriter writer = new ChunkWriter(types, scratch, scratch);
      int longest = group.stream().mapToInt(Chunk::rows).max().orElseThrow();
      BatchBuffer buffer = new BatchBuffer(types.size(), Math.min(Batch.MAX_ROWS, longest));
      for (Chunk chunk : group) {
        for (int from = chunk == group.get(0) ? skipped : 0;
            from < chunk.rows();
            from += Batch.MAX_ROWS) {
          int count = Math.min(Batch.MAX_ROWS, chunk.rows() - from);
          writer.accept(chunk.read(from, count, buffer), 0);
        }
      }
      return writer.finish().get(0).chunk();
    }
  }
}
