package io.rangefold.engine.validate;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.translate.AggregateOperator;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.translate.PivotCells;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.engine.typing.SortKey;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.planner.logical.WorkTables;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives the select items of a PIVOT: its groups, and each aggregate filtered by each value.
 *
 * <pre>
 * PIVOT t ON q IN (1, 2) USING sum(v) GROUP BY r
 *   =>  SELECT r, sum(v) FILTER (q = 1) AS "1", sum(v) FILTER (q = 2) AS "2" FROM t GROUP BY r
 * </pre>
 *
 * Many columns are aggregated as {@link PivotCells} instead.
 */
final class PivotValidator {
  /** Up to this many filters cost a row less than a lookup and a further key do. */
  private static final int MAX_FILTERS = 24;

  private final ExpressionValidator expressions;
  private final FromValidator.Part source;
  private final Analysis analysis;
  private final Predicates predicates;

  /** The rows that some of the columns aggregate, and the beginning of those columns' names. */
  private record Heading(List<String> names, List<RexNode> conditions) {
    Heading and(Heading other) {
      return new Heading(
          Expressions.concat(names, other.names), Expressions.concat(conditions, other.conditions));
    }
  }

  PivotValidator(ExpressionValidator expressions, FromValidator.Part source) {
    this.expressions = expressions;
    this.source = source;
    analysis = expressions.validator.analysis;
    predicates = new Predicates(analysis.casts);
  }

  void addItems(SqlCall pivot, SelectList list) {
    Predicate<Column> used = expressions.validator.columns.watchUses();
    SqlNodeList measures = pivot.operand(1);
    List<Heading> headings = List.of(new Heading(List.of(), List.of()));
    for (SqlNode key : pivot.<SqlNodeList>operand(0)) {
      List<Heading> own = headings(((SqlNodeList) key).get(0), ((SqlNodeList) key).get(1));
      long cells = (long) headings.size() * own.size() * measures.size();
      StatementLimits.checkColumns(
          (int) Math.min(cells, Integer.MAX_VALUE), pivot.getParserPosition());
      headings = headings.stream().flatMap(first -> own.stream().map(first::and)).toList();
    }
    BiFunction<Integer, Integer, RexNode> values = values(headings, measures);
    addGroups(pivot.operand(3), source.matching(used.negate()), list);
    List<Column> cells = new ArrayList<>();
    for (int heading = 0; heading < headings.size(); heading++) {
      for (int measure = 0; measure < measures.size(); measure++) {
        List<String> names = new ArrayList<>(headings.get(heading).names);
        if (pivot.<SqlLiteral>operand(2).booleanValue()) {
          names.add(SqlValidatorUtil.alias(measures.get(measure), 0));
        }
        cells.add(Column.computed(String.join("_", names), values.apply(heading, measure)));
      }
    }
    list.addDistinctlyNamed(cells);
    if (list.items.isEmpty()) {
      throw SqlErrors.at(
          pivot, ErrorCode.INVALID_ARGUMENT, "This PIVOT has no groups and found no values");
    }
  }

  /** The value for each heading and measure. The measures are checked even without headings. */
  private BiFunction<Integer, Integer, RexNode> values(
      List<Heading> headings, SqlNodeList measures) {
    Casts casts = analysis.casts;
    CellNumbers numbers =
        headings.size() > MAX_FILTERS
            ? CellNumbers.of(headings.stream().map(Heading::conditions).toList(), casts)
            : null;
    if (numbers == null) {
      measures.forEach(measure -> measure(measure, List.of()));
      return (heading, measure) -> measure(measures.get(measure), headings.get(heading).conditions);
    }
    Objects.requireNonNull(expressions.select).cells = numbers.cells();
    RexNode inSomeCell =
        predicates.compare(
            SqlStdOperatorTable.GREATER_THAN,
            numbers.cells().number(),
            casts.constant(DataType.BIGINT, 0L));
    List<RexNode> ofAnyCell =
        measures.stream().map(each -> measure(each, List.of(inSomeCell))).toList();
    return (heading, measure) ->
        PivotCells.within(numbers.ofColumns().get(heading), ofAnyCell.get(measure), casts);
  }

  private void addGroups(SqlNodeList written, List<Column> unused, SelectList list) {
    if (written.isEmpty()) {
      list.addDistinctlyNamed(unused);
    }
    for (SqlNode group : written) {
      if (SqlUtil.stripAs(group) instanceof SqlNumericLiteral) {
        throw SqlErrors.at(
            group, ErrorCode.SYNTAX, "The GROUP BY of a PIVOT takes columns, not positions");
      }
      list.add(group, source.columns(), expressions);
    }
  }

