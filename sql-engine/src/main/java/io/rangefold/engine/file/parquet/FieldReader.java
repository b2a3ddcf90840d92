package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Column;
import java.io.IOException;
import org.apache.parquet.format.RowGroup;

/** One thread's reader of a field of a file, a row group at a time. It only moves forward. */
sealed interface FieldReader permits ColumnChunkReader, NestedReader, ShapeReader, SubscriptReader {
  void start(RowGroup group);

  /** Returns how many rows can be read at once from a row on, which is at least one. */
  long seek(long row) throws IOException;

  /** Reads the wanted rows from the one that was last sought on. */
  Column read(long row, Picks rows) throws IOException;
}
