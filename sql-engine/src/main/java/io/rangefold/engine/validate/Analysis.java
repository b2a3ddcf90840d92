package io.rangefold.engine.validate;

import io.rangefold.engine.catalog.Macro;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.translate.Origins;
import io.rangefold.engine.translate.Translator;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Functions;
import io.rangefold.engine.typing.ParameterGuesses;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What the validators of one statement, and of the views in it, have in common. */
final class Analysis {
  final Namespace namespace;

  /** The resolved FROM items that were written as UNNEST or a series, with the function's name. */
  final IdentityHashMap<SqlNode, String> generatorItems = new IdentityHashMap<>();

  final RelOptCluster cluster;
  final Casts casts;
  final Functions functions;
  final Origins origins = new Origins();
  final Translator translator;
  final Cancellation cancellation;

  /** Each query by the first number of one of its FROM items' columns. */
  final TreeMap<Integer, SelectValidator> owners = new TreeMap<>();

  /** The key of the macro of each call so far. */
  final List<TableName> calledMacros = new ArrayList<>();

  private final List<@Nullable Object> parameterValues;
  private final RowReader reader;
  private boolean usedParameterValues;

  /** Whether a parameter is passed to a function that takes nested values. */
  boolean mayHaveNestedParameter;

  private boolean readRows;
  private int numbers;
  private int viewDepth;
  private int viewUses;
  private int expansions;
  private Environment environment = Environment.STATEMENT;

  Analysis(
      Namespace namespace,
      FunctionCatalog catalog,
      ZoneId zone,
      List<@Nullable Object> parameterValues,
      ParameterGuesses guesses,
      RowReader reader,
      Cancellation cancellation) {
    RexBuilder builder = new RexBuilder(Types.newFactory());
    this.namespace = namespace;
    this.reader = reader;
    this.cancellation = cancellation;
    this.parameterValues = parameterValues;
    cluster = ClusterFactory.create(builder);
    casts = new Casts(builder, zone, parameterValues, guesses);
    functions = new Functions(catalog, casts, namespace.currentSchema());
    translator = new Translator(cluster, casts, origins, cancellation);
  }

  /** The first of some numbers that nothing else in the statement has. */
  int newNumbers(int count) {
    numbers += count;
    return numbers - count;
  }

  RelOptTable relOptTable(String name, Table table) {
    return RelOptTableImpl.create(
        null, table.getRowType(cluster.getTypeFactory()), List.of(name), table, type -> null);
  }

  /** The columns that a table has for the fields of its STRUCTs are for the planner alone. */
  Validated scan(RelOptTable table) {
    RelNode scan = LogicalTableScan.create(cluster, table, List.of());
    List<String> names = scan.getRowType().getFieldNames();
    ScannableTable own = table.unwrap(ScannableTable.class);
    int width = own == null ? names.size() : own.fields().size();
    if (width < names.size()) {
      List<RexNode> columns = cluster.getRexBuilder().identityProjects(scan.getRowType());
      scan =
          LogicalProject.create(
              scan, List.of(), columns.subList(0, width), names.subList(0, width), Set.of());
    }
    return Validated.of(scan, casts);
  }

  /** A scan of rows that an earlier step of the statement makes. */
  Validated transition(String name, List<Field> fields, double rowCount) {
    return scan(relOptTable(name, namespace.transition(fields, rowCount)));
  }

  /** The plan of a validated query. An error without a place is put at what was written. */
  AnalyzedQuery plan(Validated query, List<DataType> types, @Nullable SqlNode written) {
    RelNode plan;
    try {
      plan = translator.translate(query.query(), types);
    } catch (RangefoldException e) {
      throw written == null ? e : SqlErrors.locate(e, written.getParserPosition());
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : Types.fields(plan.getRowType())) {
      fields.add(new Field(query.labels().get(fields.size()), field.type(), field.nullable()));
    }
    return new AnalyzedQuery(plan, fields, casts.parameterTypes());
  }

