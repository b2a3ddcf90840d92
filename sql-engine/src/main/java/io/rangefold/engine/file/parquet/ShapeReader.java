package io.rangefold.engine.file.parquet;

import io.rangefold.engine.catalog.Extraction;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import java.io.IOException;
import org.apache.parquet.format.RowGroup;

/** Reads whether a nested field is NULL, or how long a LIST is, from the levels of one leaf. */
final class ShapeReader implements FieldReader {
  private final LeafReader leaf;
  private final int definition;
  private final Extraction.Kind kind;
  private final ColumnBuffer output = new ColumnBuffer();

  /** The output row of the latest entry, and its elements so far. */
  private int latest;

  private int elements;

  /** Takes a field that lies in no list, and a reader of any of its leaves. */
  ShapeReader(ParquetField field, LeafReader leaf, Extraction.Kind kind) {
    this.leaf = leaf.withoutValues();
    this.definition = field.definition();
    this.kind = kind;
  }

  @Override
  public void start(RowGroup group) {
    leaf.start(group);
  }

  @Override
  public long seek(long row) {
    return Batch.MAX_ROWS;
  }

  @Override
  public Column read(long row, Picks rows) throws IOException {
    latest = -1;
    leaf.read(row, rows, (from, to, firstStored, stored) -> measure(from, to));
    long[] words = output.words();
    boolean[] nulls = output.nulls();
    if (kind == Extraction.Kind.LENGTH) {
      return Column.ofWords(words, nulls);
    }
    for (int i = 0; i < rows.count(); i++) {
      words[i] = nulls[i] ? 1 : 0;
    }
    return Column.ofWords(words, null);
  }

  private void measure(int from, int to) {
    byte[] repetitions = leaf.repetitions();
    byte[] definitions = leaf.definitions();
    long[] lengths = output.words();
    boolean[] nulls = output.nulls();
    int row = latest;
    int length = elements;
    for (int entry = from; entry < to; entry++) {
      int repetition = Byte.toUnsignedInt(repetitions[entry]);
      int defined = Byte.toUnsignedInt(definitions[entry]) - definition;
      int begins = (repetition - 1) >>> 31;
      row += begins;
      length = (length & (begins - 1)) + (((repetition - 2) & -defined) >>> 31);
      lengths[row] = length;
      nulls[row] = defined < 0;
    }
    latest = row;
    elements = length;
  }
}
