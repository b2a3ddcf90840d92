package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Copies batches into a root whose schema is that of {@link ArrowTypes#toSchema}. */
public final class VectorWriter {
  private static final int WIDE_BYTES = 2 * Long.BYTES;

  private final List<DataType> types;
  private final VectorSchemaRoot root;
  private final byte[] scratch = new byte[Batch.MAX_ROWS * WIDE_BYTES];
  private int rows;

  public VectorWriter(List<DataType> types, VectorSchemaRoot root) {
    this.types = types;
    this.root = root;
  }

  /** The rows appended since {@link #start}. */
  public int rows() {
    return rows;
  }

  /** Gives the root fresh buffers, so that whoever retained the old ones may keep them. */
  public void start() {
    root.allocateNew();
    rows = 0;
  }

  public void append(Batch batch) {
    for (int i = 0; i < types.size(); i++) {
      FieldVector vector = root.getVector(i);
      Column column = batch.column(i);
      while (vector.getValueCapacity() < rows + batch.rows()) {
        vector.reAlloc();
      }
      if (vector instanceof BaseVariableWidthVector strings) {
        appendStrings(column, batch.rows(), strings);
      } else {
        appendNumbers(types.get(i), column, batch.rows(), (BaseFixedWidthVector) vector);
      }
      appendBits(vector.getValidityBuffer(), batch.rows(), row -> !column.isNull(row));
    }
    rows += batch.rows();
  }

  /** Makes the appended rows the root's. */
  public void finish() {
    root.setRowCount(rows);
  }

  private void appendStrings(Column column, int count, BaseVariableWidthVector vector) {
    Dictionary strings = column.dictionary();
    for (int i = 0; i < count; i++) {
      if (!column.isNull(i)) {
        int code = (int) column.words()[i];
        int start = strings.start(code);
        vector.setSafe(rows + i, strings.bytes(), start, strings.end(code) - start);
      }
    }
  }

  private void appendNumbers(DataType type, Column column, int count, BaseFixedWidthVector vector) {
    if (type.kind() == TypeKind.BOOLEAN) {
      long[] words = column.words();
      appendBits(vector.getDataBuffer(), count, row -> words[row] != 0);
    } else {
      long width = vector.getTypeWidth();
      ArrayEncoder.putNumbers(vector.getName(), type, column, count, scratch, 0);
      vector.getDataBuffer().setBytes(rows * width, scratch, 0, count * width);
    }
  }

  private void appendBits(ArrowBuf bitmap, int count, IntPredicate isSet) {
    int shift = rows & 7;
    int length = (shift + count + 7) >>> 3;
    Arrays.fill(scratch, 0, length, (byte) 0);
    if (shift > 0) {
      scratch[0] = bitmap.getByte(rows >>> 3);
    }
    ArrayEncoder.putBits(isSet, count, scratch, shift);
    bitmap.setBytes(rows >>> 3, scratch, 0, length);
  }
}
