package io.rangefold.engine.validate;

import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.typing.ParameterGuesses;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Validates the queries of one statement and gives their logical plans. Subqueries are still
 * expressions there, window functions are calls in a projection, and no aggregate is expanded.
 */
public final class Analyzer {
  private final Analysis analysis;

  /**
   * Starts a statement.
   *
   * @param parameterValues empty until they are known; one that is not text types its parameter
   */
  public Analyzer(
      Namespace namespace,
      FunctionCatalog functions,
      ZoneId zone,
      List<@Nullable Object> parameterValues,
      ParameterGuesses guesses,
      RowReader reader,
      Cancellation cancellation) {
    analysis =
        new Analysis(namespace, functions, zone, parameterValues, guesses, reader, cancellation);
  }

  /** Whether the plan holds only for these values of the parameters, or could not do without. */
  public boolean usedParameterValues() {
    return analysis.usedParameterValues();
  }

  /** Whether the plan holds only for what the tables now contain. */
  public boolean readRows() {
    return analysis.readRows();
  }

  public AnalyzedQuery query(SqlNode query) {
    Validated validated = new Validator(analysis).validateStatement(query);
    return analysis.plan(validated, validated.types(), query);
  }

  /**
   * The rows that an INSERT proposes, with every column of the table. If one is an identity, a
   * BOOLEAN follows that says whether its value is yet to be generated.
   */
  public AnalyzedQuery insertion(Statement.Insert insert, List<ColumnDefinition> table) {
    SqlNode source = insert.source();
    if (source != null && (insert.byName() || source.getKind() != SqlKind.VALUES)) {
      Validated rows = new Validator(analysis).validateStatement(source);
      List<String> columns = insert.byName() ? rows.labels() : insert.columns();
      Insertion insertion = new Insertion(analysis, columns, table, insert.overriding());
      return analysis.plan(insertion.ofQuery(rows), insertion.types(), source);
    }
    Insertion insertion = new Insertion(analysis, insert.columns(), table, insert.overriding());
    Validated rows = source == null ? insertion.ofDefaults() : insertion.ofValues((SqlCall) source);
    return analysis.plan(rows, insertion.types(), source);
  }

  /** The row of a table's defaults. */
  public AnalyzedQuery defaults(List<ColumnDefinition> table) {
    return insertion(Statement.Insert.into(TableName.unqualified("")), table);
  }

  /** As for a query, but of rows from outside the database. */
  public AnalyzedQuery insertion(
      Table source, List<String> columns, List<ColumnDefinition> table, boolean overriding) {
    Insertion insertion = new Insertion(analysis, columns, table, overriding);
    Validated rows = analysis.scan(analysis.relOptTable("source", source));
    return analysis.plan(insertion.ofQuery(rows), insertion.types(), null);
  }

  /** The first column of a row, cast as storing it would cast it. */
  public RexNode assignment(DataType from, DataType to) {
    return analysis.casts.to(new RexInputRef(0, analysis.casts.nullable(from)), to);
  }

  /**
   * What an UPDATE, DELETE or MERGE does.
   *
   * @param addressed the table, with a last column that is the row's address
   */
  public AnalyzedChange change(
      Statement.Modification change, List<ColumnDefinition> table, Table addressed) {
    return ChangeScope.open(
        analysis,
        change,
        addressed,
        null,
        scope -> new ChangeValidator(scope, table).validate(change));
  }

  /**
   * What the MERGE does that an upsert amounts to. Its changes are in the order of its source, and
   * a name in it means the target's column before the source's.
   *
   * @param proposed the source, named {@code excluded}, with a last column that orders its rows
   */
  public AnalyzedChange upsert(
      Statement.Merge merge, List<ColumnDefinition> table, Table addressed, Table proposed) {
    return ChangeScope.open(
        analysis,
        merge,
        addressed,
        proposed,
        scope -> new ChangeValidator(scope, table).validate(merge));
  }

  /**
   * The RETURNING list of a plain INSERT.
   *
   * @param added the rows that it adds
   */
  public AnalyzedQuery returning(Statement.Insert insert, Table added) {
    return ChangeScope.open(
        analysis,
        insert,
        added,
        null,
        scope -> {
          Returning returning = new Returning(scope, scope.columns().size(), false);
          return returning.over(scope.from, scope.columns()::get, Map.of());
        });
  }

  /**
   * A CHECK's condition, over rows that are yet to be tested.
   *
   * @param names gives what the key of a function in it means
   */
  public AnalyzedCheck check(
      TableName table, String condition, UnaryOperator<TableName> names, Table rows) {
    SqlNode tree = Parser.parseExpression(condition, analysis.cancellation);
    return ChangeScope.open(
        analysis,
        Statement.Insert.into(table),
        rows,
        null,
        scope ->
            analysis.within(
                analysis.environment().ofText(names),
                () -> AnalyzedCheck.of(scope, condition, tree)));
  }

  /** The type of each parameter in all that has been analysed. */
  public List<DataType> parameterTypes() {
    return analysis.casts.parameterTypes();
  }
}
