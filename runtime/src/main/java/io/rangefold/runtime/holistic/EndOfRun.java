package io.rangefold.runtime.holistic;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.function.Supplier;

/** FIRST or LAST: the value of the row at one end, even if it is NULL. */
record EndOfRun(DataType resultType, boolean last) implements RunFunction {
  @Override
  public boolean dependsOnOrder() {
    return true;
  }

  @Override
  public Supplier<Folder> bind(Query query, Relation arguments, Reservation memory) {
    Folder folder =
        (rows, from, to, results) -> {
          if (from == to) {
            results.addNull();
          } else {
            results.add(arguments.column(0), rows[last ? to - 1 : from]);
          }
        };
    return () -> folder;
  }
}
