package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.TypedColumn;
import io.rangefold.runtime.type.DataType;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column of a file.
 *
 * @param leaf the place of its first chunk in each row group
 * @param trust which bounds its file's writer gets right
 * @param ordered whether the file says that its statistics follow the order of the column's type
 * @param meaning null if the column cannot be read
 */
record ParquetColumn(
    SchemaElement element,
    int leaf,
    CreatedBy.Trust trust,
    boolean ordered,
    @Nullable Meaning meaning)
    implements TypedColumn {
  static final int INT96_BYTES = 12;

  static ParquetColumn of(SchemaElement element, int leaf, CreatedBy.Trust trust, boolean ordered) {
    return new ParquetColumn(
        element, leaf, trust, ordered, isNested(element) ? null : Meaning.of(element));
  }

  @Override
  public String name() {
    return element.getName();
  }

  @Override
  public @Nullable DataType type() {
    return meaning == null ? null : meaning.type();
  }

  @Override
  public String typeName() {
    ConvertedType converted = element.getConverted_type();
    if (converted == ConvertedType.DECIMAL) {
      return "DECIMAL(%d, %d)".formatted(element.getPrecision(), element.getScale());
    } else if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
      return element.getLogicalType().getSetField().getFieldName();
    } else if (converted != null || !isNested(element)) {
      return String.valueOf(converted == null ? element.getType() : converted);
    }
    return element.getRepetition_type() == FieldRepetitionType.REPEATED ? "LIST" : "STRUCT";
  }

  /** The meaning of a column that is known to be readable. */
  Meaning readable() {
    return Objects.requireNonNull(meaning);
  }

  /** This column decoded to its own type, or to a timestamp of another precision. */
  ParquetColumn readAs(@Nullable DataType type, boolean floorsNanos) {
    return type == null
        ? this
        : new ParquetColumn(
            element, leaf, trust, ordered, new Meaning(type, readable().form(), floorsNanos));
  }

  Type physical() {
    return element.getType();
  }

  boolean isOptional() {
    return element.getRepetition_type() == FieldRepetitionType.OPTIONAL;
  }

  /** The bytes of each stored value; 0 for a bit, or where they vary. */
  int width() {
    return switch (physical()) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_BYTES;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
    };
  }

  /** Whether the stored values are strings of bytes, and not numbers. */
  boolean storesBytes() {
    return physical() == Type.BYTE_ARRAY
        || physical() == Type.FIXED_LEN_BYTE_ARRAY
        || physical() == Type.INT96;
  }

  ColumnMetaData chunkIn(RowGroup group) {
    ColumnChunk chunk = group.getColumns().get(leaf);
    if (!chunk.isSetMeta_data()
        || !Objects.requireNonNullElse(chunk.getFile_path(), "").isEmpty()) {
      throw InputFile.damaged("column \"" + name() + "\" is encrypted, or lies in another file");
    }
    return chunk.getMeta_data();
  }

  private static boolean isNested(SchemaElement element) {
    return element.getNum_children() > 0
        || !element.isSetType()
        || element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }
}
