package io.rangefold.planner.plan;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Recognises two plans that give the same rows, as when a query names one table twice. */
public final class SameRows {
  private final Planning planning;
  private final Map<Integer, RexNode> twins = new HashMap<>();

  private SameRows(Planning planning) {
    this.planning = planning;
  }

  /**
   * Maps each column of the second plan to the same column of the first, if the first has it.
   * Returns null unless the plans are sure to give the same rows.
   */
  public static @Nullable Map<Integer, RexNode> twins(Plan first, Plan second, Planning planning) {
    SameRows same = new SameRows(planning);
    if (!same.match(first, second)) {
      return null;
    }
    same.twins.keySet().retainAll(second.columns().asSet());
    return same.twins;
  }

  private boolean match(Plan first, Plan second) {
    if (first instanceof Compute || second instanceof Compute) {
      return matchComputed(first, second);
    } else if (second instanceof Reuse reuse) {
      return matchReader(first, reuse);
    } else if (first instanceof Table table && second instanceof Table other) {
      Iterator<Integer> own = table.defines().iterator();
      boolean same = table.statistics() != null && table.statistics().equals(other.statistics());
      if (same) {
        other.defines().forEach(column -> twins.put(column, planning.ref(own.next())));
      }
      return same;
    }
    boolean alike =
        (first instanceof Join join && second instanceof Join other)
            ? join.type() == other.type()
            : (first instanceof Filter && second instanceof Filter);
    for (int i = 0; alike && i < first.inputs().size(); i++) {
      alike = match(first.inputs().get(i), second.inputs().get(i));
    }
    second
        .defines()
        .forEach(mark -> first.defines().forEach(own -> twins.put(mark, planning.ref(own))));
    return alike
        && Risk.of(first.expressions()) != Risk.VOLATILE
        && Set.copyOf(planning.canonical(first.expressions()))
            .equals(
                Set.copyOf(planning.canonical(Expressions.replace(second.expressions(), twins))));
  }

  /** Either plan may compute columns that the other does not. */
  private boolean matchComputed(Plan first, Plan second) {
    Map<RexNode, RexNode> computed = new HashMap<>();
    Plan rows = first;
    for (; rows instanceof Compute compute; rows = compute.input()) {
      compute.definitions().forEach((column, value) -> computed.put(value, planning.ref(column)));
    }
    computed.keySet().removeIf(value -> Risk.of(value) == Risk.VOLATILE);
    return matchDefinitions(rows, computed, second);
  }

  private boolean matchDefinitions(Plan rows, Map<RexNode, RexNode> computed, Plan second) {
    if (!(second instanceof Compute compute)) {
      return match(rows, second);
    } else if (!matchDefinitions(rows, computed, compute.input())) {
      return false;
    }
    compute
        .definitions()
        .forEach((column, value) -> pair(column, computed.get(Expressions.replace(value, twins))));
    return true;
  }

  private boolean matchReader(Plan first, Reuse reader) {
    Map<Integer, RexNode> bySource = new HashMap<>();
    if (first instanceof Reuse own && own.subplan().equals(reader.subplan())) {
      own.sources().forEach((column, source) -> bySource.put(source, planning.ref(column)));
    } else {
      // Each reader of a subplan has twins of its own.
      Map<Integer, RexNode> inner = twins(first, reader.subplan().plan(), planning);
      if (inner == null) {
        return false;
      }
      bySource.putAll(inner);
    }
    reader.sources().forEach((column, source) -> pair(column, bySource.get(source)));
    return true;
  }

  private void pair(int column, @Nullable RexNode twin) {
    if (twin != null) {
      twins.put(column, twin);
    }
  }
}
