package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.AddressedTable;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.InformationSchema;
import io.rangefold.engine.catalog.RegisteredTable;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.SeriesFunction;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.catalog.View;
import io.rangefold.engine.validate.Namespace;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Answers for the names of one statement, and notes each answer as a dependency of its plan. */
final class Binder implements Namespace {
  private final Snapshot snapshot;
  private final PlanOptions options;
  private final List<Dependencies.Name> names = new ArrayList<>();
  private final List<Dependencies.Table> reads = new ArrayList<>();
  private final List<ScannableTable> tables = new ArrayList<>();

  Binder(Snapshot snapshot, PlanOptions options) {
    this.snapshot = snapshot;
    this.options = options;
  }

  @Override
  public @Nullable ScannableTable table(String name) {
    ScannableTable table = find(snapshot, name);
    if (table != null) {
      note(name);
      read(table, later -> find(later, name));
    }
    return table;
  }

  @Override
  public @Nullable SqlNode view(String name) {
    return note(name) instanceof View view ? view.query() : null;
  }

  @Override
  public Collection<String> names() {
    return snapshot.names();
  }

  @Override
  public @Nullable ScannableTable tableFunction(
      String name, List<@Nullable Object> arguments, Map<String, Object> named) {
    return SeriesFunction.isNamed(name)
        ? external(SeriesFunction.call(name, arguments, named, options.timeZone()))
        : null;
  }

  @Override
  public ScannableTable file(String path) {
    throw new RangefoldException(ErrorCode.UNSUPPORTED, "Reading files is not supported");
  }

  /** Notes a table that has no name and holds no data, so that the plan may keep it. */
  ScannableTable external(ScannableTable table) {
    read(table, later -> table.isCurrent() ? table : null);
    return table;
  }

  /** The schema of a table that the statement changes. */
  TableSchema target(String name) {
    StoredTable table = snapshot.table(name);
    note(name);
    return table.schema();
  }

  /** A table that the statement changes, for it to read with the rows' addresses. */
  AddressedTable addressed(String name) {
    StoredTable table = snapshot.table(name);
    table(name);
    return new AddressedTable(table);
  }

  /** The tables noted so far. The list grows with them. */
  List<ScannableTable> tables() {
    return tables;
  }

  Dependencies dependencies() {
    return new Dependencies(names, reads);
  }

  private @Nullable Entry note(String name) {
    Entry entry = snapshot.find(name);
    if (entry != null) {
      names.add(new Dependencies.Name(name, entry.shape()));
    }
    return entry;
  }

  private void read(ScannableTable table, Function<Snapshot, @Nullable ScannableTable> find) {
    tables.add(table);
    reads.add(new Dependencies.Table(find, table.rowCount()));
  }

  private static @Nullable ScannableTable find(Snapshot snapshot, String name) {
    ScannableTable described = InformationSchema.table(name, snapshot);
    if (described != null) {
      return described;
    }
    Entry entry = snapshot.find(name);
    if (entry instanceof RegisteredTable registered) {
      return registered.table();
    }
    return entry instanceof StoredTable table ? table : null;
  }
}
