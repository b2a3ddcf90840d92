package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.TypedColumn;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.runtime.arrow.ArrayDecoder;
import io.rangefold.runtime.arrow.ArrowTypes;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column of a file.
 *
 * @param values the type of its values, which lie in a dictionary if it has a coding
 * @param type the type to which they are decoded; null if there is none
 * @param floorsNanos as in {@link io.rangefold.runtime.arrow.TimeScale}
 */
record IpcColumn(
    String name,
    ArrowType values,
    @Nullable Coding coding,
    Place place,
    @Nullable DataType type,
    boolean floorsNanos)
    implements TypedColumn {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_FIELDS = 16 * UniqueColumnNames.MAX_COLUMNS;

  record Coding(long dictionary, ArrowType.Int indexes) {}

  /**
   * What precedes an array in a record batch.
   *
   * @param views arrays of views, each of which has as many further buffers as the batch says
   * @param unions unions and run-end arrays, each of which has a further buffer, of validity,
   *     before metadata version 5
   */
  record Place(int nodes, int buffers, int views, int unions) {
    static final Place FIRST = new Place(0, 0, 0, 0);
  }

  static List<IpcColumn> of(Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw InputFile.damaged("it is big-endian, which is not supported");
    }
    int count =
        InputFile.checkSize(
            "the list of columns", schema.fieldsLength(), UniqueColumnNames.MAX_COLUMNS);
    List<IpcColumn> columns = new ArrayList<>();
    Place place = Place.FIRST;
    for (int i = 0; i < count; i++) {
      Field field = schema.fields(i);
      columns.add(of(field, place));
      place = after(field, place, 0);
    }
    return columns;
  }

  private static IpcColumn of(Field field, Place place) {
    ArrowType values = typeOf(field);
    Coding coding = codingOf(field);
    boolean pointless = coding != null && values instanceof ArrowType.Null;
    DataType type = pointless ? null : ArrowTypes.toDataType(values);
    return new IpcColumn(
        Objects.requireNonNullElse(field.name(), ""), values, coding, place, type, false);
  }

  static boolean isView(ArrowType type) {
    return type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView;
  }

  /** The type of the array in a record batch. */
  ArrowType stored() {
    return coding == null ? values : coding.indexes;
  }

  IpcColumn readAs(@Nullable DataType wanted, boolean floors) {
    return new IpcColumn(name, values, coding, place, wanted, floors);
  }

  /** A decoder of the values of a column that is known to be readable. */
  ArrayDecoder newDecoder() {
    return new ArrayDecoder(
        name, values, Objects.requireNonNull(type), floorsNanos, Batch.MAX_ROWS);
  }

  @Override
  public String typeName() {
    return values.toString();
  }

  /** Arrow's own reading refuses decimals of 32 and 64 bits, for which it has no vectors. */
  private static ArrowType typeOf(Field field) {
    if (field.typeType() == Type.Decimal) {
      Decimal decimal = (Decimal) field.type(new Decimal());
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
    } else if (Byte.toUnsignedInt(field.typeType()) >= Type.names.length) {
      throw InputFile.damaged(
          "column \"%s\" has a type from a later version of Arrow".formatted(field.name()));
    }
    return ArrowType.getTypeForField(field);
  }

  private static @Nullable Coding codingOf(Field field) {
    DictionaryEncoding encoding = field.dictionary();
    if (encoding == null) {
      return null;
    }
    Int index = encoding.indexType();
    if (index != null && ArrowTypes.integer(index.bitWidth(), index.isSigned()) == null) {
      throw InputFile.damaged("a dictionary has indexes of " + index.bitWidth() + " bits");
    }
    return new Coding(
        encoding.id(),
        index == null
            ? new ArrowType.Int(Integer.SIZE, true)
            : new ArrowType.Int(index.bitWidth(), index.isSigned()));
  }

  /** The limits also end a walk through fields that, in a damaged file, contain one another. */
  private static Place after(Field field, Place before, int depth) {
    InputFile.checkSize("the nesting of a column", depth, MAX_DEPTH);
    InputFile.checkSize("the list of nested fields", before.nodes, MAX_FIELDS);
    Coding coding = codingOf(field);
    ArrowType type = coding == null ? typeOf(field) : coding.indexes;
    Place place =
        new Place(
            before.nodes + 1,
            before.buffers + TypeLayout.getTypeBufferCount(type),
            before.views + (isView(type) ? 1 : 0),
            before.unions
                + (type instanceof ArrowType.Union || type instanceof ArrowType.RunEndEncoded
                    ? 1
                    : 0));
    for (int i = 0; coding == null && i < field.childrenLength(); i++) {
      place = after(field.children(i), place, depth + 1);
    }
    return place;
  }
}
