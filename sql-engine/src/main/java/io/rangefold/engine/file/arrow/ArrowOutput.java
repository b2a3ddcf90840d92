package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.runtime.arrow.ArrowTypes;
import io.rangefold.runtime.arrow.VectorWriter;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.Buffer;
import java.nio.channels.Channels;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;

/** Writes an IPC file or stream with Arrow's own writer. */
public final class ArrowOutput implements BatchWriter {
  private static final int RECORD_BATCH_ROWS = 64 * Batch.MAX_ROWS;

  private final BufferAllocator allocator = new RootAllocator();
  private final Reservation memory;
  private final VectorWriter vectors;
  private final ArrowWriter writer;

  private ArrowOutput(Query query, List<Field> fields, boolean stream, OutputStream out) {
    query.onClose(allocator::close);
    VectorSchemaRoot root = VectorSchemaRoot.create(ArrowTypes.toSchema(fields), allocator);
    query.onClose(root::close);
    memory = query.memory().child();
    vectors = new VectorWriter(Field.types(fields), root);
    writer =
        stream
            ? new ArrowStreamWriter(root, null, out)
            : new ArrowFileWriter(root, null, Channels.newChannel(out));
  }

  /** A name that ends in {@code .arrows} or {@code .stream} gets the streaming form. */
  public static BatchWriter.Factory factory(String fileName) {
    if (!Buffer.class.getModule().isOpen("java.nio", BufferAllocator.class.getModule())) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "Writing Arrow files needs the JVM option --add-opens=java.base/java.nio=ALL-UNNAMED");
    }
    boolean stream = fileName.matches("(?is).*\\.(arrows|stream)");
    return (query, fields, out) -> new ArrowOutput(query, fields, stream, out);
  }

  @Override
  public int groupRows() {
    return RECORD_BATCH_ROWS;
  }

  @Override
  public void write(List<Batch> group) throws IOException {
    vectors.start();
    for (Batch batch : group) {
      vectors.append(batch);
      memory.resize(allocator.getAllocatedMemory());
    }
    vectors.finish();
    writer.writeBatch();
  }

  @Override
  public void finish() throws IOException {
    writer.end();
  }
}
