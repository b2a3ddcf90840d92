package io.rangefold.planner.plan;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.util.ImmutableBitSet;

/** Adds the columns of window calls that have the same PARTITION BY and ORDER BY. */
public record Window(Plan input, Map<Integer, RexOver> calls) implements Plan {
  public ImmutableBitSet partitionKeys() {
    return Expressions.columns(calls.values().iterator().next().getWindow().partitionKeys);
  }

  /** Whether every call is a rank, whose ties no ORDER BY beneath it breaks. */
  public boolean ranksUnsortedRows() {
    return calls.values().stream().allMatch(call -> call.isA(Ranks.FUNCTIONS))
        && Sort.orderOf(input).isEmpty();
  }

  /** Whether every call is an aggregate of all the rows of a partition. */
  public boolean coversPartitions() {
    return calls.values().stream().allMatch(Window::coversPartition);
  }

  private static boolean coversPartition(RexOver call) {
    RexWindow frame = call.getWindow();
    return !AggregateTrait.POSITIONAL.holdsFor(call.getOperator())
        && frame.orderKeys.isEmpty()
        && frame.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER
        && isEndOfPartition(frame.getLowerBound(), frame)
        && isEndOfPartition(frame.getUpperBound(), frame);
  }

  /** With no order, every row is a peer of the current one. */
  private static boolean isEndOfPartition(RexWindowBound bound, RexWindow frame) {
    return bound.isUnbounded() || (bound.isCurrentRow() && !frame.isRows());
  }

  /** The same calls over another input, with each partition divided by further keys. */
  public Window within(Plan rows, ImmutableBitSet keys, Planning planning) {
    RexShuttle divide =
        new RexShuttle() {
          @Override
          public RexWindow visitWindow(RexWindow window) {
            return planning
                .rex()
                .makeWindow(
                    planning.refs(partitionKeys().union(keys)),
                    ImmutableList.copyOf(window.orderKeys),
                    window.getLowerBound(),
                    window.getUpperBound(),
                    window.isRows(),
                    window.getExclude());
          }
        };
    Map<Integer, RexOver> divided = new TreeMap<>();
    calls.forEach((column, call) -> divided.put(column, (RexOver) call.accept(divide)));
    return new Window(rows, divided);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return new Window(rewrite.apply(input), calls);
  }

  @Override
  public List<RexNode> expressions() {
    return List.copyOf(calls.values());
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.of(calls.keySet());
  }
}
