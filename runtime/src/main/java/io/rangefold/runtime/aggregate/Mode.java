package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;

/** MODE: the most frequent value, and of several the first in the order of the call. */
record Mode(DataType resultType, Order order) implements RunFunction {
  static final List<AggregateDeclaration> DECLARATIONS =
      List.of(
          AggregateDeclaration.named("MODE")
              .is(Trait.ORDERED_SET)
              .holistic(call -> new Mode(call.result(), call.order())));

  @Override
  public boolean dependsOnOrder() {
    return order == Order.OTHER;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Supplier<RankedRun> runs = RankedRun.over(query, arguments, List.of(resultType), memory);
    return () -> {
      RankedRun run = runs.get();
      return (rows, from, to, results) -> {
        if (run.load(rows, from, to) == 0) {
          results.addNull();
        } else if (dependsOnOrder()) {
          results.add(arguments.column(0), run.firstMostFrequent(rows, from));
        } else {
          results.add(
              arguments.column(0),
              run.rowOf(run.mostFrequent(order == Order.DESCENDING), rows, from));
        }
      };
    };
  }
}
