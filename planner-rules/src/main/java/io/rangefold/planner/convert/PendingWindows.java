package io.rangefold.planner.convert;

import com.google.common.collect.ImmutableList;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Window;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.util.ImmutableBitSet;

/** Gathers window calls, so that those with the same keys share one operator. */
final class PendingWindows {
  private final Planning planning;
  private final Map<Integer, RexNode> arguments = new HashMap<>();
  private final Map<RexNode, Integer> columns = new HashMap<>();
  private final Map<Keys, Map<Integer, RexOver>> calls = new LinkedHashMap<>();

  private record Keys(List<RexNode> partition, List<RexFieldCollation> order) {}

  PendingWindows(Planning planning) {
    this.planning = planning;
  }

  /** Whether a call reads the result of one that is still pending. */
  boolean feed(RexOver call) {
    ImmutableBitSet read = Expressions.columns(call);
    return calls.values().stream().flatMap(c -> c.keySet().stream()).anyMatch(read::get);
  }

  /** The column that will hold a call's result over rows that have the given columns. */
  int add(RexOver call, ImmutableBitSet available) {
    RexWindow window = call.getWindow();
    Keys keys =
        new Keys(
            window.partitionKeys.stream().map(key -> column(key, available)).distinct().toList(),
            window.orderKeys.stream()
                .map(key -> new RexFieldCollation(column(key.left, available), key.right))
                .toList());
    RexNode overColumns =
        planning
            .rex()
            .makeOver(
                call.getType(),
                call.getAggOperator(),
                call.getOperands().stream().map(operand -> operand(operand, available)).toList(),
                keys.partition(),
                ImmutableList.copyOf(keys.order()),
                bound(window.getLowerBound(), available),
                bound(window.getUpperBound(), available),
                window.getExclude(),
                window.isRows(),
                /* allowPartial= */ true,
                /* nullWhenCountZero= */ false,
                call.isDistinct(),
                call.ignoreNulls());
    return columns.computeIfAbsent(overColumns, over -> newCall(keys, (RexOver) over));
  }

  private int newCall(Keys keys, RexOver call) {
    int column = planning.newColumn(call.getOperator().getName(), call.getType());
    calls.computeIfAbsent(keys, unused -> new TreeMap<>()).put(column, call);
    return column;
  }

  private RexWindowBound bound(RexWindowBound bound, ImmutableBitSet available) {
    RexNode offset = bound.getOffset();
    if (offset == null) {
      return bound;
    }
    RexNode value = operand(offset, available);
    return bound.isPreceding()
        ? RexWindowBounds.preceding(value)
        : RexWindowBounds.following(value);
  }

  private RexNode operand(RexNode value, ImmutableBitSet available) {
    boolean constant = Expressions.columns(value).isEmpty() && Risk.of(value) != Risk.VOLATILE;
    return constant ? planning.simplifier().simplify(value) : column(value, available);
  }

  private RexNode column(RexNode value, ImmutableBitSet available) {
    if (value instanceof RexInputRef ref && available.get(ref.getIndex())) {
      return ref;
    }
    return planning.ref(
        columns.computeIfAbsent(
            planning.simplifier().simplify(value), v -> planning.define("expr", v, arguments)));
  }

  /** Puts the pending calls over a plan, and forgets them. */
  Plan addTo(Plan rows) {
    Plan extended = Compute.of(rows, arguments);
    for (Map<Integer, RexOver> group : calls.values()) {
      extended = new Window(extended, group);
    }
    arguments.clear();
    calls.clear();
    return extended;
  }
}