  /** The plan of a SELECT that was put together from validated parts. */
  AnalyzedQuery plan(BoundQuery.Select select) {
    Validated query = new Validated(select, select.labels(), select.items());
    return plan(query, query.types(), null);
  }

  /** A view's errors are placed where it is used, since its own text is not the statement's. */
  Validated view(SqlIdentifier name, Namespace.ViewQuery view) {
    StatementLimits.checkViews(++viewUses, name.getParserPosition());
    StatementLimits.checkNesting(++viewDepth, name.getParserPosition());
    try {
      return within(
          environment.ofText(view.names()),
          () -> new Validator(this).validateStatement(view.query()));
    } catch (RangefoldException e) {
      String reason = viewDepth > 1 ? e.reason() : "In view \"" + name + "\": " + e.reason();
      throw SqlErrors.at(name, e.code(), reason);
    } finally {
      viewDepth--;
    }
  }

  /** What a name means in the statement, or in the view or macro that is being validated. */
  TableName tableName(SqlIdentifier written) {
    return environment.names().apply(TableName.of(written.names));
  }

  Environment environment() {
    return environment;
  }

  <T> T within(Environment inner, Supplier<T> work) {
    Environment outer = environment;
    environment = inner;
    try {
      return work.get();
    } finally {
      environment = outer;
    }
  }

  /** The macro that a call in FROM, or one in an expression, names; null if none. */
  Namespace.@Nullable MacroBody macro(SqlNode call, boolean inFrom) {
    TableName name = FunctionCall.writtenName(call);
    Namespace.MacroBody macro = namespace.macro(environment.names().apply(Macro.key(name)));
    if (macro == null) {
      return null;
    } else if (macro.definition().table() == inFrom) {
      calledMacros.add(macro.key());
      return macro;
    } else if (inFrom
        ? Namespace.TABLE_FUNCTIONS.contains(name.name())
        : Functions.names(functions.catalog()).contains(name.name())) {
      return null;
    }
    throw new RangefoldException(
        ErrorCode.WRONG_OBJECT_KIND,
        "The macro \"%s\" gives %s"
            .formatted(
                name,
                inFrom ? "a value, so it cannot be in FROM" : "a table, so it belongs in FROM"));
  }

  /** Counts a call of a macro, and returns its number. */
  int newExpansion(SqlParserPos place) {
    StatementLimits.checkMacros(++expansions, place);
    return expansions;
  }

  /** A table function's argument. It decides the plan, so parameters give way to their values. */
  RexNode argument(SqlNode written) {
    RexNode bound =
        new Validator(this)
            .validateExpression(written)
            .accept(
                new RexShuttle() {
                  @Override
                  public RexNode visitDynamicParam(RexDynamicParam parameter) {
                    needParameterValues();
                    if (parameter.getIndex() >= parameterValues.size()) {
                      throw SqlErrors.at(
                          written, ErrorCode.INVALID_ARGUMENT, "A parameter has no value");
                    }
                    return casts.valueOf(parameter);
                  }
                });
    if (!RelOptUtil.InputFinder.bits(bound).isEmpty()) {
      throw SqlErrors.at(
          written,
          ErrorCode.UNKNOWN_COLUMN,
          "This argument of a table function cannot use a column");
    }
    return translator.constant(bound, "a table function's argument");
  }

  /** The first rows of a plan, as constants. The statement's plan then serves one execution. */
  List<List<RexNode>> read(RelNode plan, int limit) {
    List<DataType> parameterTypes = casts.parameterTypes();
    if (parameterTypes.size() > parameterValues.size()) {
      needParameterValues();
      throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, "A parameter has no value");
    }
    readRows = true;
    List<Field> fields = Types.fields(plan.getRowType());
    return reader.read(new AnalyzedQuery(plan, fields, parameterTypes), limit).stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> casts.constant(fields.get(i).type(), row.get(i)))
                    .toList())
        .toList();
  }

  boolean readRows() {
    return readRows;
  }

  void needParameterValues() {
    usedParameterValues = true;
  }

  boolean usedParameterValues() {
    return usedParameterValues;
  }
}
