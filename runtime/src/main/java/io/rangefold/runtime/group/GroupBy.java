package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
      return new WithKeyFacts(query, groups, keyFacts);
    }
    Grouper grouper = grouping.start(query, input.types(), rows);
    Sink.drain(query, rows, grouper::newSink);
    return new WithKeyFacts(query, grouper.finish(), keyFacts);
  }

  private static final class WithKeyFacts extends StreamingSource {
    private final List<ColumnFacts> keyFacts;

    WithKeyFacts(Query query, Source groups, List<ColumnFacts> keyFacts) {
      super(query, groups);
      this.keyFacts = keyFacts;
    }

    @Override
    protected Stage newStage() {
      return batch -> batch;
    }

    @Override
    public int @Nullable [] morselStarts() {
      return input.morselStarts();
    }

    @Override
    public ColumnFacts facts(int column) {
      if (column >= keyFacts.size()) {
        return ColumnFacts.UNKNOWN;
      }
      ColumnFacts key = keyFacts.get(column);
      return new ColumnFacts(
          key.min(), key.max(), key.nullable(), key.unique() || keyFacts.size() == 1);
    }
  }
}
