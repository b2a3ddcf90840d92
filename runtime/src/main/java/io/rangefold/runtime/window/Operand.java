package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.Projection;

/** A count, an offset or a default value, which may or may not differ from row to row. */
public sealed interface Operand {
  record OfColumn(int column) implements Operand {}

  /** The one result of a projection that reads no column. */
  record Constant(Projection value) implements Operand {}
}
