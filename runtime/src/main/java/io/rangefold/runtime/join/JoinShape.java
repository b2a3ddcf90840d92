package io.rangefold.runtime.join;

import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.type.DataType;
import java.io.Serializable;
import java.util.List;

/** What a join is given and what it emits. */
public record JoinShape(JoinKind kind, Sides<List<DataType>> inputs, List<InputColumn> outputs)
    implements Serializable {
  public DataType type(InputColumn column) {
    return column.equals(InputColumn.MARK)
        ? DataType.BOOLEAN
        : inputs.get(column.side()).get(column.index());
  }

  public List<DataType> types() {
    return outputs.stream().map(this::type).toList();
  }

  /** Whether an output's rows may be padded with NULL. */
  boolean pads(Side side) {
    return kind.emitsPairs() && kind.keepsUnmatched(side.other());
  }
}
