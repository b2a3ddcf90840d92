package io.rangefold.engine.validate;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.OrderItem;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.translate.AggregateOperator;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.translate.PivotCells;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.SortKey;
import io.rangefold.engine.typing.Window;
import io.rangefold.engine.typing.WindowFunction;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Validates one SELECT.
 *
 * <p>A name means a column before it means a select item's label, as in PostgreSQL, except where it
 * is a whole key of ORDER BY, or where the column could not be used because it is not grouped.
 */
final class SelectValidator {
  /** Greater than that of any query around this one. */
  final int number;

  final SelectList list;

  /** While a PIVOT validates a column: what comes before the FILTER of each of its aggregates. */
  @Nullable RexNode commonFilter;

  /** The cells of a PIVOT of many columns. */
  @Nullable PivotCells cells;

  final Validator validator;
  private final SqlSelect select;
  private final SqlValidatorScope scope;
  private final Casts casts;
  private final ExpressionValidator expressions;
  private final GroupingSets groupingSets = new GroupingSets(this::groupKey);
  private final Set<RexNode> aggregates = new LinkedHashSet<>();
  private boolean pastGrouping;

  SelectValidator(Validator validator, SqlSelect select) {
    this.validator = validator;
    this.select = select;
    number = validator.analysis.newNumbers(1);
    scope = validator.getWhereScope(select);
    casts = validator.analysis.casts;
    list = new SelectList(validator, scope);
    expressions = new ExpressionValidator(validator, scope, this);
  }

  Validated validate() {
    if (select.getSelectList().get(0) instanceof SqlCall only && only.operandCount() == 1) {
      if (Construct.TABLE_MACRO.matches(only)) {
        return MacroCall.table(only.operand(0), expressions);
      } else if (Construct.SUMMARY.matches(only)) {
        return Summary.of(
            new Subquery(expressions, only.operand(0)).rows(),
            validator.analysis,
            only.getParserPosition());
      }
    }
    checkWindowNames();
    SqlNode written = select.getFrom();
    FromValidator.Part from =
        written == null ? null : new FromValidator(validator, this).validate(written);
    List<SqlNode> items = select.getSelectList();
    SqlNodeList distinctOn =
        Construct.DISTINCT.matches(items.get(0)) ? ((SqlCall) items.get(0)).operand(0) : null;
    for (SqlNode item : Util.skip(items, distinctOn == null ? 0 : 1)) {
      addItem(item, from);
    }
    RexNode where = condition(select.getWhere(), "WHERE");
    List<ImmutableBitSet> sets = groupBy();
    pastGrouping = isGrouped();
    list.items.replaceAll(this::overGroups);
    RexNode having = condition(select.getHaving(), "HAVING");
    BoundQuery.Ordering ordering = ordering();
    RexNode qualify = condition(select.getQualify(), "QUALIFY");
    RexNode place =
        distinctOn == null || distinctOn.isEmpty()
            ? null
            : placeAmongEqual(distinctOn, ordering.keys());
    BoundQuery query =
        new BoundQuery.Select(
            from == null ? null : from.from(),
            where,
            isGrouped()
                ? new BoundQuery.Grouping(
                    groupingSets.keys, sets, List.copyOf(aggregates), having, cells)
                : null,
            qualify,
            place,
            list.items,
            list.labels,
            distinctOn != null && distinctOn.isEmpty(),
            ordering);
    return new Validated(query, list.labels, list.items);
  }

  private void addItem(SqlNode item, FromValidator.@Nullable Part from) {
    if (from != null && Construct.PIVOT.matches(item)) {
      new PivotValidator(expressions, from).addItems((SqlCall) item, list);
    } else if (from != null && Construct.UNPIVOT.matches(item)) {
      new UnpivotValidator(expressions, from).addItems((SqlCall) item, list);
    } else {
      list.add(item, from == null ? List.of() : from.columns(), expressions);
    }
  }

  void addAggregate(RexNode aggregate) {
    aggregates.add(aggregate);
  }

  /** A label stands for its expression, which must give the same value if it is evaluated again. */
  void checkRepeatable(RexNode item, SqlIdentifier label) {
    if (isRandom(item)) {
      throw SqlErrors.at(
          label,
          ErrorCode.UNSUPPORTED,
          "\"" + label + "\" is random and would be drawn again here; select it in a subquery");
    }
  }

  private boolean isRandom(RexNode value) {
    return value instanceof RexCall call
        && !(call instanceof RexOver
            || aggregates.contains(call)
            || groupingSets.keys.contains(call))
        && ((call.op instanceof ScalarOperator operator && operator.isRandom())
            || call.operands.stream().anyMatch(this::isRandom));
  }

  /** Whether the clause being validated comes after a grouping that has no use for this column. */
  boolean isUngrouped(Column column) {
    return pastGrouping
        && !RelOptUtil.InputFinder.bits(groupingSets.keys, null).intersects(column.sources());
  }

