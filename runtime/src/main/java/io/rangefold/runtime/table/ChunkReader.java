package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Condition.Selector;
import io.rangefold.runtime.exec.KeyFilter;
import io.rangefold.runtime.exec.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's decoder of stretches of chunks into a scan's batches. */
final class ChunkReader {
  private final TableScan scan;
  private final int[] outputs;
  private final List<Test> tests = new ArrayList<>();

  /** By the table's column: where it is decoded, and its last decoding. */
  private final BatchBuffer buffers;

  private final @Nullable Column[] decoded;

  /** The rows of the stretch that have passed so far, unless all have. */
  private final int[] survivors;

  private final int[] passing;
  private int stretchRows;
  private int liveRows;

  /** A join's filter on a column of the table. */
  record Narrowing(int column, KeyFilter filter) {}

  /** A filter, which may be left out of some batches if it is optional and removes little. */
  private static final class Test {
    private static final int TRIAL_ROWS = 4 * Batch.MAX_ROWS;
    private static final int RESTING_BATCHES = 128;

    private final int[] columns;
    private final Selector selector;
    private final boolean optional;
    private int tested;
    private int passed;
    private int resting;

    Test(List<Integer> columns, Selector selector, boolean optional) {
      this.columns = toArray(columns);
      this.selector = selector;
      this.optional = optional;
    }

    boolean rests() {
      return resting > 0 && resting-- > 0;
    }

    int select(Batch batch, int[] rows) {
      int count = selector.select(batch, rows);
      tested += batch.rows();
      passed += count;
      if (tested >= TRIAL_ROWS) {
        resting = optional && passed > tested / 4 * 3 ? RESTING_BATCHES : 0;
        tested = 0;
        passed = 0;
      }
      return count;
    }
  }

  ChunkReader(Query query, TableScan scan, List<Narrowing> narrowings, int batchRows) {
    this.scan = scan;
    outputs = toArray(scan.columns());
    for (ScanFilter filter : scan.filters()) {
      tests.add(new Test(filter.columns(), filter.condition().newSelector(query), false));
    }
    for (Narrowing narrowing : narrowings) {
      Selector selector =
          (batch, rows) -> narrowing.filter.select(batch.column(0).words(), batch.rows(), rows);
      tests.add(new Test(List.of(narrowing.column), selector, true));
    }
    decoded = new Column[scan.data().types().size() + 1];
    buffers = new BatchBuffer(decoded.length, batchRows);
    survivors = new int[tests.isEmpty() ? 0 : batchRows + 1];
    passing = new int[survivors.length];
  }

  /** The rows of a stretch that pass, or null if none does. */
  @Nullable Batch read(int chunkNumber, int from, int count) {
    Chunk chunk = scan.data().chunks().get(chunkNumber);
    if (select(chunk, from, count) == 0) {
      return null;
    }
    Column[] columns = new Column[outputs.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          scan.isAddress(outputs[i])
              ? addresses(chunkNumber, from, buffers.column(outputs[i]))
              : decode(chunk, outputs[i], from);
    }
    return new Batch(liveRows, columns);
  }

  /** Tests a stretch and returns the number of rows that pass. */
  int select(Chunk chunk, int from, int count) {
    stretchRows = count;
    liveRows = count;
    Arrays.fill(decoded, null);
    for (int t = 0; t < tests.size() && liveRows > 0; t++) {
      Test test = tests.get(t);
      if (!test.rests()) {
        Column[] inputs = new Column[test.columns.length];
        for (int i = 0; i < inputs.length; i++) {
          inputs[i] = decode(chunk, test.columns[i], from);
        }
        keep(test.select(new Batch(liveRows, inputs), passing));
      }
    }
    return liveRows;
  }

  private void keep(int count) {
    if (count == liveRows) {
      return;
    }
    if (liveRows == stretchRows) {
      System.arraycopy(passing, 0, survivors, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        survivors[i] = survivors[passing[i]];
      }
    }
    liveRows = count;
    Arrays.fill(decoded, null);
  }

  private Column decode(Chunk chunk, int column, int from) {
    Column result = decoded[column];
    if (result == null) {
      Segment segment = chunk.segment(column);
      result =
          liveRows == stretchRows
              ? segment.read(from, liveRows, buffers.column(column))
              : segment.read(from, survivors, liveRows, buffers.column(column));
      decoded[column] = result;
    }
    return result;
  }

  private Column addresses(int chunkNumber, int from, ColumnBuffer buffer) {
    long first = ((long) chunkNumber << TableScan.ROW_BITS) + from;
    long[] words = buffer.words();
    for (int i = 0; i < liveRows; i++) {
      words[i] = first + (liveRows == stretchRows ? i : survivors[i]);
    }
    return Column.ofWords(words, null);
  }

  private static int[] toArray(List<Integer> numbers) {
    return numbers.stream().mapToInt(Integer::intValue).toArray();
  }
}
