package io.rangefold.runtime.group;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.group.GroupedRows.Runs;
import io.rangefold.runtime.group.HolisticAggregation.Choice;
import io.rangefold.runtime.holistic.RunFunction;
import io.rangefold.runtime.holistic.RunFunction.Folder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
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
 * The output of a {@link HolisticGrouping} over rows in memory. Runs are folded as they are read. A
 * morsel is one batch, which has few groups if they are large, so that threads share even a few.
 */
final class FoldedRuns implements Source {
  private final Query query;
  private final GroupedRows grouped;
  private final Reservation memory;
  private final List<Bound> aggregates = new ArrayList<>();
  private final int morselGroups;
  private final AtomicInteger claimed = new AtomicInteger();

  private record Bound(Layout layout, Supplier<Folder> folders, Runs runs) {}

  FoldedRuns(
      Query query,
      GroupedRows grouped,
      List<HolisticAggregation> aggregations,
      Reservation memory) {
    this.query = query;
    this.grouped = grouped;
    this.memory = memory;
    Map<Choice, Runs> runs = new HashMap<>();
    for (HolisticAggregation aggregation : aggregations) {
      RunFunction function = aggregation.function();
      Relation arguments = grouped.relation().select(aggregation.arguments());
      aggregates.add(
          new Bound(
              function.resultType().layout(),
              function.bind(query, arguments, memory),
              runs.computeIfAbsent(aggregation.choice(), grouped::runs)));
    }
    int rows = Math.max(1, grouped.relation().rows());
    long share = (long) grouped.groups() * query.morselRows(rows) / rows;
    morselGroups = (int) Math.max(1, Math.min(query.batchRows(), share));
  }

  @Override
  public Cursor newCursor() {
    List<Folder> folders = aggregates.stream().map(bound -> bound.folders.get()).toList();
    Column[] keys = grouped.keys();
    BatchBuffer buffer = new BatchBuffer(keys.length);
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
        int count = Math.min(morselGroups, grouped.groups() - from);
        pending = END;
        Column[] columns =
            Arrays.copyOf(buffer.slice(keys, from, count).columns(), keys.length + folders.size());
        for (int i = 0; i < folders.size(); i++) {
          columns[keys.length + i] = fold(aggregates.get(i), folders.get(i), from, count);
        }
        return new Batch(count, columns);
      }
    };
  }

  @Override
  public long estimatedRows() {
    return grouped.groups();
  }

  @Override
  public int parallelism() {
    return (grouped.groups() + morselGroups - 1) / morselGroups;
  }

  @Override
  public void close() {
    memory.close();
  }

  private Column fold(Bound aggregate, Folder folder, int from, int count) {
    query.checkCancelled();
    ColumnBuilder results = new ColumnBuilder(aggregate.layout, count);
    int[] starts = aggregate.runs.starts();
    for (int group = from; group < from + count; group++) {
      folder.fold(aggregate.runs.rows(), starts[group], starts[group + 1], results);
    }
    return results.build();
  }
}
