package io.rangefold.engine.translate;

import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.AggregateSyntax;
import io.rangefold.engine.typing.Aggregation;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.function.PivotRows;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * Divides each group into numbered cells, for a PIVOT of many columns. The rows are grouped by
 * their cell too, and a second grouping lays a group's cells side by side. So a row is aggregated
 * once, and is not tested for every column.
 *
 * @param number a row's cell, from 1 to {@code count}, or 0 if it belongs to none
 */
public record PivotCells(RexNode number, int count) {
  private static final SqlOperator IN_CELL = new SqlSpecialOperator("in_cell", SqlKind.OTHER);
  private static final String CLAUSE = "PIVOT";

  /** The same expression, in which each aggregate stands for its value in one cell. */
  public static RexNode within(int cell, RexNode expression, Casts casts) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return call.op instanceof AggregateOperator
                ? casts.call(
                    Types.of(call), IN_CELL, List.of(call, casts.constant(DataType.INTEGER, cell)))
                : super.visitCall(call);
          }
        });
  }

  /**
   * The keys of each group, the columns that they determine, and each aggregate {@link #within}
   * each cell.
   */
  PlanColumns group(
      SelectTranslator select,
      PlanColumns rows,
      BoundQuery.Grouping grouping,
      List<RexNode> determined) {
    Casts casts = select.translator().casts();
    List<RexNode> keys = grouping.keys();
    List<RexNode> aggregates = grouping.aggregates();
    PlanColumns cells =
        select.groupByValue(
            rows,
            BoundQuery.Grouping.by(Expressions.concat(keys, List.of(number)), aggregates),
            determined);
    List<RexNode> lists = aggregates.stream().map(each -> entries(each, casts)).toList();
    PlanColumns groups =
        select.groupByValue(cells, BoundQuery.Grouping.by(keys, lists), determined);
    List<RexNode> kept = Expressions.concat(keys, determined);
    List<RexNode> spreads = lists.stream().map(list -> spread(list, casts)).toList();
    List<RexNode> values = new ArrayList<>(kept);
    List<RexNode> meanings = new ArrayList<>(kept);
    for (int i = 0; i < aggregates.size(); i++) {
      RexNode aggregate = aggregates.get(i);
      boolean isCount =
          !RexInputRef.of(cells.position(aggregate), cells.plan().getRowType())
              .getType()
              .isNullable();
      for (int cell = 1; cell <= count; cell++) {
        values.add(read(spreads.get(i), cell, Types.of(aggregate), isCount, casts));
        meanings.add(within(cell, aggregate, casts));
      }
    }
    List<RexNode> laidOut = Expressions.concat(kept, spreads);
    return project(select, project(select, groups, laidOut, laidOut), values, meanings);
  }

  /** The aggregate that lists a group's cells, each with the value of another aggregate. */
  private RexNode entries(RexNode aggregate, Casts casts) {
    Aggregation list =
        new Aggregation(
            Objects.requireNonNull(AggregateSyntax.named("array_agg")),
            false,
            List.of(new NestedCalls(casts).tuple(List.of(number, aggregate))),
            List.of(),
            null);
    return casts.call(list.type(casts), new AggregateOperator(list, -1), list.inputs());
  }

  private RexNode spread(RexNode entries, Casts casts) {
    RexNode last = casts.constant(DataType.INTEGER, count);
    return new NestedCalls(casts)
        .routine(PivotRows.class, "spread", DataType.VARBINARY, entries, last);
  }

  /** Only a count has a value in a cell without rows. */
  private static RexNode read(
      RexNode spread, int cell, DataType type, boolean isCount, Casts casts) {
    NestedCalls calls = new NestedCalls(casts);
    RexNode place = casts.constant(DataType.INTEGER, cell);
    RexNode value =
        calls.firstPart(
            calls.routine(PivotRows.class, "cell", DataType.list(type), spread, place), type);
    return isCount
        ? new Predicates(casts)
            .coalesce(List.of(value, casts.constant(DataType.BIGINT, 0L)), CLAUSE)
        : value;
  }

  private static PlanColumns project(
      SelectTranslator select, PlanColumns rows, List<RexNode> values, List<RexNode> meanings) {
    return PlanColumns.of(
        select.translator().project(rows, values, null, select.outer(), CLAUSE), meanings);
  }
}
