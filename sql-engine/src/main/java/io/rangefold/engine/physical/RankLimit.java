package io.rangefold.engine.physical;

import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.logical.WindowCalls;
import io.rangefold.planner.plan.Ranks;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Recognises a filter that wants only the first few rows of each of a window's partitions. */
final class RankLimit {
  private RankLimit() {}

  /** The greatest RANK that a row may have and pass, if there is one. */
  static OptionalInt of(RexNode condition, WindowCalls window) {
    int firstCall = window.getInput().getRowType().getFieldCount();
    Map<Integer, RexOver> calls = new TreeMap<>();
    window.calls().forEach(call -> calls.put(firstCall + calls.size(), call));
    TopK needed = Ranks.needed(calls, condition, window.getCluster().getRexBuilder());
    return needed == null ? OptionalInt.empty() : OptionalInt.of((int) needed.count());
  }
}
