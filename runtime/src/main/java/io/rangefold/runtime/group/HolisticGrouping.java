package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.HashRouter;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.SourceSequence;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A grouping whose aggregates need the rows of a group together. It keeps all its input, in order.
 * If that does not fit in memory it is partitioned by key, so that only a group must fit.
 */
public final class HolisticGrouping extends Grouping {
  /** For a sort, and for the runs, their arguments, the ranks and a copy of one run. */
  private static final int WORK_BYTES_PER_ROW = SortOrder.WORK_BYTES_PER_ROW + 32;

  private final List<HolisticAggregation> aggregations;

  public HolisticGrouping(List<Integer> keys, List<HolisticAggregation> aggregations) {
    super(keys);
    this.aggregations = aggregations;
  }

  @Override
  Stream<DataType> aggregateTypes() {
    return aggregations.stream().map(aggregation -> aggregation.function().resultType());
  }

  @Override
  Grouper newGrouper(Query query, GroupInput input) {
    BatchStore store = new BatchStore(query, input.types(), 1);
    List<BatchStore.Writer> writers = new ArrayList<>();
    return new Grouper() {
      @Override
      public Sink newSink() {
        writers.add(store.newWriter(Router.SINGLE));
        return writers.get(writers.size() - 1);
      }

      @Override
      public Source finish() {
        writers.forEach(BatchStore.Writer::finish);
        Source groups = groups(query, input.keys(), store.rows());
        store.close();
        return groups;
      }
    };
  }

  private Source groups(Query query, List<Integer> keys, StoredRows rows) {
    Quota quota = Quota.of(query, WORK_BYTES_PER_ROW);
    if (keys.isEmpty() || (quota.fits(rows) && !query.options().tuning().spill())) {
      return groupsInMemory(query, keys, rows);
    }
    int count = quota.partitionsFor(rows);
    BatchStore parts =
        BatchStore.split(
            query,
            rows.scan(),
            rows.types(),
            count,
            () -> new HashRouter(rows.types(), keys, count));
    List<Supplier<Source>> phases =
        IntStream.range(0, count)
            .<Supplier<Source>>mapToObj(
                part -> () -> groupsInMemory(query, keys, parts.partition(part)))
            .toList();
    return new SourceSequence(phases, rows.rows(), parts::close);
  }

  private Source groupsInMemory(Query query, List<Integer> keys, StoredRows rows) {
    Reservation memory = query.memory().child();
    Relation unsorted = rows.load(memory);
    GroupedRows grouped = new GroupedRows(query, unsorted, rows.types(), keys, memory);
    Source groups = new FoldedRuns(query, grouped, aggregations, memory);
    Arrays.stream(unsorted.columns()).forEach(column -> Relation.free(column, memory));
    return groups;
  }
}
