package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes or updates rows that a {@link TableScan} addressed. Only their chunks are rewritten, and
 * by an update only the columns that it sets. Rows keep their order.
 */
public final class TableEdit {
  private static final int UNCHANGED = -1;

  private final Query query;
  private final TableData data;
  private final Relation changes;

  /** For each chunk that changes, and each of its rows, the row of the changes that applies. */
  private final int[] @Nullable [] changeOf;

  private long changedRows;

  /**
   * @param changes the rows' addresses and then, for an update, their new values. Where an address
   *     repeats, the first counts.
   */
  public TableEdit(Query query, TableData data, Relation changes) {
    this.query = query;
    this.data = data;
    this.changes = changes;
    changeOf = new int[data.chunks().size()][];
    long[] addresses = changes.column(0).words();
    for (int change = 0; change < changes.rows(); change++) {
      note(addresses[change], change);
    }
  }

  public long changedRows() {
    return changedRows;
  }

  public TableData delete() {
    return replace(rewrite((chunk, changed) -> select(chunk, changed, false)));
  }

  /** Sets the given columns to the values that follow the addresses. */
  public TableData update(List<Integer> columns) {
    return replace(rewrite((chunk, changed) -> List.of(patched(chunk, columns, changed))));
  }

  /** Just the rows that {@link #update} changes, as it leaves them. */
  public TableData updatedRows(List<Integer> columns) {
    SortedMap<Integer, List<Chunk>> parts =
        rewrite((chunk, changed) -> select(patched(chunk, columns, changed), changed, true));
    return new TableData(data.types(), parts.values().stream().flatMap(List::stream).toList());
  }

  private void note(long address, int change) {
    int chunk = (int) (address >>> TableScan.ROW_BITS);
    int row = (int) address & ((1 << TableScan.ROW_BITS) - 1);
    if (changeOf[chunk] == null) {
      query.checkCancelled();
      changeOf[chunk] = query.memory().ints(data.chunks().get(chunk).rows());
      Arrays.fill(changeOf[chunk], UNCHANGED);
    }
    if (changeOf[chunk][row] == UNCHANGED) {
      changeOf[chunk][row] = change;
      changedRows++;
    }
  }

  /** What becomes of each chunk that changes, by its number. */
  private SortedMap<Integer, List<Chunk>> rewrite(BiFunction<Chunk, int[], List<Chunk>> edit) {
    int[] touched = IntStream.range(0, changeOf.length).filter(i -> changeOf[i] != null).toArray();
    SortedMap<Integer, List<Chunk>> results = new ConcurrentSkipListMap<>();
    query.parallel(
        touched.length,
        task -> {
          int index = touched[task];
          results.put(index, edit.apply(data.chunks().get(index), changeOf[index]));
        });
    return results;
  }

  private TableData replace(SortedMap<Integer, List<Chunk>> rewritten) {
    List<Chunk> chunks = new ArrayList<>();
    for (int i = 0; i < changeOf.length; i++) {
      chunks.addAll(rewritten.getOrDefault(i, List.of(data.chunks().get(i))));
    }
    return data.changed(query, chunks, changedRows);
  }

  /** Either the rows of a chunk that were addressed, or the others. */
  private List<Chunk> select(Chunk chunk, int[] changed, boolean addressed) {
    try (Reservation scratch = query.memory().child()) {
      ChunkWriter writer = new ChunkWriter(data.types(), scratch, scratch);
      BatchBuffer buffer = new BatchBuffer(data.types().size());
      int[] kept = new int[Batch.MAX_ROWS];
      for (int from = 0; from < chunk.rows(); from += kept.length) {
        int count = 0;
        for (int i = 0; i < Math.min(kept.length, chunk.rows() - from); i++) {
          kept[count] = i;
          count += (changed[from + i] != UNCHANGED) == addressed ? 1 : 0;
        }
        if (count > 0) {
          writer.accept(chunk.read(from, kept, count, buffer), 0);
        }
      }
      List<Chunk> left = writer.chunks();
      left.forEach(each -> query.memory().grow(each.bytes()));
      return left;
    }
  }

  private Chunk patched(Chunk chunk, List<Integer> columns, int[] changed) {
    Chunk result = chunk;
    for (int i = 0; i < columns.size(); i++) {
      int column = columns.get(i);
      result = result.with(column, patched(chunk, column, changed, changes.column(i + 1)));
    }
    return result;
  }

  private Segment patched(Chunk chunk, int column, int[] changed, Column values) {
    try (Reservation scratch = query.memory().child()) {
      SegmentWriter writer = new SegmentWriter(data.types().get(column), true, scratch);
      Column old = chunk.segment(column).read(0, chunk.rows(), new ColumnBuffer(chunk.rows()));
      int end;
      for (int start = 0; start < chunk.rows(); start = end) {
        int first = changed[start];
        int step = first == UNCHANGED ? 0 : 1;
        end = start + 1;
        while (end < chunk.rows() && changed[end] == changed[end - 1] + step) {
          end++;
        }
        writer.add(step == 0 ? old : values, step == 0 ? start : first, end - start);
      }
      Segment segment = writer.finish();
      query.memory().grow(segment.bytes());
      return segment;
    }
  }
}
