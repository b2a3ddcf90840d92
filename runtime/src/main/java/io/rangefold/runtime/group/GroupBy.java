package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.WithFacts;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * GROUP BY: one row for each group, with the keys and then the aggregates, in no particular order.
 *
 * <table>
 *   <caption>The method for aggregates that merge</caption>
 *   <tr><td>A key is unique<td>{@link SingleRowGroups}
 *   <tr><td>The only key is clustered<td>{@link AdjacentGroups}
 *   <tr><td>Rows are chosen from many small groups<td>{@link SortingGrouper}
 *   <tr><td>No keys, or integers or {@link CodedKeys} of narrow ranges<td>{@link DenseGrouper}
 *   <tr><td>Otherwise<td>{@link HashGrouper}
 * </table>
 */
public record GroupBy(Operator input, Grouping grouping) implements Operator {
  public GroupBy(Operator input, List<Integer> keys, List<Aggregation> aggregations) {
    this(input, new MergingGrouping(keys, aggregations));
  }

  @Override
  public List<DataType> types() {
    return grouping.types(input.types());
  }

  @Override
  public Source open(Query query) {
    Source rows = input.open(query);
    List<ColumnFacts> keyFacts = grouping.keys().stream().map(rows::facts).toList();
    Source streamed =
        grouping instanceof MergingGrouping merging
            ? merging.stream(query, input.types(), rows)
            : null;
    Source groups = streamed != null ? streamed : grouping.group(query, input.types(), rows);
    return new WithFacts(
        query, groups, keyFacts.size() == 1 ? List.of(keyFacts.get(0).deduplicated()) : keyFacts);
  }
}
