package io.rangefold.engine.catalog;

import com.google.common.collect.Iterables;
import io.rangefold.engine.syntax.ExpressionTemplate;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.engine.syntax.Statement.Identity;
import io.rangefold.engine.type.NestedIntervals;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.table.IdentityCounter;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stored table without its rows. */
public record TableSchema(
    String name, List<ColumnDefinition> columns, List<Index> indexes, List<Check> checks) {
  public TableSchema {
    checkIdentity(name, columns);
    Set<String> seen = new HashSet<>();
    for (ColumnDefinition column : columns) {
      if (!seen.add(Catalog.fold(column.name()))) {
        throw new RangefoldException(
            ErrorCode.DUPLICATE_COLUMN,
            "Table \"%s\" would have two columns named \"%s\"".formatted(name, column.name()));
      }
    }
    indexes.stream()
        .filter(Index::isUnique)
        .flatMap(index -> index.columns().stream())
        .forEach(column -> NestedIntervals.refuse(columns.get(column).type(), "A unique key"));
  }

  /** A table for a query's result, without constraints. */
  public static TableSchema of(String name, List<Field> fields) {
    return new TableSchema(
        name,
        fields.stream()
            .map(field -> new ColumnDefinition(field.name(), field.type(), false, null, null))
            .toList(),
        List.of(),
        List.of());
  }

  public List<Field> fields() {
    return columns.stream()
        .map(column -> new Field(column.name(), column.type(), !column.notNull()))
        .toList();
  }

  /** The columns of rows that have not yet been checked. */
  public List<Field> nullableFields() {
    return columns.stream().map(column -> new Field(column.name(), column.type(), true)).toList();
  }

  public List<DataType> types() {
    return columns.stream().map(ColumnDefinition::type).toList();
  }

  public List<String> columnNames() {
    return columns.stream().map(ColumnDefinition::name).toList();
  }

  /** The place of the identity column, or -1 if there is none. */
  public int identityColumn() {
    return Iterables.indexOf(columns, column -> column.identity() != null);
  }

  public @Nullable Identity identity() {
    int place = identityColumn();
    return place < 0 ? null : columns.get(place).identity();
  }

  public List<Index> uniqueIndexes() {
    return indexes.stream().filter(Index::isUnique).toList();
  }

  public TableSchema withIndexes(List<Index> changed) {
    return new TableSchema(name, columns, changed, checks);
  }

  public TableSchema withName(String changed) {
    return new TableSchema(changed, columns, indexes, checks);
  }

  public TableSchema withColumn(ColumnDefinition added) {
    List<ColumnDefinition> all = new ArrayList<>(columns);
    all.add(added);
    return new TableSchema(name, all, indexes, checks);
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
    return new TableSchema(name, all, indexes, checks);
  }

  /** Only the given columns. The indexes and checks that use another go too, as in PostgreSQL. */
  public TableSchema select(List<Integer> kept) {
    return new TableSchema(
        name,
        kept.stream().map(columns::get).toList(),
        indexes.stream()
            .filter(index -> kept.containsAll(index.columns()))
            .map(
                index ->
                    new Index(
                        index.name(),
                        index.kind(),
                        index.columns().stream().map(kept::indexOf).toList()))
            .toList(),
        checks.stream()
            .filter(check -> kept.containsAll(check.condition().columns()))
            .map(
                check ->
                    new Check(
                        check.name(), check.condition().renumber(kept::indexOf), check.calls()))
            .toList());
  }

  public TableSchema withKey(Statement.Key key) {
    List<Integer> places = key.columns().stream().map(this::column).toList();
    List<ColumnDefinition> all = new ArrayList<>(columns);
    List<Index> keys = new ArrayList<>(indexes);
    if (!key.primary()) {
      String suffix = String.join("_", key.columns()) + "_key";
      keys.add(new Index(constraintName(key.name(), suffix), Index.Kind.UNIQUE, places));
    } else if (primaryKey().isEmpty()) {
      places.forEach(place -> all.set(place, all.get(place).withNotNull(true)));
      keys.add(new Index(constraintName(key.name(), "pkey"), Index.Kind.PRIMARY_KEY, places));
    } else {
      throw new RangefoldException(
          ErrorCode.SYNTAX, "Table \"%s\" has more than one PRIMARY KEY".formatted(name));
    }
    return new TableSchema(name, all, keys, checks);
  }

  public TableSchema withCheck(
      @Nullable String written, ExpressionTemplate condition, Check.Calls calls) {
    List<Integer> used = condition.columns().stream().distinct().toList();
    String suffix = used.size() == 1 ? columns.get(used.get(0)).name() + "_check" : "check";
    List<Check> all = new ArrayList<>(checks);
    all.add(new Check(constraintName(written, suffix), condition, calls));
    return new TableSchema(name, columns, indexes, all);
  }

  public TableSchema withoutConstraint(String dropped) {
    return new TableSchema(
        name,
        columns,
        indexes.stream()
            .filter(index -> !(index.isUnique() && index.name().equalsIgnoreCase(dropped)))
            .toList(),
        checks.stream().filter(check -> !check.name().equalsIgnoreCase(dropped)).toList());
  }

  public List<String> constraintNames() {
    return Stream.concat(
            uniqueIndexes().stream().map(Index::name), checks.stream().map(Check::name))
        .toList();
  }

  public boolean hasConstraint(String constraint) {
    return constraintNames().stream().anyMatch(constraint::equalsIgnoreCase);
  }

  /** The name that was written, which must be free, or else the one that PostgreSQL would make. */
  private String constraintName(@Nullable String written, String suffix) {
    if (written != null && hasConstraint(written)) {
      throw new RangefoldException(
          ErrorCode.ALREADY_EXISTS,
          "Table \"%s\" already has a constraint named \"%s\"".formatted(name, written));
    }
    String chosen = written != null ? written : name + "_" + suffix;
    for (int number = 1; hasConstraint(chosen); number++) {
      chosen = name + "_" + suffix + number;
    }
    return chosen;
  }

  private static void checkIdentity(String table, List<ColumnDefinition> columns) {
    int count = 0;
    for (ColumnDefinition column : columns) {
      Identity identity = column.identity();
      String fault = identity == null ? null : faultOf(column, identity);
      if (identity != null && ++count > 1) {
        fault = "would be the second of table \"%s\", which can have only one".formatted(table);
      }
      if (fault != null) {
        throw new RangefoldException(
            ErrorCode.SYNTAX, "Identity column \"%s\" %s".formatted(column.name(), fault));
      }
    }
  }

  private static @Nullable String faultOf(ColumnDefinition column, Identity identity) {
    if (!IdentityCounter.holds(column.type(), BigInteger.valueOf(identity.start()))) {
      return "needs an integer type that holds its start, " + identity.start();
    } else if (identity.increment() == 0) {
      return "needs an increment other than 0";
    } else if (column.defaultValue() != null) {
      return "cannot have a DEFAULT";
    }
    return column.notNull() ? null : "must be NOT NULL";
  }

  public List<Integer> primaryKey() {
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
