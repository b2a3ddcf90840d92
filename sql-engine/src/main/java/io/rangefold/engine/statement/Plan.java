package io.rangefold.engine.statement;

import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Set;

/**
 * A compiled statement. It keeps no reference to a table's data, and any number of executions may
 * share it as long as its {@link Dependencies} are unchanged.
 *
 * @param instants the parameters for which a timestamp value means an instant, whatever their type
 * @param reusable false if the plan depends on the values of parameters, or on the rows that a
 *     PIVOT found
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
    } else if (action instanceof Action.Write write) {
      return write.returning();
    }
    return action instanceof Action.Control control ? control.fields() : List.of();
  }
}
