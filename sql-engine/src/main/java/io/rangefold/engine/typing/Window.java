package io.rangefold.engine.typing;

import com.google.common.collect.ImmutableList;
import io.rangefold.engine.function.DeclaredAggregate;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.aggregate.EndOfRun;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;

/**
 * The rows that a window function sees.
 *
 * @param rows whether the bounds count rows, rather than distances between values of the order
 */
public record Window(
    List<RexNode> partition,
    List<SortKey> order,
    boolean rows,
    RexWindowBound lower,
    RexWindowBound upper,
    RexWindowExclusion exclusion) {

  /** The window with no frame written: up to the last peer of the current row. */
  public Window(List<RexNode> partition, List<SortKey> order) {
    this(
        partition,
        order,
        false,
        RexWindowBounds.UNBOUNDED_PRECEDING,
        RexWindowBounds.CURRENT_ROW,
        RexWindowExclusion.EXCLUDE_NO_OTHER);
  }

  public RexNode call(
      WindowFunction function, List<RexNode> arguments, boolean ignoreNulls, Casts casts) {
    List<RexNode> typed = function.coerce(arguments, casts);
    Window window = function.usesFrame() ? this : new Window(partition, order);
    return window.over(
        function.type(typed, casts), function.operator, typed, false, ignoreNulls, casts);
  }

  public RexNode call(Aggregation call, Casts casts) {
    if (call.function() == AggregateSyntax.GROUPING) {
      throw new RangefoldException(ErrorCode.UNSUPPORTED, "GROUPING is not supported with OVER");
    } else if (call.function().is(Trait.KEEPS_NULLS) && call.filter() != null) {
      return aggregate(RowChoices.keepingNulls(call, casts), casts);
    } else if (!RowChoices.isEnd(call.function()) || !call.order().isEmpty()) {
      return aggregate(call, casts);
    } else if (call.filter() != null) {
      return aggregate(RowChoices.keepingNulls(call, casts), casts);
    }
    WindowFunction end =
        call.function() == EndOfRun.FIRST ? WindowFunction.FIRST_VALUE : WindowFunction.LAST_VALUE;
    return call(end, call.arguments(), false, casts);
  }

  /** A window call has no collation, so the keys of the aggregate's own order are operands. */
  private RexNode aggregate(Aggregation call, Casts casts) {
    RelDataType type =
        Types.toRelType(
            casts.builder().getTypeFactory(), call.type(casts), !call.function().is(Trait.COUNTS));
    boolean sorts = !call.collation().isEmpty();
    Aggregation safe = call.guarded(casts);
    return over(
        type,
        sorts
            ? DeclaredAggregate.sorting(call.function(), call.orderKind(), call.keysAmongOperands())
            : call.operator(),
        filtered(call, sorts ? safe.argumentsAndKeys() : safe.operands(), casts),
        call.distinct(),
        false,
        casts);
  }

  /** Applies FILTER by making the first operand NULL, so that the function skips the row. */
  private static List<RexNode> filtered(Aggregation call, List<RexNode> guarded, Casts casts) {
    RexNode filter = call.filter();
    if (filter == null) {
      return guarded;
    }
    List<RexNode> operands = new ArrayList<>(guarded);
    if (operands.isEmpty()) {
      operands.add(casts.constant(DataType.INTEGER, 1));
    }
    RexNode value = call.arguments().isEmpty() ? operands.get(0) : call.arguments().get(0);
    operands.set(0, new Predicates(casts).onlyIf(filter, value));
    return operands;
  }

  private RexNode over(
      RelDataType type,
      SqlAggFunction operator,
      List<RexNode> arguments,
      boolean distinct,
      boolean ignoreNulls,
      Casts casts) {
    NestedCalls nested = new NestedCalls(casts);
    boolean allowPartial = true;
    boolean nullWhenCountZero = false;
    return casts
        .builder()
        .makeOver(
            type,
            operator,
            arguments,
            partition.stream().map(nested::comparable).toList(),
            order.stream()
                .map(key -> key.with(nested.comparable(key.value())).inWindow())
                .collect(ImmutableList.toImmutableList()),
            lower,
            upper,
            exclusion,
            rows,
            allowPartial,
            nullWhenCountZero,
            distinct,
            ignoreNulls);
  }
}
