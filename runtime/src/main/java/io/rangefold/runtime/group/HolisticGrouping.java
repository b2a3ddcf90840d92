package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RangeSplit;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.MeasuredInput;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A grouping whose aggregates need the rows of a group together. It keeps all its input, in order.
 * If that does not fit in memory it is partitioned by key, so that only a group must fit.
 */
public final class HolisticGrouping extends Grouping {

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

        return open(query, input, MeasuredInput.of(store));
      }
    };
  }

  /**
   * Unless keys must be coded first, rows whose size is known need not be stored to be measured.
   */
  @Override
  Source group(Query query, List<DataType> inputTypes, Source rows) {
    GroupInput input = GroupInput.of(query, inputTypes, keys(), rows);
    return input.keyFacts().stream().anyMatch(facts -> facts.domain() != null)
        ? super.group(query, inputTypes, rows)
        : open(query, input, MeasuredInput.of(query, rows, inputTypes));
  }

  private Source open(Query query, GroupInput input, MeasuredInput measured) {
    return RangeSplit.open(
        query,
        measured,
        input.sortKeys(),
        workingSet(input),
        (rows, memory) -> groups(query, input, rows, memory),
        RangeSplit::whole);
  }

  /** The rows are sorted for one choice at a time, and the arguments stay for all. */
  private WorkingSet workingSet(GroupInput input) {
    long keyBytes = Quota.rowBytes(input.keys().stream().map(input.types()::get).toList());
    WorkingSet work = GroupedRows.WORK;
    for (HolisticAggregation aggregation : aggregations) {
      work =
          work.plus(
              keyBytes
                  + Quota.rowBytes(
                      aggregation.arguments().stream().map(input.types()::get).toList()));
    }
    boolean distinct = aggregations.stream().anyMatch(each -> !each.choice().distinct().isEmpty());
    return distinct ? work.plus(WorkingSet.DISTINCT_KEYS) : work;
  }

  private Source groups(Query query, GroupInput input, Relation unsorted, Reservation memory) {
    GroupedRows grouped = new GroupedRows(query, unsorted, input.types(), input.keys(), memory);
    Source groups = new HolisticResults(query, grouped, aggregations, memory);
    Arrays.stream(unsorted.columns()).forEach(column -> column.free(memory));
    memory.settle();
    return groups;
  }
}
