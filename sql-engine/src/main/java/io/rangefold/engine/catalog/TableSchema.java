package io.rangefold.engine.catalog;

import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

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

  public static TableSchema of(Statement.CreateTable create) {
    TableSchema schema = new TableSchema(create.name().name(), create.columns(), List.of());
    for (Statement.Key key : create.keys()) {
      schema = schema.withKey(key);
    }
    return schema;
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

  public TableSchema withColumn(ColumnDefinition added) {
    List<ColumnDefinition> all = new ArrayList<>(columns);
    all.add(added);
    return new TableSchema(name, all, indexes);
  }

  public TableSchema withChanged(String column, UnaryOperator<ColumnDefinition> change) {
    int place = column(column);
    List<ColumnDefinition> all = new ArrayList<>(columns);
    all.set(place, change.apply(all.get(place)));
    if (!all.get(place).notNull() && primaryKey().contains(place)) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          "Column \"%s\" is in the PRIMARY KEY, and so must be NOT NULL".formatted(column));
    }
    return new TableSchema(name, all, indexes);
  }

  /** The schema with a constraint, which is named as PostgreSQL would name it. */
  public TableSchema withKey(Statement.Key key) {
    List<Integer> places = key.columns().stream().map(this::column).toList();
    List<ColumnDefinition> all = new ArrayList<>(columns);
    List<Index> keys = new ArrayList<>(indexes);
    if (!key.primary()) {
      keys.add(
          new Index(
              name + "_" + String.join("_", key.columns()) + "_key", Index.Kind.UNIQUE, places));
    } else if (primaryKey().isEmpty()) {
      places.forEach(place -> all.set(place, all.get(place).withNotNull(true)));
      keys.add(new Index(name + "_pkey", Index.Kind.PRIMARY_KEY, places));
    } else {
      throw new RangefoldException(
          ErrorCode.SYNTAX, "Table \"%s\" has more than one PRIMARY KEY".formatted(name));
    }
    return new TableSchema(name, all, keys);
  }

  private List<Integer> primaryKey() {
    return indexes.stream()
        .filter(index -> index.kind() == Index.Kind.PRIMARY_KEY)
        .flatMap(index -> index.columns().stream())
        .toList();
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
