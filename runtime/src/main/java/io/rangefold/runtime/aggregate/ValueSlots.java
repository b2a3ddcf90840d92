package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/** One value of any type in each slot, at first NULL. */
sealed interface ValueSlots permits NumberSlots, TextSlots, BorrowedTextSlots {
  /** Slots for each of some columns, of which the numbers lie side by side. */
  static ValueSlots[] of(List<DataType> types, boolean borrows, Reservation memory) {
    List<DataType> numbers = types.stream().filter(type -> !type.isVariableSize()).toList();
    int offset = (types.size() + Long.SIZE - 1) / Long.SIZE;
    int words = numbers.stream().mapToInt(type -> type.layout().wordsPerRow()).sum();
    WordArray rows = new WordArray(offset + words, memory);
    ValueSlots[] columns = new ValueSlots[types.size()];
    for (int field = 0; field < columns.length; field++) {
      DataType type = types.get(field);
      columns[field] =
          switch (type.layout()) {
            case WORD, WIDE -> new NumberSlots(type, rows, field, offset);
            case BYTES -> borrows ? new BorrowedTextSlots(memory) : new TextSlots(memory);
          };
      offset += type.isVariableSize() ? 0 : type.layout().wordsPerRow();
    }
    return columns;
  }

  /** The most that a slot takes, without its text. */
  static long bytes(DataType type) {
    return (type.isOneWord() ? 2L : 3L) * Long.BYTES;
  }

  /** See {@link Accumulator#ownText}. */
  default void ownText() {}

  void reserve(int slots);

  void prefetch(int[] slots, int count);

  /** Makes slots NULL. This and the other writes return the change in the bytes of text held. */
  long release(int from, int to);

  /** Copies a row that is not NULL. */
  long set(int slot, Column source, int row);

  /** Copies a slot of the same type that is not NULL. */
  long set(int slot, ValueSlots source, int from);

  boolean isNull(int slot);

  /** Compares a row with a slot, neither of which is NULL. */
  int compare(Column source, int row, int slot);

  /** Compares another's slot with one of these, neither of which is NULL. */
  int compare(ValueSlots source, int from, int slot);

  /**
   * Lists the rows whose slots are NULL or hold a worse value, and returns their number. A NULL row
   * is taken as the value of its words.
   *
   * @param direction 1 if greater values are better, and -1 if lesser ones are
   * @param ties whether to list the rows whose slots hold an equal value too
   */
  default int listContenders(
      int[] slots, Column source, int direction, boolean ties, int count, int[] rows) {
    int least = ties ? 0 : 1;
    int listed = 0;
    for (int row = 0; row < count; row++) {
      int slot = slots[row];
      if (isNull(slot) || compare(source, row, slot) * direction >= least) {
        rows[listed++] = row;
      }
    }
    return listed;
  }

  Column column(int from, int count, ColumnBuffer buffer);
}
