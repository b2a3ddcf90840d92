package io.rangefold.runtime.flow;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Function;

/**
 * A placeholder for an operator that holds data or depends on a parameter. Such an operator cannot
 * be cached with the plan, so it is created for each execution.
 */
public record Deferred(List<DataType> types, Function<Query, Operator> operator)
    implements Operator {
  @Override
  public Source open(Query query) {
    return operator.apply(query).open(query);
  }
}
