package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * One argument of the row that comes first or last in an order: ARG_MIN, ARG_MAX, ANY_VALUE, and
 * FIRST and LAST with ORDER BY. The keys are among the arguments, and the state is the chosen row.
 *
 * @param required a row is skipped if one of this many leading arguments, at least one, is NULL
 * @param result the argument that is returned
 */
public record Choice(
    List<DataType> stateTypes, int required, int result, List<SortKey> keys, Pick pick)
    implements AggregateFunction {
  public static final AggregateDeclaration ARG_MIN = byRank(false, "ARG_MIN", "MIN_BY", "ARGMIN");
  public static final AggregateDeclaration ARG_MAX = byRank(true, "ARG_MAX", "MAX_BY", "ARGMAX");
  public static final AggregateDeclaration ANY_VALUE =
      AggregateDeclaration.named("ANY_VALUE")
          .is(Trait.IDEMPOTENT)
          .merging(call -> anyValue(call.result()));

  static final List<AggregateDeclaration> DECLARATIONS = List.of(ARG_MIN, ARG_MAX, ANY_VALUE);

  /** Which row is chosen, if the rows are sorted by the keys and ties stay in order of arrival. */
  public enum Pick {
    FIRST,
    LAST,
    /** The first, or any that ties with it. */
    ANY_FIRST
  }

  public static Choice anyValue(DataType type) {
    return new Choice(List.of(type), 1, 0, List.of(), Pick.ANY_FIRST);
  }

  /** The least or greatest value of one argument, among the rows in which none is NULL. */
  static Choice extreme(List<DataType> types, int argument, boolean greatest) {
    SortKey key = new SortKey(argument, types.get(argument), greatest, false);
    return new Choice(types, types.size(), 0, List.of(key), Pick.ANY_FIRST);
  }

  private static AggregateDeclaration byRank(boolean greatest, String... names) {
    return AggregateDeclaration.named(names)
        .takes(Argument.ANY, Argument.ANY)
        .is(Trait.IDEMPOTENT)
        .merging(call -> extreme(call.arguments(), 1, greatest));
  }

  /**
   * The same choice among rows that arrive in any order, each with its position in the input as one
   * more argument.
   */
  public Choice withPosition() {
    List<DataType> types = new ArrayList<>(stateTypes);
    types.add(DataType.BIGINT);
    List<SortKey> order = new ArrayList<>(keys);
    order.add(SortKey.ascending(stateTypes.size(), DataType.BIGINT));
    if (pick == Pick.LAST) {
      order.replaceAll(SortKey::reversed);
    }
    return new Choice(types, required, result, order, Pick.ANY_FIRST);
  }

  /** The order in which the chosen row is the least. */
  public List<SortKey> preference() {
    return pick == Pick.LAST ? keys.stream().map(SortKey::reversed).toList() : keys;
  }

  /** The NULL flags of those required arguments that have any. */
  public boolean[][] requiredNulls(Column[] arguments) {
    return Arrays.stream(arguments, 0, required)
        .map(Column::nulls)
        .filter(Objects::nonNull)
        .toArray(boolean[][]::new);
  }

  @Override
  public boolean is(Trait trait) {
    return ANY_VALUE.is(trait);
  }

  @Override
  public DataType resultType() {
    return stateTypes.get(result);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new ChoiceSlots(this, false, memory);
  }

  @Override
  public Accumulator newBorrowingAccumulator(Reservation memory) {
    return new ChoiceSlots(this, true, memory);
  }

  @Override
  public long slotBytes() {
    // The numbers share their word of NULL flags.
    long numbers = stateTypes.stream().filter(type -> !type.isVariableSize()).count();
    return stateTypes.stream().mapToLong(ValueSlots::bytes).sum()
        - Math.max(0, numbers - 1) * Long.BYTES;
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    return states[result];
  }
}
