package io.rangefold.engine.physical;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Function;

/** Stands in a plan for an operator that holds data, and so is made anew for each execution. */
public record Deferred(List<DataType> types, Function<Query, Operator> operator)
    implements Operator {
  @Override
  public Source open(Query query) {
    return operator.apply(query).open(query);
  }
}
