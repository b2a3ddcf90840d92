package io.rangefold.engine.embed;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.flow.SerialSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The batches of an Arrow reader. They stream, so they can be scanned only once. */
public final class ReaderTable extends SingleScanTable {
  private final ArrowReader reader;
  private final ArrowInput input;

  private ReaderTable(ArrowReader reader, ArrowInput input) {
    super(input.fields(), "An ArrowReader");
    this.reader = reader;
    this.input = input;
  }

  public static ReaderTable of(ArrowReader reader) {
    try {
      return new ReaderTable(reader, new ArrowInput(reader.getVectorSchemaRoot(), reader));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  Source stream(Query query, List<Integer> columns) {
    Scan scan = new Scan(query, columns);
    query.onClose(scan::release);
    return scan;
  }

  private static RangefoldException failure(Exception cause) {
    return new RangefoldException(
        ErrorCode.IO, "An ArrowReader failed: " + cause.getMessage(), cause);
  }

  private final class Scan extends SerialSource {
    private final Query query;
    private final List<Integer> columns;
    private ArrowInput.Loan loan = new ArrowInput.Loan(0, List.of(), new ArrayList<>());
    private NumberedSource.Reader rows = ColumnScan.reader(List.of());
    private int position;

    Scan(Query query, List<Integer> columns) {
      this.query = query;
      this.columns = columns;
    }

    @Override
    protected @Nullable Batch next() {
      while (position == loan.rows()) {
        query.checkCancelled();
        release();
        if (!load()) {
          return null;
        }
        loan = input.borrow(columns);
        rows = ColumnScan.reader(loan.columns());
        position = 0;
      }
      int count = Math.min(query.batchRows(), loan.rows() - position);
      position += count;
      return rows.read(position - count, count);
    }

    private boolean load() {
      try {
        return reader.loadNextBatch();
      } catch (IOException | RuntimeException e) {
        throw e instanceof RangefoldException ours ? ours : failure(e);
      }
    }

    void release() {
      loan.release();
    }

    @Override
    public long estimatedRows() {
      return ASSUMED_ROWS;
    }
  }
}