  /** The definition of a named window. */
  SqlNode window(SqlIdentifier name) {
    List<String> names = new ArrayList<>();
    for (SqlNode definition : select.getWindowList()) {
      names.add(SqlValidatorUtil.alias(definition, 0));
      if (Util.last(names).equalsIgnoreCase(name.getSimple())) {
        return SqlUtil.stripAs(definition);
      }
    }
    throw SqlErrors.at(
        name,
        ErrorCode.SYNTAX,
        "Unknown window \"" + name.getSimple() + '"' + NearMatch.hint(name.getSimple(), names));
  }

  private void checkWindowNames() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlNode definition : select.getWindowList()) {
      String name = SqlValidatorUtil.alias(definition, 0);
      if (!names.add(name)) {
        throw SqlErrors.at(
            definition, ErrorCode.AMBIGUOUS_NAME, "WINDOW names \"" + name + "\" twice");
      }
    }
  }

  boolean isGrouped() {
    return select.getGroup() != null || select.getHaving() != null || !aggregates.isEmpty();
  }

  private @Nullable RexNode condition(@Nullable SqlNode condition, String clause) {
    return condition == null ? null : overGroups(expressions.condition(condition, clause));
  }

  private RexNode overGroups(RexNode value) {
    return Draws.overGroups(groupingSets.keys, value);
  }

  private List<ImmutableBitSet> groupBy() {
    SqlNodeList elements = Objects.requireNonNullElse(select.getGroup(), SqlNodeList.EMPTY);
    if (elements.isEmpty() || !Construct.ALL.matches(elements.get(0))) {
      return groupingSets.product(elements);
    }
    for (RexNode item : list.items) {
      if (!AggregateOperator.occursIn(item) && !Casts.isUntyped(item)) {
        groupingSets.add(item);
      }
    }
    return List.of(ImmutableBitSet.range(groupingSets.keys.size()));
  }

  private RexNode groupKey(SqlNode key) {
    RexNode item =
        key instanceof SqlIdentifier name
                && name.isSimple()
                && validator.columns.findNearest(name, scope) == null
            ? list.labelled(name)
            : list.numbered(key);
    RexNode value = item != null ? item : Draws.among(groupingSets.keys, expressions.validate(key));
    // A cast of the untyped parts of a nested value would keep the select list from matching it.
    return Casts.isUntyped(value) ? casts.typed(value) : value;
  }

  private BoundQuery.Ordering ordering() {
    SqlNode limit = select.getFetch();
    boolean withTies = limit != null && Construct.WITH_TIES.matches(limit);
    List<SortKey> keys = orderBy();
    RexNode offset = count(select.getOffset(), "OFFSET");
    RexNode fetch =
        count(limit instanceof SqlCall call && withTies ? call.operand(0) : limit, "LIMIT");
    if (limit != null && withTies) {
      if (!select.hasOrderBy()) {
        throw SqlErrors.at(limit, ErrorCode.SYNTAX, "WITH TIES needs an ORDER BY");
      } else if (!Stream.of(offset, fetch).allMatch(n -> n == null || Constants.isConstant(n))) {
        throw SqlErrors.unsupported(
            limit.getParserPosition(), "WITH TIES with a count that is not constant");
      }
    }
    return new BoundQuery.Ordering(keys, offset, fetch, withTies);
  }

  private List<SortKey> orderBy() {
    List<SortKey> keys = new ArrayList<>();
    for (SqlNode node : Objects.requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY)) {
      OrderItem item = OrderItem.from(node);
      for (RexNode key :
          Construct.ALL.matches(item.key()) ? list.items : List.of(orderKey(item.key()))) {
        if (!Casts.isUntyped(key)) {
          keys.add(new SortKey(key, item.descending(), item.nullsFirst()));
        }
      }
    }
    return keys;
  }

  private RexNode orderKey(SqlNode key) {
    RexNode item = key instanceof SqlIdentifier name ? list.labelled(name) : list.numbered(key);
    return item != null ? item : Draws.among(list.items, overGroups(expressions.validate(key)));
  }

  /** DISTINCT ON keeps the first row, in the query's order, for each value of its keys. */
  private RexNode placeAmongEqual(SqlNodeList distinctOn, List<SortKey> order) {
    List<RexNode> keys = distinctOn.stream().map(key -> casts.typed(orderKey(key))).toList();
    List<SortKey> rest = order.stream().filter(key -> !keys.contains(key.value())).toList();
    return new Window(keys, rest).call(WindowFunction.ROW_NUMBER, List.of(), false, casts);
  }

  private @Nullable RexNode count(@Nullable SqlNode written, String clause) {
    if (written == null) {
      return null;
    }
    RexNode count = expressions.rowCount(written, clause);
    if (!(count instanceof RexLiteral) && RexUtil.SubQueryFinder.find(count) != null) {
      throw SqlErrors.unsupported(written.getParserPosition(), "A subquery in " + clause);
    }
    return RexLiteral.isNullLiteral(count) ? null : count;
  }
}
