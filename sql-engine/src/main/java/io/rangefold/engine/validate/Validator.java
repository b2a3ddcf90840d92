package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SetopNamespace;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator, for one query or view. Calcite builds the scopes and namespaces, and so
 * decides which tables each clause and subquery can see. What a clause or an expression means
 * within its scope follows PostgreSQL rather than Calcite, and is left to the other classes here.
 */
final class Validator extends SqlValidatorImpl {
  private static final CalciteConnectionConfig CASE_INSENSITIVE =
      CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");

  final Analysis analysis;
  final TableResolver tables;
  final Columns columns;
  private final IdentityHashMap<SqlNode, Validated> results = new IdentityHashMap<>();
  private final QueryValidator queries = new QueryValidator(this);

  Validator(Analysis analysis) {
    this(analysis, new TableResolver(analysis));
  }

  private Validator(Analysis analysis, TableResolver tables) {
    super(
        SqlOperatorTables.of(),
        new CalciteCatalogReader(
            tables.schema, List.of(), analysis.cluster.getTypeFactory(), CASE_INSENSITIVE),
        analysis.cluster.getTypeFactory(),
        SqlValidator.Config.DEFAULT.withEmbeddedQuery(true));
    this.analysis = analysis;
    this.tables = tables;
    this.columns = new Columns(analysis);
  }

  Validated validateStatement(SqlNode query) {
    return noticingParameters(() -> query(tables.resolve(query), getEmptyScope()));
  }

  /** Runs some validation, and notes a failure that the parameters' values may cure. */
  <T> T noticingParameters(Supplier<T> validation) {
    try {
      return validation.get();
    } catch (RangefoldException e) {
      // A parameter that is a subquery's column is taken for text until its value is known, and so
      // are the parts of one that is nested.
      if ((e.code() == ErrorCode.TYPE_MISMATCH || e.code() == ErrorCode.UNKNOWN_FUNCTION)
          && (analysis.mayHaveNestedParameter
              || results.values().stream().anyMatch(Validated::hasParameterColumn))) {
        analysis.needParameterValues();
      }
      throw e;
    }
  }

  /** Validates an expression that stands outside any query. */
  RexNode validateExpression(SqlNode expression) {
    return new ExpressionValidator(this, getEmptyScope(), null)
        .validate(tables.resolve(expression));
  }

  /** Validates a query once. Calcite has not registered those in clauses that it does not know. */
  Validated query(SqlNode query, SqlValidatorScope scope) {
    if (getNamespace(query) == null) {
      registerQuery(scope, null, query, query, null, false);
    }
    return result(query);
  }

  /** Validates a query that Calcite has registered. */
  Validated result(SqlNode query) {
    if (!results.containsKey(query)) {
      validateNamespace(Objects.requireNonNull(getNamespace(query)), unknownType);
    }
    return query instanceof SqlWith with
        ? result(with.body)
        : Objects.requireNonNull(results.get(query));
  }

  /** The rows of a FROM item that is no join. */
  Validated relation(SqlNode item) {
    SqlNode source = SqlUtil.stripAs(item);
    if (source instanceof SqlIdentifier name) {
      Validated relation = tables.relations.get(name.getSimple());
      return relation != null ? relation : queries.withItem(name);
    }
    return result(source.getKind() == SqlKind.LATERAL ? ((SqlCall) source).operand(0) : source);
  }

  @Override
  protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
    Objects.requireNonNull(getNamespace(select))
        .setType(record(select, new SelectValidator(this, select).validate()));
  }

  @Override
  public void validateWithItem(SqlWithItem item) {
    result(item.query);
  }

  /** Grouping is checked on the plan's terms, which also covers references from subqueries. */
  @Override
  public boolean isAggregate(SqlSelect select) {
    return false;
  }

  /** Types VALUES and set operations by our rules. */
  @Override
  protected void registerNamespace(
      @Nullable SqlValidatorScope usingScope,
      @Nullable String alias,
      SqlValidatorNamespace namespace,
      boolean forceNullable) {
    analysis.cancellation.check();
    SqlValidatorNamespace chosen = namespace;
    if (namespace.getNode() instanceof SqlCall call
        && (call.isA(SqlKind.SET_QUERY) || call.getKind() == SqlKind.VALUES)) {
      chosen =
          new SetopNamespace(this, call, Objects.requireNonNull(namespace.getEnclosingNode())) {
            @Override
            public RelDataType validateImpl(RelDataType targetRowType) {
              return record(call, queries.validate(call, getJoinScope(call)));
            }
          };
    }
    super.registerNamespace(usingScope, alias, chosen, forceNullable);
  }

  private RelDataType record(SqlNode query, Validated result) {
    StatementLimits.checkColumns(result.labels().size(), query.getParserPosition());
    results.put(query, result);
    return Types.rowType(typeFactory, result.fields());
  }
}
