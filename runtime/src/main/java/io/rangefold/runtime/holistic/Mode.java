package io.rangefold.runtime.holistic;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.function.Supplier;

/** MODE: the most frequent value, and of several the least, or the greatest if descending. */
record Mode(DataType resultType, boolean descending) implements RunFunction {
  @Override
  public boolean dependsOnOrder() {
    return false;
  }

  @Override
  public Supplier<Folder> bind(Query query, Relation arguments, Reservation memory) {
    Supplier<RankedRun> runs = RankedRun.over(query, arguments, resultType, memory);
    return () -> {
      RankedRun run = runs.get();
      return (rows, from, to, results) -> {
        if (run.load(rows, from, to) == 0) {
          results.addNull();
        } else {
          results.add(arguments.column(0), run.rowOf(run.mostFrequent(descending), rows, from));
        }
      };
    };
  }
}
