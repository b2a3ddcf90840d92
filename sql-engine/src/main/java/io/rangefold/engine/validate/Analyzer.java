package io.rangefold.engine.validate;

import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.syntax.Queries;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.Assignment;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.engine.syntax.Statement.Delete;
import io.rangefold.engine.syntax.Statement.Target;
import io.rangefold.engine.syntax.Statement.Update;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.engine.typing.ParameterGuesses;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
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
      Cancellation cancellation) {
    analysis = new Analysis(namespace, functions, zone, parameterValues, guesses, cancellation);
  }

  /** Whether the plan holds only for these values of the parameters, or could not do without. */
  public boolean usedParameterValues() {
    return analysis.usedParameterValues();
  }

  public AnalyzedQuery query(SqlNode query) {
    Validated validated = new Validator(analysis).validateStatement(query);
    return plan(validated, validated.types(), query);
  }

  /** The rows that an INSERT adds, with every column of the table. */
  public AnalyzedQuery insertion(Statement.Insert insert, List<ColumnDefinition> table) {
    SqlNode source = insert.source();
    if (source != null && (insert.byName() || source.getKind() != SqlKind.VALUES)) {
      Validated rows = new Validator(analysis).validateStatement(source);
      Insertion insertion =
          new Insertion(analysis, insert.byName() ? rows.labels() : insert.columns(), table);
      return plan(insertion.ofQuery(rows), insertion.types(), source);
    }
    Insertion insertion = new Insertion(analysis, insert.columns(), table);
    Validated rows = source == null ? insertion.ofDefaults() : insertion.ofValues((SqlCall) source);
    return plan(rows, insertion.types(), source);
  }

  /** The row of a table's defaults. */
  public AnalyzedQuery defaults(List<ColumnDefinition> table) {
    return insertion(
        new Statement.Insert(TableName.unqualified(""), List.of(), false, null), table);
  }

  /** As for a query, but of rows from outside the database. */
  public AnalyzedQuery insertion(Table source, List<String> columns, List<ColumnDefinition> table) {
    Insertion insertion = new Insertion(analysis, columns, table);
    Validated rows = analysis.scan(analysis.relOptTable("source", source));
    return plan(insertion.ofQuery(rows), insertion.types(), null);
  }

  /**
   * The address of each row that an UPDATE changes, and then the values that it assigns.
   *
   * @param addressed the table, with a last column that is the row's address
   */
  public AnalyzedQuery update(Update update, List<ColumnDefinition> table, Table addressed) {
    List<String> names = update.assignments().stream().map(Assignment::column).toList();
    List<ColumnDefinition> assigned = Insertion.named(names, table);
    List<SqlNode> values = new ArrayList<>();
    for (Assignment assignment : update.assignments()) {
      SqlNode value = Insertion.orDefault(assignment.value(), assigned.get(values.size()));
      // An assignment cannot refer to another, as a select item can by its label.
      values.add(Queries.as(value, "\n" + values.size()));
    }
    return change(
        update.target(), addressed, values, assigned.stream().map(ColumnDefinition::type).toList());
  }

  /** The address of each row that a DELETE removes. */
  public AnalyzedQuery delete(Delete delete, Table addressed) {
    return change(delete.target(), addressed, List.of(), List.of());
  }

  private AnalyzedQuery change(
      Target target, Table addressed, List<SqlNode> values, List<DataType> valueTypes) {
    SqlParserPos place = SqlParserPos.ZERO;
    Validator validator = new Validator(analysis);
    Validated rows = analysis.scan(analysis.relOptTable(target.table().name(), addressed));
    SqlNode table =
        Queries.as(validator.tables.register(target.table(), rows, place), target.alias());
    List<SqlNode> items = new ArrayList<>(values);
    TableName stored = validator.tables.storedName(table);
    List<String> prefix = stored != null ? stored.parts() : List.of(target.alias());
    items.add(0, new SqlIdentifier(prefix, place).plus(Util.last(rows.labels()), place));
    SqlNode others = target.from();
    SqlSelect select =
        Queries.select(
            place,
            items,
            others == null
                ? table
                : Queries.join(place, table, false, false, JoinType.CROSS, others, null));
    select.setWhere(target.where());
    Validated validated = validator.validateStatement(Queries.with(target.with(), select));
    if (validated.query() instanceof BoundQuery.Select bound && bound.grouping() != null) {
      throw new RangefoldException(
          ErrorCode.UNGROUPED_COLUMN, "UPDATE and DELETE can use an aggregate only in a subquery");
    }
    validated.samples().forEach(GeneratorOperator::refuseIn);
    List<DataType> types = new ArrayList<>(valueTypes);
    types.add(0, DataType.BIGINT);
    return plan(validated, types, values.isEmpty() ? null : values.get(0));
  }

  private AnalyzedQuery plan(Validated query, List<DataType> types, @Nullable SqlNode written) {
    RelNode plan;
    try {
      plan = analysis.translator.translate(query.query(), types);
    } catch (RangefoldException e) {
      throw written == null ? e : SqlErrors.locate(e, written.getParserPosition());
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : Types.fields(plan.getRowType())) {
      fields.add(new Field(query.labels().get(fields.size()), field.type(), field.nullable()));
    }
    return new AnalyzedQuery(plan, fields, analysis.casts.parameterTypes());
  }
}
