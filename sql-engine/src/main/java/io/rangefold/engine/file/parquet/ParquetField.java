package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.type.DataType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or a part of a nested one, whichever of the format's layouts it has.
 *
 * @param definition the least definition level at which it is not NULL. A LIST or MAP has an
 *     element from the next level on.
 * @param parts a STRUCT's fields, a LIST's element, or the STRUCT of a MAP's key and value
 * @param column where a leaf's values are stored
 * @param typeName what the format calls its type
 */
record ParquetField(
    String name,
    Kind kind,
    int definition,
    List<ParquetField> parts,
    @Nullable ParquetColumn column,
    String typeName) {
  enum Kind {
    LEAF,
    STRUCT,
    LIST,
    MAP,
    UNREADABLE
  }

  ParquetField withName(String other) {
    return new ParquetField(other, kind, definition, parts, column, typeName);
  }

  /** This field with each of its leaves' columns replaced. */
  ParquetField withColumns(UnaryOperator<ParquetColumn> change) {
    List<ParquetField> changed = parts.stream().map(part -> part.withColumns(change)).toList();
    ParquetColumn own = column == null ? null : change.apply(column);
    return new ParquetField(name, kind, definition, changed, own, typeName);
  }

  /** The columns of the leaves that can be read, in their order. */
  Stream<ParquetColumn> columns() {
    return column != null ? Stream.of(column) : parts.stream().flatMap(ParquetField::columns);
  }

  /** The leaf whose levels are likely the cheapest to read: in the fewest lists, and not text. */
  ParquetColumn shallowestColumn() {
    return columns()
        .min(
            Comparator.comparingInt(ParquetColumn::maxRepetition)
                .thenComparing(ParquetColumn::storesBytes))
        .orElseThrow();
  }

  /** VARCHAR stands for any part that is {@link #unsupported}. */
  DataType type() {
    List<DataType> types = parts.stream().map(ParquetField::type).toList();
    return switch (kind) {
      case LEAF -> Objects.requireNonNull(column).readable().type();
      case STRUCT -> DataType.struct(parts.stream().map(ParquetField::name).toList(), types);
      case LIST -> DataType.list(types.get(0));
      case MAP -> DataType.map(types.get(0).part(0), types.get(0).part(1));
      case UNREADABLE -> DataType.VARCHAR;
    };
  }

  /** The type of the first part that cannot be read, or null if all can be. */
  @Nullable String unsupported() {
    return kind == Kind.UNREADABLE
        ? typeName
        : parts.stream()
            .map(ParquetField::unsupported)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
  }

  int depth() {
    return parts.stream().mapToInt(part -> 1 + part.depth()).max().orElse(0);
  }
}
