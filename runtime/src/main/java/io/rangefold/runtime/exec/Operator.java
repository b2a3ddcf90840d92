package io.rangefold.runtime.exec;

import io.rangefold.runtime.type.DataType;
import java.util.List;

/** A node of a compiled plan. It is immutable and holds no data, so executions share it. */
public interface Operator {
  List<DataType> types();

  /**
   * Starts an execution. Work that must precede the first row, such as a join's build, is done here
   * on the query's threads; the rest is done as the source is read.
   */
  Source open(Query query);
}
