package io.rangefold.engine.statement;

import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Set;

/**
 * A compiled statement. It holds no table's data, and any number of executions may share it while
 * its dependencies hold.
 *
 * @param instants parameters that stand for an instant if given a timestamp, whatever their type
 * @param reusable false if the values of parameters went into it
 */
public record Plan(
    Statement statement,
    Action action,
    List<DataType> parameterTypes,
    Set<Integer> instants,
    Dependencies dependencies,
    boolean reusable) {
  public boolean returnsRows() {
    return action instanceof Action.Pending pending ? pending.returnsRows() : !fields().isEmpty();
  }

  /** The result's columns; none if the statement gives a count. */
  public List<Field> fields() {
    if (action instanceof Action.Read read) {
      return read.fields();
    }
    return action instanceof Action.Control control ? control.fields() : List.of();
  }
}
