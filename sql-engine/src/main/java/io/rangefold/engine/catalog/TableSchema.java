package io.rangefold.engine.catalog;

import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A stored table without its rows. */
public record TableSchema(String name, List<ColumnDefinition> columns, List<Index> indexes) {
  public TableSchema {
    Set<String> seen = new HashSet<>();
    for (ColumnDefinition column : columns) {
      if (!seen.add(Catalog.fold(column.name()))) {
        throw new RangefoldException(
            ErrorCode.DUPLICATE_COLUMN,
            "Table \"%s\" would have two columns named \"%s\"".formatted(name, column.name()));
      }
    }
  }

  /** A table for a query's result, without constraints. */
  public static TableSchema of(String name, List<Field> fields) {
    return new TableSchema(
        name,
        fields.stream()
            .map(field -> new ColumnDefinition(field.name(), field.type(), false, null))
            .toList(),
        List.of());
  }

  public List<Field> fields() {
    return columns.stream()
        .map(column -> new Field(column.name(), column.type(), !column.notNull()))
        .toList();
  }

  public List<DataType> types() {
    return columns.stream().map(ColumnDefinition::type).toList();
  }

  public List<String> columnNames() {
    return columns.stream().map(ColumnDefinition::name).toList();
  }

  List<Index> uniqueIndexes() {
    return indexes.stream().filter(Index::isUnique).toList();
  }

  public TableSchema withIndexes(List<Index> changed) {
    return new TableSchema(name, columns, changed);
  }

  public boolean hasColumn(String column) {
    return columnNames().stream().map(Catalog::fold).anyMatch(Catalog.fold(column)::equals);
  }

  /** The place of a column that must exist. */
  public int column(String column) {
    int index = columnNames().stream().map(Catalog::fold).toList().indexOf(Catalog.fold(column));
    if (index < 0) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_COLUMN,
          "Table \"%s\" has no column \"%s\"%s"
              .formatted(name, column, NearMatch.hint(column, columnNames())));
    }
    return index;
  }
}
