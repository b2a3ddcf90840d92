package io.rangefold.runtime.group;

import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A grouping whose aggregates merge, so that each thread folds its own rows. The method is chosen
 * in each execution, from what is known of the keys.
 */
public final class MergingGrouping extends Grouping {
  private final List<Aggregation> aggregations;
  private final boolean unique;

  public MergingGrouping(List<Integer> keys, List<Aggregation> aggregations) {
    this(keys, aggregations, false);
  }

  /**
   * Makes the grouping.
   *
   * @param unique whether it is certain that no two rows have the same keys
   */
  public MergingGrouping(List<Integer> keys, List<Aggregation> aggregations, boolean unique) {
    super(keys);
    this.unique = unique;
    this.aggregations = aggregations;
  }

  @Override
  Stream<DataType> aggregateTypes() {
    return aggregations.stream().flatMap(aggregation -> aggregation.outputTypes().stream());
  }

  @Override
  Grouper newGrouper(Query query, GroupInput input) {
    GroupLayout layout = new GroupLayout(input, aggregations);
    Supplier<Grouper> merging = () -> newMerger(query, layout, input);
    return SortingGrouper.suits(query, layout, input)
        ? new SortingGrouper(query, layout, input, merging)
        : merging.get();
  }

  private static Grouper newMerger(Query query, GroupLayout layout, GroupInput input) {
    Grouper slots = DenseGrouper.of(query, layout, input);
    if (layout.keyCount() > 0) {
      query.counters().note(slots != null ? "array of groups" : "hash table");
    }
    return slots != null ? slots : new HashGrouper(query, layout, input.estimatedRows(), 0);
  }

  /** The groups of a source, if they can be given without a table of them all. */
  @Nullable Source stream(Query query, List<DataType> inputTypes, Source rows) {
    GroupInput input = GroupInput.of(query, inputTypes, keys(), rows);
    GroupLayout layout = new GroupLayout(input, aggregations);
    if (unique || input.keyFacts().stream().anyMatch(ColumnFacts::unique)) {
      query.counters().note("unique key");
      return new SingleRowGroups(query, rows, layout);
    } else if (AdjacentGroups.suits(query, input, rows)
        && !SortingGrouper.suits(query, layout, input)) {
      query.counters().note("streamed groups");
      return new AdjacentGroups(query, rows, layout);
    }
    int[] starts = onlyCountsRows() ? rows.morselStarts() : null;
    if (starts == null) {
      return null;
    }
    Column[] counts = new Column[aggregations.size()];
    Arrays.fill(counts, Column.ofWords(new long[] {starts[starts.length - 1]}, null));
    return new Relation(1, counts).scan(query, rows::close);
  }

  private boolean onlyCountsRows() {
    return keys().isEmpty()
        && aggregations.stream()
            .allMatch(call -> call.function().is(Trait.COUNTS) && call.columns().isEmpty());
  }
}
