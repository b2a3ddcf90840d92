package io.rangefold.runtime.group;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * One aggregate of a grouping.
 *
 * @param columns the input columns that hold the function's arguments, or its states
 * @param readsStates whether the input holds states to merge
 * @param writesStates whether the output is the state's columns in place of the result
 */
public record Aggregation(
    AggregateFunction function, List<Integer> columns, boolean readsStates, boolean writesStates) {
  public static Aggregation ofArguments(AggregateFunction function, List<Integer> columns) {
    return new Aggregation(function, columns, false, false);
  }

  public static Aggregation ofStates(AggregateFunction function, List<Integer> columns) {
    return new Aggregation(function, columns, true, false);
  }

  /** The same aggregate, left for a later grouping to finish. */
  public Aggregation unfinished() {
    return new Aggregation(function, columns, readsStates, true);
  }

  public List<DataType> outputTypes() {
    return writesStates ? function.stateTypes() : List.of(function.resultType());
  }
}
