package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.exec.OpenedOperator;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.GroupBy;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Computes the quantiles and DISTINCT aggregates in one fold and the other aggregates in a second.
 * The second can then set its {@link OddRows} apart, while the first sees all the rows of a group.
 */
record SplitFold() implements FoldStrategy {
  @Override
  public Source run(FoldInputs inputs) {
    List<DataType> types = inputs.operator.types();
    int keys = inputs.plan.keyTypes().size();
    // Each fold gives every group, with NULL for the other fold's aggregates.
    Operator both =
        new OpenedOperator(
            types,
            new Rerun(inputs).inTurn(List.of(Alternatives::holistic, Alternatives::merging)));
    List<Aggregation> results =
        IntStream.range(keys, types.size())
            .mapToObj(
                column ->
                    Aggregation.ofArguments(Choice.anyValue(types.get(column)), List.of(column)))
            .toList();
    return new GroupBy(both, IntStream.range(0, keys).boxed().toList(), results).open(inputs.query);
  }
}
