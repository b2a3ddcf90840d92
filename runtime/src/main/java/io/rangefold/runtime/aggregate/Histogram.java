package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.List;
import java.util.function.Supplier;

/** HISTOGRAM: a MAP from each value of a run, in ascending order, to the number of its rows. */
record Histogram(DataType resultType) implements RunFunction {
  static final List<AggregateDeclaration> DECLARATIONS =
      List.of(
          AggregateDeclaration.named("HISTOGRAM")
              .gives(types -> DataType.map(types.get(0), DataType.BIGINT))
              .holistic(call -> new Histogram(call.result())));

  @Override
  public boolean dependsOnOrder() {
    return false;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    NestedCodec entry = new NestedCodec(resultType.element());
    Supplier<RankedRun> runs =
        RankedRun.over(query, arguments, List.of(entry.part(0).type()), memory);
    return () -> {
      RankedRun run = runs.get();
      Text map = new Text(memory);
      return (rows, from, to, results) -> {
        int size = run.load(rows, from, to);
        if (size == 0) {
          results.addNull();
        } else {
          int[] sorted = run.sortedRows(0, size, rows, from, to);
          appendEntries(entry, arguments.column(0), sorted, size, map.clear());
          results.addBytes(map.bytes(), map.start(), map.end());
        }
      };
    };
  }

  /** Takes sorted rows, among which equal values have the same row. */
  private static void appendEntries(
      NestedCodec entry, Column values, int[] sorted, int size, Text map) {
    for (int start = 0, end = 0; start < size; start = end) {
      while (end < size && sorted[end] == sorted[start]) {
        end++;
      }
      entry.open(map);
      entry.part(0).append(values, sorted[start], map);
      entry.part(1).appendWords(0, end - start, map);
      entry.close(map);
    }
  }
}
