package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/**
 * A grouping whose aggregates merge, so that each thread folds its own rows. The method is chosen
 * in each execution, from what is known of the keys.
 */
public final class MergingGrouping extends Grouping {
  private final List<Aggregation> aggregations;

  public MergingGrouping(List<Integer> keys, List<Aggregation> aggregations) {
    super(keys);
    this.aggregations = aggregations;
  }

  @Override
  List<DataType> types(List<DataType> inputTypes) {
    return Stream.concat(
            keys().stream().map(inputTypes::get),
            aggregations.stream().flatMap(aggregation -> aggregation.outputTypes().stream()))
        .toList();
  }

  @Override
  Grouper start(Query query, List<DataType> inputTypes, Source input) {
    GroupLayout layout = layout(inputTypes, input);
    DenseKeys dense = DenseKeys.of(layout.keyTypes(), keys().stream().map(input::facts).toList());
    return dense != null && DenseGrouper.suits(query, layout, dense, input)
        ? new DenseGrouper(query, layout, dense)
        : new HashGrouper(query, layout, input.estimatedRows(), 0);
  }

  GroupLayout layout(List<DataType> inputTypes, Source input) {
    return new GroupLayout(inputTypes, keys(), aggregations, input::facts);
  }
}
