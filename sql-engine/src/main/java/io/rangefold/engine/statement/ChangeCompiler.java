package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.AddressedTable;
import io.rangefold.engine.catalog.Check;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.catalog.TransitionTable;
import io.rangefold.engine.physical.PlanBuilder;
import io.rangefold.engine.statement.Action.Change;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.MergeClause.Verb;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.validate.AnalyzedChange;
import io.rangefold.engine.validate.AnalyzedQuery;
import io.rangefold.engine.validate.Analyzer;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.Parameters;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Plans INSERT, UPDATE, DELETE, MERGE and TRUNCATE.
 *
 * @param builders each gives a builder for one plan
 */
record ChangeCompiler(
    Binder binder,
    Analyzer analyzer,
    Function<AnalyzedQuery, RelNode> optimize,
    Supplier<PlanBuilder> builders) {

  Write compile(Statement.Modification change) {
    Statement.Target target = change.target();
    TableSchema schema = binder.target(target.table());
    if (change instanceof Statement.Insert insert) {
      AnalyzedQuery rows = analyzer.insertion(insert, schema.columns());
      Upsert upsert = Upsert.of(insert, schema);
      return upsert == null ? insert(insert, schema, rows) : upsert(upsert, rows);
    } else if (change instanceof Statement.Delete
        && target.where() == null
        && target.from() == null
        && target.returning().isEmpty()) {
      return truncate(new Statement.Truncate(target.table(), false));
    }
    AnalyzedChange analyzed = analyze(change);
    Steps.checkWithItems(analyzed.rows(), analyzed.returning());
    RowChanges changes =
        changes(target.table(), analyzed, change instanceof Statement.Merge, List.of());
    return write(target.table(), changes::apply, null, analyzed.returning());
  }

  /** The queries by which a statement finds its rows, in the order in which they run. */
  List<AnalyzedQuery> queries(Statement.Modification change) {
    if (!(change instanceof Statement.Insert insert)) {
      return List.of(analyze(change).rows());
    }
    TableSchema schema = binder.target(insert.target().table());
    AnalyzedQuery rows = analyzer.insertion(insert, schema.columns());
    Upsert upsert = Upsert.of(insert, schema);
    return upsert == null ? List.of(rows) : List.of(rows, analyze(upsert, rows).rows());
  }

  /**
   * Inserts rows from outside the database.
   *
   * @param overriding whether they may have values for a column that is GENERATED ALWAYS
   */
  Write insert(TableName table, List<String> columns, ScannableTable rows, boolean overriding) {
    TableSchema schema = binder.target(table);
    AnalyzedQuery analyzed = analyzer.insertion(rows, columns, schema.columns(), overriding);
    return insert(Statement.Insert.into(table), schema, analyzed);
  }

  /** Deletes every row without reading any. */
  static Write truncate(Statement.Truncate truncate) {
    return Write.of(
        truncate.table(),
        (query, before) -> {
          StoredTable table = before.table(truncate.table());
          StoredTable empty = table.emptied(table.schema());
          return new Changed(
              before.replace(
                  truncate.table(), truncate.restartIdentity() ? empty.restarted(null) : empty),
              table.data().rows());
        });
  }

  private Write insert(Statement.Insert insert, TableSchema schema, AnalyzedQuery rows) {
    TableName name = insert.target().table();
    AnalyzedQuery returning =
        insert.target().returning().isEmpty()
            ? null
            : analyzer.returning(insert, binder.transition(schema.fields(), rows.estimatedRows()));
    Steps.checkWithItems(rows, returning);
    TableWriter writer = writer(name, check -> true, returning);
    return fromRows(
        insert.target(),
        rows,
        source -> (query, before) -> writer.insert(query, before, source),
        true,
        returning);
  }

  /**
   * The statement that does something with the rows of an INSERT's query.
   *
   * @param apart whether it may be given the rows of many executions at once
   */
  private Write fromRows(
      Statement.Target target,
      AnalyzedQuery rows,
      Function<Operator, Change> change,
      boolean apart,
      @Nullable AnalyzedQuery returning) {
    RelNode optimized = optimize.apply(rows);
    PlanBuilder builder = builders.get();
    List<DataType> types = analyzer.parameterTypes();
    // RETURNING sees one row of parameters and one snapshot, however many rows are loaded.
    Function<Operator, Operator> fromParameters =
        apart && Steps.dependsOnlyOnRows(returning)
            ? builder.overParameterRows(optimized, types)
            : null;
    if (fromParameters == null) {
      return write(target.table(), change.apply(builder.build(optimized)), null, returning);
    }
    Function<Operator, Change> bulk = fromParameters.andThen(change);
    return write(target.table(), bulk.apply(parameterRow(types)), bulk, returning);
  }

  private static Operator parameterRow(List<DataType> types) {
    return new Deferred(
        types,
        query ->
            ConstantRows.of(types, 1, (row, column) -> query.bound(Parameters.KEY).get(column)));
  }

  /** The proposed rows are stored first, so that each has its defaults and its place in order. */
  private Write upsert(Upsert upsert, AnalyzedQuery rows) {
    TableName name = upsert.insert().target().table();
    AnalyzedChange analyzed = analyze(upsert, rows);
    Steps.checkWithItems(rows, analyzed.rows(), analyzed.returning());
    RowChanges changes = changes(name, analyzed, true, upsert.keys());
    Function<Operator, Change> change =
        source ->
            (query, before) -> {
              TransitionTable.bind(query, TableWriter.load(query, before.table(name), source));
              return changes.apply(query, before);
            };
    boolean apart = upsert.changesRowsApart() && Steps.dependsOnlyOnRows(analyzed.rows());
    return fromRows(upsert.insert().target(), rows, change, apart, analyzed.returning());
  }

  private AnalyzedChange analyze(Statement.Modification change) {
    TableName name = change.target().table();
    return analyzer.change(change, binder.target(name).columns(), binder.addressed(name));
  }

  private AnalyzedChange analyze(Upsert upsert, AnalyzedQuery rows) {
    Statement.Insert insert = upsert.insert();
    SqlNode source = insert.source();
    List<String> given =
        insert.byName() && upsert.conflict().replace() && source != null
            ? analyzer.query(source).fields().stream().map(Field::name).toList()
            : insert.columns();
    List<Field> proposed = AddressedTable.withAddress(upsert.table().nullableFields());
    return analyzer.upsert(
        upsert.asMerge(given, binder.qualify(insert.target().table())),
        upsert.table().columns(),
        binder.addressed(insert.target().table()),
        binder.transition(proposed, rows.estimatedRows()));
  }

  private RowChanges changes(
      TableName name, AnalyzedChange change, boolean merges, List<List<Integer>> conflictKeys) {
    List<Integer> assigned = change.columns().subList(0, change.assigned());
    Predicate<Check> mayFail =
        check ->
            change.verbs().contains(Verb.INSERT)
                || !Collections.disjoint(check.condition().columns(), assigned);
    return new RowChanges(
        writer(name, mayFail, change.returning()),
        build(change.rows()),
        change.columns(),
        change.assigned(),
        change.verbs(),
        merges,
        conflictKeys);
  }

  private TableWriter writer(
      TableName name, Predicate<Check> mayFail, @Nullable AnalyzedQuery returning) {
    return new TableWriter(
        name,
        new CheckCompiler(binder, analyzer, this::build)
            .compile(name, binder.target(name), mayFail),
        returning == null ? null : build(returning));
  }

  private static Write write(
      TableName name,
      Change change,
      @Nullable Function<Operator, Change> bulk,
      @Nullable AnalyzedQuery returning) {
    return new Write(
        Write.unlessTemporary(List.of(name)),
        change,
        bulk,
        returning == null ? List.of() : returning.fields());
  }

  private Operator build(AnalyzedQuery query) {
    return builders.get().build(optimize.apply(query));
  }
}
