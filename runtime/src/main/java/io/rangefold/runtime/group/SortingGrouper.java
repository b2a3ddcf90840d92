package io.rangefold.runtime.group;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.key.KeyPacking;
import io.rangefold.runtime.sort.RangeSplit;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.MeasuredInput;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups for aggregates that choose a row by several keys, such as FIRST with ORDER BY. The state
 * of each is a whole row, so where groups are many and small, their states take more room and time
 * than the rows themselves. It then keeps the rows and sorts them, for {@link SortedGroups}.
 *
 * <p>The first rows show whether the groups are like that. If not, all rows go to a grouper that
 * merges states, as do the rows of a group that does not fit in memory.
 */
final class SortingGrouper implements Grouper {
  private final Query query;
  private final GroupLayout layout;
  private final GroupInput input;
  private final Supplier<Grouper> mergers;
  private final BatchStore store;
  private final List<BatchStore.Writer> writers = new ArrayList<>();
  private final GroupSample sample;
  private final List<Sink> mergingSinks = new ArrayList<>();
  private @Nullable Grouper merging;

  SortingGrouper(Query query, GroupLayout layout, GroupInput input, Supplier<Grouper> mergers) {
    this.query = query;
    this.layout = layout;
    this.input = input;
    this.mergers = mergers;
    store = new BatchStore(query, input.types(), 1);
    sample = new GroupSample(query, layout, fewestGroups(query, input));
  }

  /** Whether sorting may pay, for all that is known before the first row. */
  static boolean suits(Query query, GroupLayout layout, GroupInput input) {
    return layout.sharedStates().stream().anyMatch(SortedGroups::gains)
        && layout.keyCount() > 0
        && Math.min(
                input.estimatedRows(), KeyPacking.of(layout.keyTypes(), input.keyFacts()).codes())
            >= fewestGroups(query, input);
  }

  private static long fewestGroups(Query query, GroupInput input) {
    return Math.max(
        query.threshold(Threshold.CACHED_GROUPS),
        input.estimatedRows() / query.threshold(Threshold.ROWS_PER_SORTED_GROUP));
  }

  @Override
  public Sink newSink() {
    BatchStore.Writer writer = store.newWriter(Router.SINGLE);
    writers.add(writer);
    return new Sink() {
      private @Nullable Sink target;

      @Override
      public void accept(Batch batch, long position) {
        if (target == null && sample.isCompleteWith(layout.raw(batch))) {
          target = sample.hasManySmallGroups() ? writer : newMergingSink();
        }
        (target == null ? writer : target).accept(batch, position);
      }
    };
  }

  @Override
  public Source finish() {
    writers.forEach(BatchStore.Writer::finish);
    sample.close();
    if (sample.hasManySmallGroups()) {
      query.counters().note("sorted groups");
      return RangeSplit.open(
          query,
          MeasuredInput.of(store),
          input.sortKeys(),
          GroupedRows.WORK,
          (rows, memory) -> new SortedGroups(query, layout, input, rows, memory).scan(),
          (split, rows, onRead) -> merge(rows, onRead));
    }
    Sink sink = mergingSinks.isEmpty() ? newMergingSink() : mergingSinks.get(0);
    Sink.drain(query.serial(), store.rows().scan(), () -> sink);
    store.close();
    return requireNonNull(merging).finish();
  }

  private synchronized Sink newMergingSink() {
    merging = merging != null ? merging : mergers.get();
    Sink sink = merging.newSink();
    mergingSinks.add(sink);
    return sink;
  }

  private Source merge(StoredRows oneGroup, Runnable onRead) {
    Grouper grouper = new HashGrouper(query, layout, oneGroup.rows(), 0);
    Sink.drain(query, oneGroup.scan(), grouper::newSink);
    onRead.run();
    return grouper.finish();
  }
}
