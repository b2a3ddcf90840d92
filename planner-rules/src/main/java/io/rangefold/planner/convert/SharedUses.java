package io.rangefold.planner.convert;

import io.rangefold.planner.logical.Shared;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** Counts the readers of each WITH item of a query, those in its subqueries included. */
final class SharedUses extends RexShuttle {
  private final Map<Integer, Integer> readers = new HashMap<>();

  SharedUses(RelNode query) {
    count(query);
  }

  boolean isOnlyReader(Shared reader) {
    return readers.getOrDefault(reader.sharedId(), 0) == 1;
  }

  private void count(RelNode node) {
    if (!(node instanceof Shared shared)
        || readers.merge(shared.sharedId(), 1, Integer::sum) == 1) {
      node.accept(this);
      node.getInputs().forEach(this::count);
    }
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subquery) {
    count(subquery.rel);
    return super.visitSubQuery(subquery);
  }
}
