package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.AddressedTable;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.InformationSchema;
import io.rangefold.engine.catalog.ListedTable;
import io.rangefold.engine.catalog.Macro;
import io.rangefold.engine.catalog.RegisteredTable;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.SeriesTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.catalog.TransitionTable;
import io.rangefold.engine.catalog.View;
import io.rangefold.engine.file.FileCall;
import io.rangefold.engine.file.FileContext;
import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.validate.Namespace;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resolves the names in one statement, and records each result as a dependency of its plan. */
final class Binder implements Namespace {
  private final Snapshot snapshot;
  private final PlanOptions options;
  private final FileContext files;
  private final List<Dependencies.Name> names = new ArrayList<>();
  private final Set<TableName> absentMacros = new HashSet<>();
  private final Map<TableName, MacroBody> macros = new HashMap<>();
  private final List<Dependencies.Table> reads = new ArrayList<>();
  private final List<ScannableTable> tables = new ArrayList<>();
  private final AtomicBoolean takesAllColumns = new AtomicBoolean();

  Binder(Snapshot snapshot, PlanOptions options, FileContext files) {
    this.files = files;
    this.snapshot = snapshot;
    this.options = options;
  }

  @Override
  public @Nullable ScannableTable table(TableName name) {
    ScannableTable table = find(snapshot, name);
    if (table != null) {
      note(name);
      read(table, (later, laterFiles) -> find(later, name));
    }
    return table;
  }

  @Override
  public @Nullable ViewQuery view(TableName name) {
    return note(name) instanceof View view ? new ViewQuery(view.query(), view::qualify) : null;
  }

  @Override
  public @Nullable MacroBody macro(TableName key) {
    if (!(snapshot.find(key) instanceof Macro macro)) {
      absentMacros.add(key);
      return null;
    }
    return macros.computeIfAbsent(
        key,
        first -> {
          note(key);
          TableName found = snapshot.qualify(key);
          return new MacroBody(
              found.folded(),
              Parser.macro(macro.definition()),
              name -> macro.qualify(name, found.schema()));
        });
  }

  FunctionCatalog functions() {
    return options.functions();
  }

  @Override
  public TableName qualify(TableName name) {
    return snapshot.qualify(name);
  }

  @Override
  public String currentSchema() {
    return options.schema();
  }

  @Override
  public Collection<String> namesLike(TableName unknown) {
    return snapshot.namesLike(unknown);
  }

  @Override
  public @Nullable ScannableTable tableFunction(
      String name, List<@Nullable Object> arguments, Map<String, Object> named) {
    FileCall call = FileCall.ofFunction(name, arguments, named);
    return call == null ? null : files(call);
  }

  @Override
  public ScannableTable series(
      ConstantRows arguments, boolean inclusive, Cancellation cancellation) {
    return external(new SeriesTable(arguments, inclusive, options.timeZone(), cancellation::check));
  }

  @Override
  public void noteAllColumns() {
    takesAllColumns.set(true);
  }

  @Override
  public ScannableTable file(String path) {
    return files(FileCall.ofPath(path));
  }

  @Override
  public ScannableTable transition(List<Field> fields, double rowCount) {
    return external(new TransitionTable(fields, rowCount));
  }

  /** Notes files. The plan holds for as long as they have the same columns. */
  ScannableTable files(FileCall call) {
    List<List<ScanFilter>> scans = new ArrayList<>();
    BooleanSupplier allColumns = takesAllColumns::get;
    ScannableTable table = files.table(call, scans, allColumns);
    List<Field> fields = table.fields();
    Set<Integer> keys = Set.copyOf(table.partitionColumns());
    read(
        table,
        (later, laterFiles) -> {
          ScannableTable found = laterFiles.table(call, scans, allColumns);
          return found.fields().equals(fields) && found.partitionColumns().equals(keys)
              ? found
              : null;
        });
    return table;
  }

  /** Notes a table that has no name and holds no data, so that the plan may keep it. */
  ScannableTable external(ScannableTable table) {
    read(table, (later, laterFiles) -> table);
    return table;
  }

  /**
   * Notes a table that is made from each execution's snapshot, and returns its place among them.
   */
  int listing(Function<Snapshot, ListedTable> list) {
    read(list.apply(snapshot), (later, laterFiles) -> list.apply(later));
    return tables.size() - 1;
  }

  /** The schema of a table that the statement changes. */
  TableSchema target(TableName name) {
    StoredTable table = snapshot.table(name);
    note(name);
    return table.schema();
  }

  /** A table that the statement changes, for it to read with the rows' addresses. */
  AddressedTable addressed(TableName name) {
    StoredTable table = snapshot.table(name);
    table(name);
    return new AddressedTable(table);
  }

  /** The tables noted so far. The list grows with them. */
  List<ScannableTable> tables() {
    return tables;
  }

  /** The names so far that meant a table, view or macro. */
  List<Dependencies.Name> names() {
    return names;
  }

  Dependencies dependencies() {
    return new Dependencies(names, absentMacros, reads);
  }

  private @Nullable Entry note(TableName name) {
    Entry entry = snapshot.find(name);
    if (entry != null) {
      names.add(new Dependencies.Name(name, snapshot.qualify(name), entry.shape()));
    }
    return entry;
  }

  private void read(ScannableTable table, Dependencies.Finder find) {
    tables.add(table);
    reads.add(new Dependencies.Table(find, table.rowCount()));
  }

  private static @Nullable ScannableTable find(Snapshot snapshot, TableName name) {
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
