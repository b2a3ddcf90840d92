package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Condition.Selector;
import io.rangefold.runtime.exec.KeyFilter;
import io.rangefold.runtime.exec.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's application of a scan's filters to rows that are still encoded. Each filter is
 * tested on the rows that passed the last, and only the rows that pass them all are decoded in
 * full.
 */
public final class Sifter {
  private final Stretch stretch;
  private final int[] outputs;
  private final List<Test> tests = new ArrayList<>();

  /** By the table's column: its decoding for the rows that are live. */
  private final @Nullable Column[] decoded;

  /** The rows of the stretch that have passed so far, unless all have. */
  private final int[] survivors;

  private final int[] passing;
  private int stretchRows;
  private int liveRows;

  /**
   * The consecutive rows that are to be sifted next. A column may be asked for again, with fewer of
   * its rows, and the earlier answer is then no longer used.
   */
  public interface Stretch {
    /** All of its rows, of which there are {@code count}. */
    Column read(int column, int count);

    /** The rows {@code rows[0, count)}, which ascend. */
    Column read(int column, int[] rows, int count);
  }

  /** A join's filter on a column of the table. */
  public record Narrowing(int column, KeyFilter filter) {}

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

  /**
   * @param outputs the table's columns that make up a batch
   * @param batchRows the most rows in a stretch
   */
  public Sifter(
      Query query,
      Stretch stretch,
      List<Integer> outputs,
      List<ScanFilter> filters,
      List<Narrowing> narrowings,
      int batchRows) {
    this.stretch = stretch;
    this.outputs = toArray(outputs);
    for (ScanFilter filter : filters) {
      tests.add(new Test(filter.columns(), filter.condition().newSelector(query), false));
    }
    for (Narrowing narrowing : narrowings) {
      Selector selector =
          (batch, rows) -> narrowing.filter.select(batch.column(0).words(), batch.rows(), rows);
      tests.add(new Test(List.of(narrowing.column), selector, true));
    }
    decoded =
        new Column[ScanFilter.columnsRead(outputs, filters).stream().reduce(0, Math::max) + 1];
    survivors = new int[tests.isEmpty() ? 0 : batchRows + 1];
    passing = new int[survivors.length];
  }

  /** The rows that pass of a stretch of so many, or null if none does. */
  public @Nullable Batch read(int count) {
    return select(count) == 0 ? null : decode(outputs);
  }

  /** Tests a stretch of so many rows, and returns the number that pass. */
  int select(int count) {
    stretchRows = count;
    liveRows = count;
    Arrays.fill(decoded, null);
    for (int t = 0; t < tests.size() && liveRows > 0; t++) {
      Test test = tests.get(t);
      if (!test.rests()) {
        keep(test.select(decode(test.columns), passing));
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

  private Batch decode(int[] columns) {
    Column[] values = new Column[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = decode(columns[i]);
    }
    return new Batch(liveRows, values);
  }

  private Column decode(int column) {
    Column result = decoded[column];
    if (result == null) {
      result =
          liveRows == stretchRows
              ? stretch.read(column, liveRows)
              : stretch.read(column, survivors, liveRows);
      decoded[column] = result;
    }
    return result;
  }

  private static int[] toArray(List<Integer> numbers) {
    return numbers.stream().mapToInt(Integer::intValue).toArray();
  }
}
