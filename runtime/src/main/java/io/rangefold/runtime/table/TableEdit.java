package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes or updates rows that a {@link TableScan} addressed. Only their chunks are rewritten, and
 * by an update only the columns that it sets. Rows keep their order.
 */
public final class TableEdit {
  private final Query query;
  private final TableData data;

  /** The columns that an update sets; none for a delete. */
  private final List<Integer> columns;

  /** For each chunk that changes, which of its rows do. */
  private final boolean[] @Nullable [] hits;

  /** For each chunk that is updated, and each of its rows that is, the row of the new values. */
  private final int[] @Nullable [] sources;

  private Column[] values = {};
  private long changedRows;

  private TableEdit(Query query, TableData data, List<Integer> columns) {
    this.query = query;
    this.data = data;
    this.columns = columns;
    hits = new boolean[data.chunks().size()][];
    sources = new int[hits.length][];
  }

  /**
   * Finds the rows to change. An address may repeat, and then the first of its rows counts.
   *
   * @param columns the columns to set, or none to delete the rows
   * @param changes gives each row's address and then its new values
   */
  public static TableEdit of(Query query, TableData data, List<Integer> columns, Operator changes) {
    TableEdit edit = new TableEdit(query, data, columns);
    Source source = changes.open(query);
    if (columns.isEmpty()) {
      Sink marker = (batch, position) -> edit.mark(batch.column(0).words(), batch.rows());
      Sink.drain(query, source, () -> marker);
    } else {
      Relation rows = Relation.collect(query, source, changes.types(), query.memory());
      edit.values = rows.columns();
      edit.mark(rows.column(0).words(), rows.rows());
    }
    return edit;
  }

  public List<Integer> columns() {
    return columns;
  }

  public synchronized long changedRows() {
    return changedRows;
  }

  /** The table after the change. */
  public TableData apply() {
    return replace(
        rewrite(
            number ->
                columns.isEmpty()
                    ? select(data.chunks().get(number), hits[number], false)
                    : List.of(patched(number))));
  }

  /** Just the rows that an update changes, as it leaves them. */
  public TableData updatedRows() {
    SortedMap<Integer, List<Chunk>> parts =
        rewrite(number -> select(patched(number), hits[number], true));
    return new TableData(data.types(), parts.values().stream().flatMap(List::stream).toList());
  }

  private synchronized void mark(long[] addresses, int count) {
    for (int i = 0; i < count; i++) {
      int chunk = (int) (addresses[i] >>> TableScan.ROW_BITS);
      int row = (int) addresses[i] & ((1 << TableScan.ROW_BITS) - 1);
      if (hits[chunk] == null) {
        query.checkCancelled();
        int rows = data.chunks().get(chunk).rows();
        hits[chunk] = query.memory().flags(rows);
        sources[chunk] = query.memory().ints(columns.isEmpty() ? 0 : rows);
      }
      if (!hits[chunk][row]) {
        hits[chunk][row] = true;
        changedRows++;
        if (!columns.isEmpty()) {
          sources[chunk][row] = i;
        }
      }
    }
  }

  /** What becomes of each chunk that changes, by its number. */
  private SortedMap<Integer, List<Chunk>> rewrite(IntFunction<List<Chunk>> edit) {
    int[] touched = IntStream.range(0, hits.length).filter(i -> hits[i] != null).toArray();
    SortedMap<Integer, List<Chunk>> results = new ConcurrentSkipListMap<>();
    query.parallel(touched.length, task -> results.put(touched[task], edit.apply(touched[task])));
    return results;
  }

  private TableData replace(SortedMap<Integer, List<Chunk>> rewritten) {
    List<Chunk> chunks = new ArrayList<>();
    for (int i = 0; i < hits.length; i++) {
      chunks.addAll(rewritten.getOrDefault(i, List.of(data.chunks().get(i))));
    }
    return data.changed(query, chunks, changedRows());
  }

  /** Either the rows of a chunk that were addressed, or the others. */
  private List<Chunk> select(Chunk chunk, boolean[] hit, boolean addressed) {
    try (Reservation scratch = query.memory().child()) {
      ChunkWriter writer = new ChunkWriter(data.types(), scratch, scratch);
      BatchBuffer buffer = new BatchBuffer(data.types().size());
      int[] kept = new int[Batch.MAX_ROWS];
      for (int from = 0; from < chunk.rows(); from += kept.length) {
        int count = 0;
        for (int i = 0; i < Math.min(kept.length, chunk.rows() - from); i++) {
          kept[count] = i;
          count += hit[from + i] == addressed ? 1 : 0;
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

  private Chunk patched(int number) {
    Chunk chunk = data.chunks().get(number);
    for (int i = 0; i < columns.size(); i++) {
      chunk = chunk.with(columns.get(i), patched(number, columns.get(i), values[i + 1]));
    }
    return chunk;
  }

  /** Alternates between runs of the old values and of the new. */
  private Segment patched(int number, int column, Column updated) {
    Chunk chunk = data.chunks().get(number);
    boolean[] hit = hits[number];
    int[] source = sources[number];
    try (Reservation scratch = query.memory().child()) {
      SegmentWriter writer = new SegmentWriter(data.types().get(column), true, scratch);
      Column old = chunk.segment(column).read(0, chunk.rows(), new ColumnBuffer(chunk.rows()));
      int end;
      for (int start = 0; start < chunk.rows(); start = end) {
        end = start + 1;
        while (end < chunk.rows()
            && hit[end] == hit[start]
            && (!hit[end] || source[end] == source[end - 1] + 1)) {
          end++;
        }
        writer.add(hit[start] ? updated : old, hit[start] ? source[start] : start, end - start);
      }
      Segment segment = writer.finish();
      query.memory().grow(segment.bytes());
      return segment;
    }
  }
}
