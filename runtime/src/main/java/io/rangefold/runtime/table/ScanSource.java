package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.KeyFilter;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An execution of a {@link TableScan}: it chooses the chunks and cuts them into morsels. */
final class ScanSource implements Source {
  private static final int SAMPLES = 16;
  private static final int SAMPLE_ROWS = 64;

  private final Query query;
  private final TableScan scan;
  private final List<Chunk> chunks;
  private final List<Sifter.Narrowing> narrowings = new ArrayList<>();
  private final AtomicInteger claimed = new AtomicInteger();

  /** The numbers of the chunks to read. */
  private int[] chosen;

  /** The rows of the chosen chunks that come before each of them, and then all their rows. */
  private long[] starts = {0};

  private int morselRows;
  private double passingShare = Double.NaN;

  ScanSource(Query query, TableScan scan) {
    this.query = query;
    this.scan = scan;
    chunks = scan.data().chunks();
    chosen = IntStream.range(0, chunks.size()).toArray();
    scan.hints().forEach(this::skipOutside);
    cut();
  }

  @Override
  public Cursor newCursor() {
    return new ScanCursor();
  }

  @Override
  public synchronized long estimatedRows() {
    if (Double.isNaN(passingShare)) {
      boolean worthSampling =
          !(scan.filters().isEmpty() && narrowings.isEmpty()) && rows() > 4 * Batch.MAX_ROWS;
      passingShare = worthSampling ? sample() : 1;
    }
    return (long) Math.ceil(rows() * passingShare);
  }

  @Override
  public int parallelism() {
    return (int) ((rows() + morselRows - 1) / morselRows);
  }

  @Override
  public int @Nullable [] morselStarts() {
    if (!scan.filters().isEmpty() || !narrowings.isEmpty() || rows() > Integer.MAX_VALUE) {
      return null;
    }
    int[] firsts = new int[parallelism() + 1];
    Arrays.setAll(firsts, morsel -> (int) morselStart(morsel));
    return firsts;
  }

  @Override
  public ColumnFacts facts(int output) {
    int column = scan.columns().get(output);
    return scan.isAddress(column)
        ? new ColumnFacts(0, (long) chunks.size() << TableScan.ROW_BITS, false, true)
        : scan.data().facts(column, scan.uniqueColumns().contains(column));
  }

  @Override
  public void narrow(int output, KeyFilter filter) {
    int column = scan.columns().get(output);
    if (!scan.isAddress(column)) {
      narrowings.add(new Sifter.Narrowing(column, filter));
      skipOutside(column, filter.min(), filter.max());
      cut();
      passingShare = Double.NaN;
    }
  }

  private void skipOutside(ColumnBound bound) {
    DataType type = scan.data().types().get(bound.column());
    if (Summary.hasKeys(type)) {
      skipOutside(
          bound.column(),
          bound.lower() == null ? Long.MIN_VALUE : Summary.key(type, bound.lower()),
          bound.upper() == null ? Long.MAX_VALUE : Summary.key(type, bound.upper()));
    }
  }

  private void skipOutside(int column, long lower, long upper) {
    chosen =
        Arrays.stream(chosen)
            .filter(chunk -> chunks.get(chunk).segment(column).summary().overlaps(lower, upper))
            .toArray();
  }

  private void cut() {
    starts = new long[chosen.length + 1];
    for (int i = 0; i < chosen.length; i++) {
      starts[i + 1] = starts[i] + chunks.get(chosen[i]).rows();
    }
    morselRows = query.morselRows(rows());
  }

  private long rows() {
    return starts[chosen.length];
  }

  private long morselStart(int morsel) {
    return Math.min(rows(), (long) morsel * morselRows);
  }

  /** The place among the chosen chunks of the one that holds a row. */
  private int chunkOf(long row) {
    int found = Arrays.binarySearch(starts, row);
    return found >= 0 ? found : -found - 2;
  }

  /** The share of rows that pass the filters, judged from a few stretches spread over the table. */
  private double sample() {
    ChunkReader reader = new ChunkReader(scan, SAMPLE_ROWS);
    Sifter sifter = sifter(reader, SAMPLE_ROWS);
    int tested = 0;
    int passed = 0;
    try {
      for (int i = 0; i < SAMPLES; i++) {
        long row = rows() * i / SAMPLES;
        int index = chunkOf(row);
        int count = (int) Math.min(SAMPLE_ROWS, starts[index + 1] - row);
        tested += count;
        reader.moveTo(chosen[index], (int) (row - starts[index]));
        passed += sifter.select(count);
      }
    } catch (RangefoldException failure) {
      // A bad value fails the query only if the scan itself gets that far.
      if (!failure.code().isDataError()) {
        throw failure;
      }
    }
    return (passed + 1.0) / (tested + 1);
  }

  private Sifter sifter(ChunkReader reader, int batchRows) {
    return new Sifter(query, reader, scan.columns(), scan.filters(), narrowings, batchRows);
  }

  private final class ScanCursor implements Cursor {
    private final int batchRows = (int) Math.min(query.batchRows(), rows());
    private final ChunkReader reader = new ChunkReader(scan, batchRows);
    private final Sifter sifter = sifter(reader, batchRows);
    private long position;
    private long end;

    @Override
    public int nextMorsel() {
      int morsel = claimed.getAndIncrement();
      if (morsel >= parallelism()) {
        return END;
      }
      position = morselStart(morsel);
      end = morselStart(morsel + 1);
      return morsel;
    }

    @Override
    public @Nullable Batch nextBatch() {
      while (position < end) {
        int index = chunkOf(position);
        int from = (int) (position - starts[index]);
        int count = (int) Math.min(batchRows, Math.min(end, starts[index + 1]) - position);
        position += count;
        reader.moveTo(chosen[index], from);
        Batch batch = sifter.read(count);
        if (batch != null) {
          return batch;
        }
        query.checkCancelled();
      }
      return null;
    }
  }
}
