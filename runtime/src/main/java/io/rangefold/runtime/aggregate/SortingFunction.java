package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * A function that is given each run sorted by further arguments, for runs that overlap, as window
 * frames do. All rows are ranked once, so that a run is sorted as integers.
 */
public record SortingFunction(RunFunction function, List<SortKey> keys) implements RunFunction {
  @Override
  public DataType resultType() {
    return function.resultType();
  }

  @Override
  public boolean dependsOnOrder() {
    return false;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    int[] rowOfRank = memory.ints(arguments.rows());
    int[] rankOfRow = memory.ints(arguments.rows());
    try (Reservation scratch = memory.child()) {
      int[] order = SortOrder.of(query, arguments, keys, scratch).order();
      for (int rank = 0; rank < arguments.rows(); rank++) {
        rowOfRank[rank] = order[rank];
        rankOfRow[order[rank]] = rank;
      }
    }
    Supplier<Evaluator> evaluators = function.bind(query, arguments, memory);
    return () ->
        new Evaluator() {
          private final Evaluator evaluator = evaluators.get();
          private int[] sorted = {};

          @Override
          public void evaluate(int[] rows, int from, int to, ColumnBuilder results) {
            int count = to - from;
            if (sorted.length < count) {
              memory.free(sorted);
              sorted = memory.ints(Math.max(count, sorted.length + sorted.length / 2));
            }
            System.arraycopy(rows, from, sorted, 0, count);
            RowLists.gather(rankOfRow, sorted, 0, count, sorted);
            Arrays.sort(sorted, 0, count);
            RowLists.gather(rowOfRank, sorted, 0, count, sorted);
            evaluator.evaluate(sorted, 0, count, results);
          }
        };
  }
}
