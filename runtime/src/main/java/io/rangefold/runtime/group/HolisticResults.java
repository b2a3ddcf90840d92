package io.rangefold.runtime.group;

import io.rangefold.runtime.aggregate.RunFunction;
import io.rangefold.runtime.aggregate.RunFunction.Evaluator;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.group.GroupedRows.Runs;
import io.rangefold.runtime.group.HolisticAggregation.Choice;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.type.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The output of a {@link HolisticGrouping} over rows in memory. Runs are evaluated as they are
 * read. A morsel is one batch, which has few groups if they are large, so that threads share even a
 * few.
 */
final class HolisticResults implements Source {
  private final Query query;
  private final Relation keys;
  private final int[] places;
  private final Reservation memory;
  private final List<Bound> aggregates = new ArrayList<>();
  private final int morselGroups;
  private final AtomicInteger claimed = new AtomicInteger();

  private record Bound(Layout layout, Supplier<Evaluator> evaluators, Runs runs) {}

  HolisticResults(
      Query query,
      GroupedRows grouped,
      List<HolisticAggregation> aggregations,
      Reservation memory) {
    this.query = query;

    this.memory = memory;
    Map<Choice, Runs> runs = new HashMap<>();
    long work = Math.max(1, grouped.relation().rows());
    for (HolisticAggregation aggregation : aggregations) {
      List<Integer> columns = argumentsWith(aggregation.choice(), aggregations);
      Runs own =
          runs.computeIfAbsent(aggregation.choice(), choice -> grouped.runs(choice, columns));
      Relation arguments =
          own.rows().select(aggregation.arguments().stream().map(columns::indexOf).toList());
      RunFunction function = aggregation.function();
      if (function.resultType().isNested()) {
        // Text is copied into the lists, so a word of it counts as a row.
        work +=
            new Batch(arguments.rows(), arguments.columns()).textBytes(0, arguments.rows())
                / Long.BYTES;
      }
      aggregates.add(
          new Bound(function.resultType().layout(), function.bind(query, arguments, memory), own));
    }
    keys = aggregates.get(0).runs.keys();
    places = RadixSort.identity(query, grouped.relation().rows(), memory);
    long share = (long) keys.rows() * query.morselRows(work) / work;
    morselGroups = (int) Math.max(1, Math.min(query.batchRows(), share));
  }

  private static List<Integer> argumentsWith(Choice choice, List<HolisticAggregation> all) {
    return all.stream()
        .filter(aggregation -> aggregation.choice().equals(choice))
        .flatMap(aggregation -> aggregation.arguments().stream())
        .distinct()
        .toList();
  }

  @Override
  public Cursor newCursor() {
    List<Evaluator> evaluators = aggregates.stream().map(bound -> bound.evaluators.get()).toList();
    int width = keys.columns().length;
    BatchBuffer buffer = new BatchBuffer(width);
    return new Cursor() {
      private int pending = END;

      @Override
      public int nextMorsel() {
        int morsel = claimed.getAndIncrement();
        pending = morsel < parallelism() ? morsel : END;
        return pending;
      }

      @Override
      public @Nullable Batch nextBatch() {
        if (pending == END) {
          return null;
        }
        int from = pending * morselGroups;
        int count = Math.min(morselGroups, keys.rows() - from);
        pending = END;
        Column[] columns =
            Arrays.copyOf(
                buffer.slice(keys.columns(), from, count).columns(), width + evaluators.size());
        for (int i = 0; i < evaluators.size(); i++) {
          columns[width + i] = evaluate(aggregates.get(i), evaluators.get(i), from, count);
        }
        return new Batch(count, columns);
      }
    };
  }

  @Override
  public long estimatedRows() {
    return keys.rows();
  }

  @Override
  public int parallelism() {
    return (keys.rows() + morselGroups - 1) / morselGroups;
  }

  @Override
  public void close() {
    memory.close();
  }

  private Column evaluate(Bound aggregate, Evaluator evaluator, int from, int count) {
    query.checkCancelled();
    ColumnBuilder results = new ColumnBuilder(aggregate.layout, count);
    int[] starts = aggregate.runs.starts();
    for (int group = from; group < from + count; group++) {
      evaluator.evaluate(places, starts[group], starts[group + 1], results);
    }
    return results.build();
  }
}
