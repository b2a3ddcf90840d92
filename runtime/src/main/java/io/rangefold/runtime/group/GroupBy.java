package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * GROUP BY: one row for each group, with the keys and then the aggregates, in no particular order.
 *
 * <table>
 *   <caption>The method for aggregates that merge</caption>
 *   <tr><td>A key is unique<td>{@link SingleRowGroups}
 *   <tr><td>No keys, or integers of narrow ranges<td>{@link DenseGrouper}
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
    if (grouping instanceof MergingGrouping merging
        && keyFacts.stream().anyMatch(ColumnFacts::unique)) {
      Source groups = new SingleRowGroups(query, rows, merging.layout(input.types(), rows));
      return new WithFacts(query, groups, ofGroups(keyFacts));
    }
    return new WithFacts(query, grouping.group(query, input.types(), rows), ofGroups(keyFacts));
  }

  /** A key that stands alone is unique among the groups. */
  private static List<ColumnFacts> ofGroups(List<ColumnFacts> keys) {
    if (keys.size() != 1) {
      return keys;
    }
    ColumnFacts key = keys.get(0);
    return List.of(new ColumnFacts(key.min(), key.max(), key.nullable(), true));
  }
}
