package io.rangefold.engine.file.format;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes rows to a stream in one format. What it holds is released when its query ends. */
public interface BatchWriter {
  /** A format with its options settled. */
  interface Factory {
    BatchWriter open(Query query, List<Field> fields, OutputStream out) throws IOException;
  }

  /** The rows that it wants at a time. A group has fewer at the end, or if they are large. */
  int groupRows();

  /** Writes a group, which is not empty. It may use the query's threads. */
  void write(List<Batch> group) throws IOException;

  /** Writes whatever is left. It is not called after a failure, and may close the stream. */
  void finish() throws IOException;
}
