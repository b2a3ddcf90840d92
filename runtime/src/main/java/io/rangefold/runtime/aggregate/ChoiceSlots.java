package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.aggregate.Choice.Pick;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.SortKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Slots that each keep the row that a {@link Choice} prefers. A slot is empty while its required
 * columns are NULL. A state is the kept row, so merging states is adding them.
 */
final class ChoiceSlots implements Accumulator {
  private final ValueSlots[] columns;
  private final int required;
  private final Pick pick;

  private final SortKey[] keys;

  private final Reservation memory;

  ChoiceSlots(Choice choice, boolean borrows, Reservation memory) {
    this.memory = memory;
    required = choice.required();
    pick = choice.pick();
    keys = choice.preference().toArray(SortKey[]::new);
    columns = ValueSlots.of(choice.stateTypes(), borrows, memory);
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
    int[] rows = new int[count];
    int listed =
        keys.length == 0
            ? listUnordered(slots, count, rows)
            : listContenders(slots, arguments, count, rows);
    if (listed > 0) {
      boolean[] skipped = Count.anyNull(Arrays.copyOf(arguments, required), count);
      account(addListed(slots, arguments, skipped, rows, listed));
    }
  }

  private int listUnordered(int[] slots, int count, int[] rows) {
    columns[0].prefetch(slots, count);
    int listed = 0;
    for (int row = 0; row < count; row++) {
      if (pick == Pick.LAST || columns[0].isNull(slots[row])) {
        rows[listed++] = row;
      }
    }
    return listed;
  }

  /** Lists the rows that their first key does not rule out. */
  private int listContenders(int[] slots, Column[] arguments, int count, int[] rows) {
    SortKey key = keys[0];
    Column values = arguments[key.column()];
    columns[key.column()].prefetch(slots, count);
    if (key.nullsFirst() && key.column() >= required && values.nulls() != null) {
      RowLists.ascending(0, count, rows);
      return count;
    }
    boolean ties = keys.length > 1 || pick == Pick.LAST;
    return columns[key.column()].listContenders(
        slots, values, key.descending() ? 1 : -1, ties, count, rows);
  }

  /**
   * Where any of some tied rows will do, they are taken from the last, so that rising values are
   * not all copied.
   */
  private long addListed(
      int[] slots, Column[] arguments, boolean @Nullable [] skipped, int[] rows, int count) {
    boolean backwards = pick == Pick.ANY_FIRST && keys.length > 0;
    int least = backwards || pick == Pick.LAST ? 0 : 1;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[backwards ? count - 1 - i : i];
      int slot = slots[row];
      if ((skipped == null || !skipped[row])
          && (isEmpty(slot) || lead(arguments, row, slot) >= least)) {
        for (int column = 0; column < columns.length; column++) {
          bytes +=
              arguments[column].isNull(row)
                  ? columns[column].release(slot, slot + 1)
                  : columns[column].set(slot, arguments[column], row);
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
    int least = pick == Pick.LAST ? 0 : 1;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      int from = sourceSlots[i];
      if (!other.isEmpty(from) && (isEmpty(slot) || lead(other, from, slot) >= least)) {
        for (int column = 0; column < columns.length; column++) {
          bytes +=
              other.columns[column].isNull(from)
                  ? columns[column].release(slot, slot + 1)
                  : columns[column].set(slot, other.columns[column], from);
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

  /** Any required column tells, and the last of them is the key of ARG_MAX, which is in cache. */
  private boolean isEmpty(int slot) {
    return columns[required - 1].isNull(slot);
  }

  /** Positive if a row is preferred to the one in a slot, and 0 if they tie. */
  private int lead(Column[] arguments, int row, int slot) {
    for (SortKey key : keys) {
      Column offered = arguments[key.column()];
      ValueSlots held = columns[key.column()];
      int lead =
          offered.isNull(row) || held.isNull(slot)
              ? leadByNulls(key, offered.isNull(row), held.isNull(slot))
              : leadByValues(key, held.compare(offered, row, slot));
      if (lead != 0) {
        return lead;
      }
    }
    return 0;
  }

  private int lead(ChoiceSlots other, int from, int slot) {
    for (SortKey key : keys) {
      ValueSlots offered = other.columns[key.column()];
      ValueSlots held = columns[key.column()];
      int lead =
          offered.isNull(from) || held.isNull(slot)
              ? leadByNulls(key, offered.isNull(from), held.isNull(slot))
              : leadByValues(key, held.compare(offered, from, slot));
      if (lead != 0) {
        return lead;
      }
    }
    return 0;
  }

  private static int leadByNulls(SortKey key, boolean offeredIsNull, boolean heldIsNull) {
    return offeredIsNull == heldIsNull ? 0 : offeredIsNull == key.nullsFirst() ? 1 : -1;
  }

  private static int leadByValues(SortKey key, int comparison) {
    return key.descending() ? comparison : -comparison;
  }

  private void account(long bytes) {
    if (bytes > 0) {
      memory.grow(bytes);
    } else if (bytes < 0) {
      memory.shrink(-bytes);
    }
  }
}
