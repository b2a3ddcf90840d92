package io.rangefold.engine.validate;

import io.rangefold.engine.translate.AggregateOperator;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.typing.AggregateSyntax;
import io.rangefold.engine.typing.Aggregation;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.SortKey;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Rewrites a query of one column as one that collects it in a list. A subquery keeps no order, so
 * its sort keys become those of the aggregate.
 *
 * <pre>
 * SELECT x FROM t ORDER BY k    SELECT array_agg(x ORDER BY k) FROM (SELECT x, k FROM t ORDER BY k)
 * </pre>
 */
final class CollectedRows {
  private CollectedRows() {}

  static BoundQuery of(Validated rows, Analysis analysis) {
    Casts casts = analysis.casts;
    BoundQuery input = rows.query();
    List<DataType> types = rows.types();
    List<SortKey> keys = List.of();
    if (input instanceof BoundQuery.Select select && !select.ordering().keys().isEmpty()) {
      keys = select.ordering().keys();
      BoundQuery.Select widened = withSortKeys(select);
      types = widened.items().stream().map(Casts::ownType).toList();
      input = widened;
    }
    int first = analysis.newNumbers(types.size());
    List<RexNode> columns = new ArrayList<>();
    types.forEach(
        type -> columns.add(new RexInputRef(first + columns.size(), casts.nullable(type))));
    List<SortKey> order = new ArrayList<>();
    keys.forEach(
        key ->
            order.add(key.with(new NestedCalls(casts).comparable(columns.get(order.size() + 1)))));
    Aggregation collect =
        new Aggregation(
            Objects.requireNonNull(AggregateSyntax.named("array_agg")),
            false,
            columns.subList(0, 1),
            order,
            null);
    List<RexNode> list =
        List.of(
            casts.call(
                collect.type(casts),
                new AggregateOperator(collect, analysis.newNumbers(1)),
                collect.inputs()));
    return new BoundQuery.Select(
        new BoundQuery.Item(input, types, first),
        null,
        BoundQuery.Grouping.by(List.of(), list),
        null,
        null,
        list,
        rows.labels(),
        false,
        new BoundQuery.Ordering(List.of(), null, null, false));
  }

  private static BoundQuery.Select withSortKeys(BoundQuery.Select select) {
    List<RexNode> items = new ArrayList<>(select.items());
    for (SortKey key : select.ordering().keys()) {
      if (select.distinct() && !items.contains(key.value())) {
        throw new RangefoldException(
            ErrorCode.UNGROUPED_COLUMN,
            "ARRAY(SELECT DISTINCT ...) can be ordered only by its value");
      }
      items.add(key.value());
    }
    return new BoundQuery.Select(
        select.from(),
        select.where(),
        select.grouping(),
        select.qualify(),
        select.distinctOn(),
        items,
        Collections.nCopies(items.size(), select.labels().get(0)),
        select.distinct(),
        select.ordering());
  }
}
