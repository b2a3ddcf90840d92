package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedColumns;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Uuids;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;

/**
 * Lays one column of some batches out as the buffers of an Arrow array, of the type that {@link
 * ArrowTypes#toSchema} gives it. The buffers are on the heap, so it needs no Arrow allocator.
 */
public final class ArrayEncoder {
  private static final int MAX_BUFFER_BYTES = Integer.MAX_VALUE - 64;

  private final Field field;
  private final List<Batch> batches;
  private final int column;
  private final int rows;

  public ArrayEncoder(Field field, List<Batch> batches, int column) {
    this.field = field;
    this.batches = batches;
    this.column = column;
    this.rows = batches.stream().mapToInt(Batch::rows).sum();
  }

  public int rows() {
    return rows;
  }

  /** The arrays of a nested column's parts. They are copies, for which the caller pays. */
  public List<ArrayEncoder> children() {
    List<ArrayEncoder> children = new ArrayList<>();
    List<Batch> parts =
        field.type().isNested() ? batches.stream().map(this::parts).toList() : List.of();
    for (Field part : field.type().fields()) {
      children.add(
          new ArrayEncoder(new Field(field.name(), part.type(), true), parts, children.size()));
    }
    return children;
  }

  /** The memory that its values take before they are encoded. */
  public long valueBytes() {
    return (long) rows * field.type().layout().rowBytes()
        + batches.stream().mapToLong(batch -> batch.column(column).sharedBytes()).sum();
  }

  public int nullCount() {
    int nulls = 0;
    for (Batch batch : batches) {
      boolean[] flags = batch.column(column).nulls();
      for (int row = 0; flags != null && row < batch.rows(); row++) {
        nulls += flags[row] ? 1 : 0;
      }
    }
    return nulls;
  }

  /** In the order of the format. The first, of validity, is empty if no row is NULL. */
  public List<ByteBuffer> buffers() {
    ByteBuffer validity = nullCount() == 0 ? ByteBuffer.allocate(0) : bitmap(true);
    TypeKind kind = field.type().kind();
    if (kind == TypeKind.STRUCT) {
      return List.of(validity);
    } else if (kind.isNested()) {
      return List.of(validity, ByteBuffer.wrap(offsets(new NestedCodec(field.type())::count)));
    } else if (field.type().hasDictionary()) {
      byte[] offsets = offsets(Text::length);
      return List.of(validity, ByteBuffer.wrap(offsets), ByteBuffer.wrap(text(offsets)));
    }
    return List.of(validity, kind == TypeKind.BOOLEAN ? bitmap(false) : numbers());
  }

  /** Sets some bits of a bitmap, from one on. They must be clear. */
  static void putBits(IntPredicate isSet, int count, byte[] bitmap, int first) {
    for (int i = 0; i < count; i++) {
      bitmap[(first + i) >>> 3] |= (byte) (isSet.test(i) ? 1 << ((first + i) & 7) : 0);
    }
  }

  /** Writes values of any fixed width but a bit's. The target has a word of room after them. */
  static void putNumbers(
      String name, DataType type, Column values, int count, byte[] target, int at) {
    long[] words = values.words();
    int width = ArrowTypes.width(ArrowTypes.toArrowType(type));
    switch (type.kind()) {
      case REAL -> {
        for (int i = 0; i < count; i++) {
          float value = (float) Double.longBitsToDouble(words[i]);
          LittleEndian.putInt(target, at + i * width, Float.floatToRawIntBits(value));
        }
      }
      case DECIMAL -> {
        for (int i = 0; i < count; i++) {
          putWide(words[i], values.high(i), target, at + i * width);
        }
      }
      case INTERVAL -> {
        for (int i = 0; i < count; i++) {
          long daysAndMonths = Long.rotateLeft(values.highs()[i], Integer.SIZE);
          putWide(daysAndMonths, nanos(words[i], name), target, at + i * width);
        }
      }
      case UUID -> {
        for (int i = 0; i < count; i++) {
          long first = Long.reverseBytes(Uuids.flip(values.highs()[i]));
          putWide(first, Long.reverseBytes(words[i]), target, at + i * width);
        }
      }
      case TINYINT, SMALLINT, INTEGER, BIGINT, DOUBLE ->
          LittleEndian.narrow(words, count, width, target, at);
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          LittleEndian.narrow(words, count, width, target, at);
      case BOOLEAN, VARCHAR, VARBINARY, JSON, LIST, STRUCT, MAP ->
          throw new IllegalArgumentException(type.toString());
    }
  }

