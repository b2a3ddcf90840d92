package io.rangefold.engine.codegen;

import io.rangefold.runtime.column.Column;

/**
 * Generated code. It has no state and holds no constant, so all expressions of one shape share it.
 */
public interface Kernel {
  /**
   * Evaluates as its {@link Form} says.
   *
   * @param slots the constants, buffers and outputs of the calling thread
   */
  int run(Column[] columns, Object[] slots, int[] rows, int count);
}
