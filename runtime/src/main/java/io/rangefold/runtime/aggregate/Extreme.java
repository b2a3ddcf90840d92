package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * MIN or MAX of any type; of BOOLEAN, these are BOOL_AND and BOOL_OR. The state is the value
 * itself, and NULL while there is none.
 */
public record Extreme(DataType resultType, boolean isMax) implements AggregateFunction {
  public static final AggregateDeclaration MIN = declare(false, Argument.ANY, "MIN");
  public static final AggregateDeclaration MAX = declare(true, Argument.ANY, "MAX");
  static final List<AggregateDeclaration> DECLARATIONS =
      List.of(
          MIN,
          MAX,
          declare(false, Argument.BOOLEAN, "BOOL_AND", "EVERY"),
          declare(true, Argument.BOOLEAN, "BOOL_OR"));

  private static AggregateDeclaration declare(boolean isMax, Argument argument, String... names) {
    return AggregateDeclaration.named(names)
        .takes(argument)
        .is(isMax ? Trait.MAXIMUM : Trait.MINIMUM, Trait.IDEMPOTENT)
        .merging(call -> new Extreme(call.result(), isMax));
  }

  @Override
  public boolean is(Trait trait) {
    return (isMax ? MAX : MIN).is(trait);
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(resultType);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return resultType.isOneWord()
        ? new ExtremeSlots(new Ranks(this), memory)
        : Choice.extreme(stateTypes(), 0, isMax).newAccumulator(memory);
  }

  @Override
  public Accumulator newBorrowingAccumulator(Reservation memory) {
    return holdsText()
        ? Choice.extreme(stateTypes(), 0, isMax).newBorrowingAccumulator(memory)
        : newAccumulator(memory);
  }

  @Override
  public long slotBytes() {
    return ValueSlots.bytes(resultType);
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    return states[0];
  }
}
