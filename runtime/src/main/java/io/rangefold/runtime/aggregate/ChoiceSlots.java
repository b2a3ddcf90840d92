package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Slots that each keep one of their rows, chosen by the last column. Rows with a NULL are passed
 * over. A state is the kept row, so merging states is adding them.
 */
final class ChoiceSlots implements Accumulator {
  private final ValueSlots[] columns;
  private final ValueSlots rank;
  private final int direction;
  private final Reservation memory;

  /**
   * Makes no slots yet.
   *
   * @param direction 1 to keep the greatest row, -1 the least, and 0 the first
   */
  ChoiceSlots(List<DataType> types, int direction, boolean borrows, Reservation memory) {
    this.direction = direction;
    this.memory = memory;
    columns =
        types.stream().map(type -> ValueSlots.of(type, borrows, memory)).toArray(ValueSlots[]::new);
    rank = columns[columns.length - 1];
  }

  @Override
  public void reserve(int slots) {
    for (ValueSlots column : columns) {
      column.reserve(slots);
    }
  }

  @Override
  public void clear(int from, int to) {
    long bytes = 0;
    for (ValueSlots column : columns) {
      bytes += column.release(from, to);
    }
    account(bytes);
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    rank.prefetch(slots, count);
    int[] rows = new int[count];
    Column ranks = arguments[columns.length - 1];
    int listed =
        direction == 0
            ? listVacant(slots, count, rows)
            : rank.listContenders(slots, ranks, direction, count, rows);
    if (listed > 0) {
      account(addListed(slots, arguments, Count.anyNull(arguments, count), rows, listed));
    }
  }

  private int listVacant(int[] slots, int count, int[] rows) {
    int listed = 0;
    for (int row = 0; row < count; row++) {
      if (rank.isNull(slots[row])) {
        rows[listed++] = row;
      }
    }
    return listed;
  }

  /**
   * Adds rows that each beat what their slots held before. They are taken from the last, so that
   * rising values are not all copied, and an earlier row wins a tie.
   */
  private long addListed(
      int[] slots, Column[] arguments, boolean @Nullable [] nulls, int[] rows, int count) {
    Column ranks = arguments[columns.length - 1];
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[direction == 0 ? i : count - 1 - i];
      int slot = slots[row];
      if ((nulls == null || !nulls[row])
          && (rank.isNull(slot) || (direction != 0 && !wins(-rank.compare(ranks, row, slot))))) {
        for (int column = 0; column < columns.length; column++) {
          bytes += columns[column].set(slot, arguments[column], row);
        }
      }
    }
    return bytes;
  }

  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    add(RowLists.repeated(slot, count), arguments, count);
  }

  @Override
  public void merge(int[] slots, Column[] states, int count) {
    add(slots, states, count);
  }

  @Override
  public void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
    ChoiceSlots other = (ChoiceSlots) source;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      int from = sourceSlots[i];
      if (!other.rank.isNull(from)
          && (rank.isNull(slot)
              || (direction != 0 && wins(rank.compare(other.rank, from, slot))))) {
        for (int column = 0; column < columns.length; column++) {
          bytes += columns[column].set(slot, other.columns[column], from);
        }
      }
    }
    account(bytes);
  }

  @Override
  public void ownText() {
    Arrays.stream(columns).forEach(ValueSlots::ownText);
  }

  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    Column[] states = new Column[columns.length];
    Arrays.setAll(states, i -> columns[i].column(from, count, buffer.column(i)));
    return states;
  }

  private boolean wins(int comparison) {
    return Integer.signum(comparison) == direction;
  }

  private void account(long bytes) {
    if (bytes > 0) {
      memory.grow(bytes);
    } else if (bytes < 0) {
      memory.shrink(-bytes);
    }
  }
}
