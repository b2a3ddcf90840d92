package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.SchemaLimits;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.runtime.arrow.ArrowField;
import io.rangefold.runtime.arrow.ArrowTypes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Reads a schema. Its limits also end a walk through damaged fields that contain one another. */
final class IpcSchema {
  private static final int MAX_METADATA_ENTRIES = 1024;

  private int count;

  private IpcSchema() {}

  static List<IpcColumn> columns(Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw InputFile.damaged("it is big-endian, which is not supported");
    }
    List<IpcColumn> columns = new ArrayList<>();
    IpcColumn.Place place = IpcColumn.Place.FIRST;
    for (ArrowField field : new IpcSchema().fields(schema.fieldsLength(), schema::fields, 0)) {
      columns.add(new IpcColumn(field, place));
      place = place.after(field);
    }
    return columns;
  }

  private List<ArrowField> fields(int length, IntFunction<Field> stored, int depth) {
    InputFile.checkSize("the list of columns", length, UniqueColumnNames.MAX_COLUMNS);
    List<ArrowField> fields = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      SchemaLimits.check(++count, depth);
      Field field = stored.apply(i);
      fields.add(
          new ArrowField(
              Objects.requireNonNullElse(field.name(), ""),
              typeOf(field),
              extensionOf(field),
              codingOf(field),
              fields(field.childrenLength(), field::children, depth + 1),
              ArrowField.WHOLE));
    }
    Iterator<String> names =
        new UniqueColumnNames(fields.stream().map(ArrowField::name).toList()).list().iterator();
    fields.replaceAll(field -> field.withName(names.next()));
    return fields;
  }

  private static String extensionOf(Field field) {
    for (int i = 0; i < Math.min(field.customMetadataLength(), MAX_METADATA_ENTRIES); i++) {
      if (ArrowTypes.EXTENSION_KEY.equals(field.customMetadata(i).key())) {
        return Objects.requireNonNullElse(field.customMetadata(i).value(), "");
      }
    }
    return "";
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

  private static ArrowField.@Nullable Coding codingOf(Field field) {
    DictionaryEncoding encoding = field.dictionary();
    if (encoding == null) {
      return null;
    }
    Int index = encoding.indexType();
    if (index != null && ArrowTypes.integer(index.bitWidth(), index.isSigned()) == null) {
      throw InputFile.damaged("a dictionary has indexes of " + index.bitWidth() + " bits");
    }
    return new ArrowField.Coding(
        encoding.id(),
        index == null
            ? new ArrowType.Int(Integer.SIZE, true)
            : new ArrowType.Int(index.bitWidth(), index.isSigned()));
  }
}
