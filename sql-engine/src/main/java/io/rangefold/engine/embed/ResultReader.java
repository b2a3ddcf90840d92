package io.rangefold.engine.embed;

import io.rangefold.engine.statement.Rows;
import io.rangefold.runtime.arrow.ArrowTypes;
import io.rangefold.runtime.arrow.VectorWriter;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Streams a result as Arrow batches. */
public final class ResultReader extends ArrowReader {
  /** Arrow's consumers pay by the batch, so one of theirs takes many of the engine's. */
  private static final int TARGET_ROWS = 32 * Batch.MAX_ROWS;

  /** Well within the 2 GB that a vector of text can hold. */
  private static final long TARGET_BYTES = 64 << 20;

  private final Rows rows;

  public ResultReader(Rows rows, BufferAllocator allocator) {
    super(allocator);
    this.rows = rows;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    VectorWriter writer = new VectorWriter(Field.types(rows.fields()), getVectorSchemaRoot());
    writer.start();
    long startBytes = allocator.getAllocatedMemory();
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      writer.append(batch);
      if (writer.rows() >= TARGET_ROWS
          || allocator.getAllocatedMemory() - startBytes >= TARGET_BYTES) {
        break;
      }
    }
    writer.finish();
    return writer.rows() > 0;
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected Schema readSchema() {
    return ArrowTypes.toSchema(rows.fields());
  }

  @Override
  protected void closeReadSource() {
    rows.close();
  }
}
