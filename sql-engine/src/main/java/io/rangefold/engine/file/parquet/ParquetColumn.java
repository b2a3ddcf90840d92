package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A leaf of a file's schema: a flat column, or a part of a nested one.
 *
 * @param path the names of its ancestors and its own
 * @param leaf the place of its chunk in each row group
 * @param maxDefinition the definition level of an entry that has a value
 * @param maxRepetition the number of lists around it
 * @param trust which bounds its file's writer gets right
 * @param ordered whether the file says that its statistics follow the order of the column's type
 * @param meaning null if the column cannot be read
 */
record ParquetColumn(
    SchemaElement element,
    List<String> path,
    int leaf,
    int maxDefinition,
    int maxRepetition,
    CreatedBy.Trust trust,
    boolean ordered,
    @Nullable Meaning meaning) {
  static final int INT96_BYTES = 12;

  String name() {
    return String.join(".", path);
  }

  /** The meaning of a column that is known to be readable. */
  Meaning readable() {
    return Objects.requireNonNull(meaning);
  }

  /** This column decoded to its own type, or to a timestamp of another precision. */
  ParquetColumn readAs(DataType type, boolean floorsNanos) {
    Meaning other = new Meaning(type, readable().form(), floorsNanos);
    return new ParquetColumn(
        element, path, leaf, maxDefinition, maxRepetition, trust, ordered, other);
  }

  /** This column with any nanoseconds dropped. */
  ParquetColumn floored() {
    DataType type = readable().type();
    return readAs(type.kind().hasNanos() ? type.inMicros() : type, true);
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
}