  private RexNode measure(SqlNode written, List<RexNode> conditions) {
    SelectValidator select = Objects.requireNonNull(expressions.select);
    select.commonFilter = predicates.combine(SqlStdOperatorTable.AND, conditions);
    RexNode value = expressions.validate(SqlUtil.stripAs(written));
    select.commonFilter = null;
    if (!AggregateOperator.occursIn(value) || RexOver.containsOver(value)) {
      throw SqlErrors.at(
          written, ErrorCode.SYNTAX, "PIVOT needs an aggregate here, such as sum(x) or first(x)");
    }
    return value;
  }

  /** The headings for one key, which may be a row of several values. */
  private List<Heading> headings(SqlNode writtenKey, SqlNode values) {
    List<RexNode> key = expressions.row(writtenKey).stream().map(analysis.casts::typed).toList();
    if (key.stream().anyMatch(AggregateOperator::occursIn)) {
      throw SqlErrors.at(
          writtenKey,
          ErrorCode.SYNTAX,
          "The key of a PIVOT cannot be an aggregate or a window function");
    }
    try {
      if (values instanceof SqlNodeList listed && !listed.isEmpty()) {
        return listed.stream().map(entry -> listed(key, entry)).toList();
      }
      Validated rows = values instanceof SqlNodeList ? distinctValues(key) : subquery(values);
      return read(rows).stream().map(row -> heading(key, row, null)).distinct().toList();
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, writtenKey.getParserPosition());
    }
  }

  /** A bare name in the list stands for that text. */
  private Heading listed(List<RexNode> key, SqlNode entry) {
    SqlNode written = SqlUtil.stripAs(entry);
    List<RexNode> row = new ArrayList<>();
    for (SqlNode part : ExpressionValidator.parts(written)) {
      RexNode value =
          part instanceof SqlIdentifier name && name.isSimple()
              ? analysis.casts.constant(DataType.VARCHAR, name.getSimple())
              : analysis.argument(part);
      if (!Constants.isConstant(value)) {
        throw SqlErrors.at(part, ErrorCode.SYNTAX, "The values of a PIVOT must be constants");
      }
      row.add(value);
    }
    return heading(key, row, entry.getKind() == SqlKind.AS ? SqlValidatorUtil.alias(entry) : null);
  }

  private Heading heading(List<RexNode> key, List<RexNode> row, @Nullable String label) {
    if (row.size() != key.size()) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          "This key of PIVOT has %d parts, and a value has %d".formatted(key.size(), row.size()));
    }
    List<String> names = new ArrayList<>();
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode value : row) {
      RexNode part = key.get(names.size());
      Object text = Constants.value(analysis.casts.to(value, DataType.VARCHAR));
      names.add(text == null ? "NULL" : text.toString());
      conditions.add(
          text == null
              ? analysis.casts.builder().makeCall(SqlStdOperatorTable.IS_NULL, part)
              : predicates.compare(SqlStdOperatorTable.EQUALS, part, value));
    }
    return new Heading(label == null ? names : List.of(label), conditions);
  }

  /** The key's values in the source, in ascending order and without NULL. */
  private Validated distinctValues(List<RexNode> key) {
    List<RexNode> present =
        key.stream()
            .map(part -> analysis.casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, part))
            .toList();
    List<SortKey> order = key.stream().map(part -> new SortKey(part, false, false)).toList();
    List<String> labels = Collections.nCopies(key.size(), "value");
    BoundQuery query =
        new BoundQuery.Select(
            source.from(),
            predicates.combine(SqlStdOperatorTable.AND, present),
            null,
            null,
            null,
            key,
            labels,
            /* distinct= */ true,
            new BoundQuery.Ordering(order, null, null, false));
    return new Validated(query, labels, key);
  }

  private Validated subquery(SqlNode written) {
    return expressions.validator.query(Subquery.unwrapped(written), expressions.scope);
  }

  private List<List<RexNode>> read(Validated rows) {
    RelNode plan;
    try {
      plan = analysis.translator.translate(rows.query(), rows.types());
    } catch (RangefoldException e) {
      boolean correlated =
          e.code() == ErrorCode.UNGROUPED_COLUMN
              && expressions.validator.columns.hasOuterTables(expressions.scope);
      throw correlated ? varyingValues() : e;
    }
    if (WorkTables.areRead(plan)) {
      throw varyingValues();
    }
    return analysis.read(plan, StatementLimits.COLUMNS + 1);
  }

  private static RangefoldException varyingValues() {
    return new RangefoldException(
        ErrorCode.UNSUPPORTED,
        "A PIVOT that depends on an outer query or on a recursion must list its values after IN");
  }
}
