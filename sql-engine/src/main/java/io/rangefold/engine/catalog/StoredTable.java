package io.rangefold.engine.catalog;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.rangefold.engine.syntax.Statement.Identity;
import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.table.IdentityCounter;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.table.TableEdit;
import io.rangefold.runtime.table.TableScan;
import io.rangefold.runtime.table.TableVersion;
import io.rangefold.runtime.table.UniqueIndex;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.TextForm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table that the database stores. It enforces NOT NULL and its keys itself. A
 * CHECK needs a plan, so the statement that writes tests it.
 */
public final class StoredTable extends ScannableTable implements Entry, Ledger.Item {
  private final TableSchema schema;
  private final TableVersion data;

  /** One for each of the schema's unique indexes. */
  private final List<UniqueIndex> uniques;

  /** Shared by versions that differ only by appended rows. */
  private final Object lineage;

  /** Shared by all versions until the identity column is restarted; null if there is none. */
  private final @Nullable IdentityCounter counter;

  private StoredTable(
      TableSchema schema,
      TableVersion data,
      List<UniqueIndex> uniques,
      Object lineage,
      @Nullable IdentityCounter counter) {
    this.schema = schema;
    this.data = data;
    this.uniques = uniques;
    this.lineage = lineage;
    this.counter = counter;
  }

  public static StoredTable empty(TableSchema schema) {
    return empty(schema, null);
  }

  private static StoredTable empty(TableSchema schema, @Nullable IdentityCounter inherited) {
    List<UniqueIndex> uniques =
        schema.uniqueIndexes().stream().map(index -> UniqueIndex.on(index.columns())).toList();
    Identity identity = schema.identity();
    IdentityCounter counter = null;
    if (identity != null) {
      counter =
          inherited != null
              ? inherited
              : new IdentityCounter(identity.start(), identity.increment());
    }
    return new StoredTable(
        schema, TableVersion.empty(schema.types()), uniques, new Object(), counter);
  }

  /** This table without its rows, under a schema that may differ. Its identity counts on. */
  public StoredTable emptied(TableSchema changed) {
    return empty(changed, counter);
  }

  /** These rows under another schema of the same types, against whose keys they are checked. */
  public StoredTable redefined(Query query, TableSchema changed) {
    return emptied(changed).append(query, data);
  }

  /** This table with an identity, if it has one, that goes on from a value or from its start. */
  public StoredTable restarted(@Nullable Long next) {
    Identity identity = schema.identity();
    if (identity == null) {
      return this;
    }
    IdentityCounter fresh =
        new IdentityCounter(next != null ? next : identity.start(), identity.increment());
    return new StoredTable(schema, data, uniques, new Object(), fresh);
  }

  /** Puts values of the table's identity into a column, in the rows where another is TRUE. */
  public TableVersion number(Query query, TableVersion rows, int asks, int column) {
    String name = schema.columns().get(schema.identityColumn()).name();
    return Objects.requireNonNull(counter).number(query, rows, asks, column, name);
  }

  /** Those of some entries or tables that are stored. */
  public static List<StoredTable> among(Stream<?> candidates) {
    return candidates.filter(StoredTable.class::isInstance).map(StoredTable.class::cast).toList();
  }

  public StoredTable append(Query query, TableVersion added) {
    checkNotNull(added);
    TableVersion whole = data.append(query, added);
    List<UniqueIndex> extended = new ArrayList<>();
    for (UniqueIndex unique : uniques) {
      extended.add(check(query, unique, added, whole));
    }
    return new StoredTable(schema, whole, extended, lineage, counter);
  }

  /** The version after some rows were deleted or updated. */
  public StoredTable edit(Query query, TableEdit edit) {
    TableVersion edited = edit.apply();
    checkNotNull(edited);
    List<UniqueIndex> checked = new ArrayList<>();
    for (UniqueIndex unique : uniques) {
      UniqueIndex kept = unique.trimmedFor(edited);
      checked.add(
          Collections.disjoint(unique.columns(), edit.changedColumns())
              ? kept
              : check(query, kept, edit.updatedRows(), edited));
    }
    return new StoredTable(schema, edited, checked, new Object(), counter);
  }

  /** Whether rows that were added to one version are just as valid in the other. */
  boolean isDefinedAs(StoredTable other) {
    return schema.equals(other.schema) && Objects.equals(counter, other.counter);
  }

  /** Whether this version is an earlier one with rows appended. */
  boolean extendsOnly(StoredTable earlier) {
    return lineage == earlier.lineage;
  }

  public TableSchema schema() {
    return schema;
  }

  public TableVersion data() {
    return data;
  }

  @Override
  public String name() {
    return schema.name();
  }

  @Override
  public List<Field> fields() {
    return schema.fields();
  }

  @Override
  public String kind() {
    return "a table";
  }

  @Override
  public Object shape() {
    return schema;
  }

  @Override
  public void list(Ledger.Census census) {
    data.list(census);
    uniques.forEach(unique -> unique.list(census));
  }

  @Override
  public double rowCount() {
    return (double) data.rows();
  }

  @Override
  public ColumnStatistics column(int index) {
    double nullShare = (double) data.nulls(index) / Math.max(1, data.rows());
    return new ColumnStatistics(data.distinct(index), nullShare, data.min(index), data.max(index));
  }

  @Override
  public List<ImmutableBitSet> keys() {
    return uniques.stream()
        .map(UniqueIndex::columns)
        .filter(key -> key.stream().allMatch(column -> schema.columns().get(column).notNull()))
        .map(ImmutableBitSet::of)
        .toList();
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return scan(columns, hints, List.of());
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints, List<ScanFilter> filters) {
    Set<Integer> uniqueColumns =
        uniques.stream()
            .map(UniqueIndex::columns)
            .filter(key -> key.size() == 1)
            .map(key -> key.get(0))
            .collect(toUnmodifiableSet());
    return new TableScan(data, columns, hints, filters, uniqueColumns);
  }

  private void checkNotNull(TableVersion rows) {
    for (int column = 0; column < schema.columns().size(); column++) {
      if (schema.columns().get(column).notNull() && rows.nulls(column) > 0) {
        throw new RangefoldException(
            ErrorCode.NOT_NULL_VIOLATION,
            "Column \"%s\" of table \"%s\" is NOT NULL, and cannot hold NULL"
                .formatted(schema.columnNames().get(column), name()));
      }
    }
  }

  private UniqueIndex check(
      Query query, UniqueIndex unique, TableVersion added, TableVersion whole) {
    return unique.add(query, added, whole, key -> duplicate(query, unique, key));
  }

  private RangefoldException duplicate(Query query, UniqueIndex unique, Batch key) {
    List<Field> fields = unique.columns().stream().map(fields()::get).toList();
    return new RangefoldException(
        ErrorCode.UNIQUE_VIOLATION,
        "Duplicate key %s in table \"%s\", where it must be unique"
            .formatted(describeRow(query, fields, key), name()));
  }

  /** A batch's first row as an error shows it: {@code (a, b) = (1, x)}. */
  public static String describeRow(Query query, List<Field> fields, Batch batch) {
    StringJoiner names = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < fields.size(); i++) {
      names.add(fields.get(i).name());
      values.add(
          batch.column(i).isNull(0)
              ? "NULL"
              : TextForm.format(
                  fields.get(i).type(), batch.column(i), 0, query.options().timeZone()));
    }
    return "(%s) = (%s)".formatted(names, values);
  }
}