  /** The fields or the elements of a batch. The elements may be more than a batch should have. */
  private Batch parts(Batch batch) {
    NestedColumns nested = new NestedColumns(field.type());
    if (field.type().kind() == TypeKind.STRUCT) {
      return new Batch(batch.rows(), nested.fields(batch.column(column), batch.rows()));
    }
    NestedColumns.Elements elements = nested.elements(batch.column(column), batch.rows());
    return new Batch(elements.offsets()[batch.rows()], elements.values());
  }

  private ByteBuffer bitmap(boolean ofValidity) {
    byte[] bitmap = new byte[(rows + 7) >>> 3];
    int done = 0;
    for (Batch batch : batches) {
      Column values = batch.column(column);
      IntPredicate isSet =
          ofValidity ? row -> !values.isNull(row) : row -> values.words()[row] != 0;
      putBits(isSet, batch.rows(), bitmap, done);
      done += batch.rows();
    }
    return ByteBuffer.wrap(bitmap);
  }

  private ByteBuffer numbers() {
    int width = ArrowTypes.width(ArrowTypes.toArrowType(field.type()));
    byte[] data = new byte[checked((long) rows * width) + Long.BYTES];
    int at = 0;
    for (Batch batch : batches) {
      putNumbers(field.name(), field.type(), batch.column(column), batch.rows(), data, at);
      at += batch.rows() * width;
    }
    return ByteBuffer.wrap(data, 0, at);
  }

  private byte[] offsets(ToIntFunction<Text> length) {
    Text value = new Text();
    byte[] offsets = new byte[checked((rows + 1L) * Integer.BYTES)];
    long end = 0;
    int done = 0;
    for (Batch batch : batches) {
      Column values = batch.column(column);
      Dictionary strings = values.dictionary();
      for (int row = 0; row < batch.rows(); row++) {
        end += values.isNull(row) ? 0 : length.applyAsInt(value.view(strings, values.words()[row]));
        LittleEndian.putInt(offsets, ++done * Integer.BYTES, (int) end);
      }
    }
    checked(end);
    return offsets;
  }

  private int checked(long size) {
    if (size > MAX_BUFFER_BYTES) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "Column \"%s\" has over 2 GB in one Arrow batch".formatted(field.name()));
    }
    return (int) size;
  }

  private byte[] text(byte[] offsets) {
    byte[] text = new byte[LittleEndian.getInt(offsets, rows * Integer.BYTES)];
    int at = 0;
    for (Batch batch : batches) {
      Column values = batch.column(column);
      Dictionary strings = values.dictionary();
      for (int row = 0; row < batch.rows(); row++) {
        if (!values.isNull(row)) {
          int code = (int) values.words()[row];
          int length = strings.end(code) - strings.start(code);
          System.arraycopy(strings.bytes(), strings.start(code), text, at, length);
          at += length;
        }
      }
    }
    return text;
  }

  private static void putWide(long first, long second, byte[] target, int at) {
    LittleEndian.putLong(target, at, first);
    LittleEndian.putLong(target, at + Long.BYTES, second);
  }

  private static long nanos(long micros, String column) {
    if (micros > Long.MAX_VALUE / 1000 || micros < Long.MIN_VALUE / 1000) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE,
          "Column \"%s\" holds an INTERVAL with more hours than Arrow can count in nanoseconds"
              .formatted(column));
    }
    return micros * 1000;
  }
}
