package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.MergeClause;
import io.rangefold.engine.syntax.Queries;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.translate.AggregateOperator;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.engine.validate.Columns.Item;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a statement that changes rows: its target, joined to any others. They are validated
 * as the FROM clause of a query. Each further clause is then validated in a scope of its own, since
 * WHEN NOT MATCHED must not see the target, for example.
 */
final class ChangeScope {
  final Analysis analysis;
  final Validator validator;
  final Statement.Target statement;
  final BoundQuery.From from;

  /** The WHERE of an UPDATE or DELETE. */
  final @Nullable RexNode where;

  final Item target;
  final List<Item> sources;

  /** Whether the source is the rows that an upsert proposes. */
  final boolean isUpsert;

  final SelectValidator owner;

  /** The scope of the WITH items. */
  private final SqlValidatorScope outermost;

  private ChangeScope(
      Validator validator, Statement.Modification change, SqlNode query, boolean isUpsert) {
    this.validator = validator;
    this.isUpsert = isUpsert;
    analysis = validator.analysis;
    statement = change.target();
    SqlNode resolved = validator.tables.resolve(Queries.with(statement.with(), query));
    BoundQuery.Select bound =
        (BoundQuery.Select) validator.query(resolved, validator.getEmptyScope()).query();
    if (resolved instanceof SqlWith with) {
      validator.tables.reopen(with);
      resolved = with.body;
    }
    SqlValidatorScope scope = validator.getWhereScope((SqlSelect) resolved);
    outermost = ((DelegatingScope) scope).getParent();
    from = Objects.requireNonNull(bound.from());
    where = bound.where();
    List<Item> items = validator.columns.itemsOf(scope);
    target = items.get(0);
    sources = Util.skip(items);
    owner = validator.columns.owner(target.columns().get(0).sources().nth(0));
  }

  /**
   * Validates a statement's tables, and then the rest of it.
   *
   * @param table stands for the target
   * @param proposed stands for the source of an upsert
   */
  static <T> T open(
      Analysis analysis,
      Statement.Modification change,
      Table table,
      @Nullable Table proposed,
      Function<ChangeScope, T> rest) {
    Validator validator = new Validator(analysis);
    SqlParserPos place = SqlParserPos.ZERO;
    Statement.Target target = change.target();
    Validated rows = analysis.scan(analysis.relOptTable(target.table().name(), table));
    SqlNode from =
        Queries.as(validator.tables.register(target.table(), rows, place), target.alias());
    SqlNode source = target.from();
    if (proposed != null) {
      Validated excluded =
          analysis.scan(analysis.relOptTable(Statement.OnConflict.ALIAS, proposed));
      source = Queries.as(validator.tables.register(excluded, place), Statement.OnConflict.ALIAS);
    }
    SqlNode where = target.where();
    if (source != null && change instanceof Statement.Merge merge) {
      from = Queries.join(place, from, false, false, joinType(merge), source, where);
      where = null;
    } else if (source != null) {
      from = Queries.join(place, from, false, false, JoinType.CROSS, source, null);
    }
    // Its label is a name that cannot be written.
    SqlNode item = Queries.as(SqlLiteral.createNull(place), "\n");
    SqlSelect query = Queries.select(place, List.of(item), from);
    query.setWhere(where);
    return validator.noticingParameters(
        () -> rest.apply(new ChangeScope(validator, change, query, proposed != null)));
  }

  /** A side keeps its rows without a match only if a clause may act on them. */
  private static JoinType joinType(Statement.Merge merge) {
    if (merge.actsOn(MergeClause.Match.TARGET_ONLY)) {
      return merge.actsOn(MergeClause.Match.SOURCE_ONLY) ? JoinType.FULL : JoinType.LEFT;
    }
    return merge.actsOn(MergeClause.Match.SOURCE_ONLY) ? JoinType.RIGHT : JoinType.INNER;
  }

  /** The columns of the table that stands for the target. */
  List<RexNode> columns() {
    return target.columns().stream().map(Column::value).toList();
  }

  /** The scope in which a clause sees the sides that have a row. */
  SqlValidatorScope scope(MergeClause.Match match) {
    return switch (match) {
      case TARGET_ONLY -> nested(List.of(), List.of(target));
      case SOURCE_ONLY -> nested(List.of(), sources);
      case BOTH ->
          isUpsert
              ? nested(sources, List.of(target))
              : nested(List.of(), Stream.concat(Stream.of(target), sources.stream()).toList());
    };
  }

  /** A scope in which the columns of some items hide those of others. */
  SqlValidatorScope nested(List<Item> outer, List<Item> inner) {
    return Columns.scopeOf(Columns.scopeOf(outermost, outer), inner);
  }

  ExpressionValidator expressions(SqlValidatorScope scope) {
    return new ExpressionValidator(validator, scope, owner);
  }

  RexNode value(SqlNode written, SqlValidatorScope scope) {
    return expressions(scope).validate(validator.tables.resolve(written));
  }

  RexNode condition(SqlNode written, SqlValidatorScope scope, String clause) {
    RexNode condition = expressions(scope).condition(validator.tables.resolve(written), clause);
    return ofOneRow(condition, written, clause);
  }

  /** Refuses a value that has an aggregate, a window function or an UNNEST. */
  static RexNode ofOneRow(RexNode value, SqlNode written, String clause) {
    if (AggregateOperator.occursIn(value) || RexOver.containsOver(value)) {
      throw SqlErrors.at(
          written,
          ErrorCode.UNGROUPED_COLUMN,
          "An aggregate or window function is not allowed in " + clause);
    }
    GeneratorOperator.refuseIn(value);
    return value;
  }

  /** A column that no FROM item has. */
  RexInputRef newColumn(DataType type) {
    return new RexInputRef(analysis.newNumbers(1), analysis.casts.nullable(type));
  }
}
