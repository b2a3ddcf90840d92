package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedColumns;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Copies batches into a root whose schema is that of {@link ArrowTypes#toSchema}. */
public final class VectorWriter {
  private final List<DataType> types;
  private final VectorSchemaRoot root;
  private byte[] scratch = new byte[0];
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
      append(types.get(i), batch.column(i), batch.rows(), root.getVector(i), rows);
    }
    rows += batch.rows();
  }

  /** Makes the appended rows the root's. */
  public void finish() {
    root.setRowCount(rows);
  }

  /** Writes the first rows of a column after the {@code at} that a vector has. */
  private void append(DataType type, Column column, int count, FieldVector vector, int at) {
    if (count == 0) {
      return;
    } else if (vector instanceof ExtensionTypeVector<?> extension) {
      append(type, column, count, (FieldVector) extension.getUnderlyingVector(), at);
    } else if (vector instanceof StructVector structs) {
      appendStructs(type, column, count, structs, at);
    } else if (vector instanceof ListVector lists) {
      appendLists(type, column, count, lists, at);
    } else {
      while (vector.getValueCapacity() < at + count) {
        vector.reAlloc();
      }
      if (vector instanceof BaseVariableWidthVector strings) {
        appendStrings(column, count, strings, at);
      } else {
        appendNumbers(type, column, count, (BaseFixedWidthVector) vector, at);
      }
      appendBits(vector.getValidityBuffer(), count, row -> !column.isNull(row), at);
    }
  }

  private void appendStructs(DataType type, Column column, int count, StructVector vector, int at) {
    Column[] fields = new NestedColumns(type).fields(column, count);
    for (int i = 0; i < fields.length; i++) {
      append(type.part(i), fields[i], count, vector.getChildrenFromFields().get(i), at);
    }
    for (int row = 0; row < count; row++) {
      if (!column.isNull(row)) {
        vector.setIndexDefined(at + row);
      }
    }
  }

  private void appendLists(DataType type, Column column, int count, ListVector vector, int at) {
    NestedColumns.Elements elements = new NestedColumns(type).elements(column, count);
    int[] offsets = elements.offsets();
    int first = vector.getOffsetBuffer().getInt((long) at * Integer.BYTES);
    for (int row = 0; row < count; row++) {
      vector.startNewValue(at + row);
      vector.endValue(at + row, offsets[row + 1] - offsets[row]);
      if (column.isNull(row)) {
        BitVectorHelper.unsetBit(vector.getValidityBuffer(), at + row);
      }
    }
    append(type.element(), elements.values(), offsets[count], vector.getDataVector(), first);
  }

  private void appendStrings(Column column, int count, BaseVariableWidthVector vector, int at) {
    Dictionary strings = column.dictionary();
    for (int i = 0; i < count; i++) {
      if (!column.isNull(i)) {
        int code = (int) column.words()[i];
        int start = strings.start(code);
        vector.setSafe(at + i, strings.bytes(), start, strings.end(code) - start);
      }
    }
  }

  private void appendNumbers(
      DataType type, Column column, int count, BaseFixedWidthVector vector, int at) {
    if (type.kind() == TypeKind.BOOLEAN) {
      long[] words = column.words();
      appendBits(vector.getDataBuffer(), count, row -> words[row] != 0, at);
    } else {
      long width = vector.getTypeWidth();
      makeRoom(count * width + Long.BYTES);
      ArrayEncoder.putNumbers(vector.getName(), type, column, count, scratch, 0);
      vector.getDataBuffer().setBytes(at * width, scratch, 0, count * width);
    }
  }

  private void appendBits(ArrowBuf bitmap, int count, IntPredicate isSet, int at) {
    int shift = at & 7;
    int length = (shift + count + 7) >>> 3;
    makeRoom(length);
    Arrays.fill(scratch, 0, length, (byte) 0);
    if (shift > 0) {
      scratch[0] = bitmap.getByte(at >>> 3);
    }
    ArrayEncoder.putBits(isSet, count, scratch, shift);
    bitmap.setBytes(at >>> 3, scratch, 0, length);
  }

  private void makeRoom(long bytes) {
    if (scratch.length < bytes) {
      scratch = new byte[DictionaryBuilder.checked(bytes)];
    }
  }
}
