package io.rangefold.runtime.sort;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Columns that are read at random, stored row by row in as few bits as their ranges allow. A row
 * then costs one cache miss and not one for each column, and narrow rows may stay in cache
 * altogether.
 */
public final class PackedRows {
  /** Columns of less than this stay in cache as they are. */
  private static final int MIN_BYTES = 1 << 21;

  /** Rows are packed in stretches of this many, which share no word and stay in cache meanwhile. */
  private static final int STRETCH = 512;

  private final Column[] columns;
  private final @Nullable Slot[] lows;
  private final @Nullable Slot[] highs;
  private final @Nullable Slot[] nulls;

  /** The bits that are in use in each word of a row. */
  private final List<Integer> used = new ArrayList<>(List.of(0));

  /** The bits from row to row: a power of two, or a number of words. */
  private long stride;

  private long[] words = {};

  /** The place in a row of a value less the least. It lies within one word. */
  private record Slot(int offset, long mask, long min) {}

  private PackedRows(Column[] columns) {
    this.columns = columns;
    lows = new Slot[columns.length];
    highs = new Slot[columns.length];
    nulls = new Slot[columns.length];
  }

  /** Packs the wanted columns, or returns null if so many reads would not repay it. */
  public static @Nullable PackedRows of(
      Query query, Relation rows, List<Integer> wanted, long reads, Reservation memory) {
    long bytes = (long) Long.BYTES * wanted.size() * rows.rows();
    if (bytes < MIN_BYTES || reads < rows.rows() / 2 || 4 * bytes > memory.pool().available()) {
      return null;
    }
    PackedRows packed = new PackedRows(rows.columns());
    wanted.forEach(column -> packed.place(query, column, rows.rows()));
    int count = packed.used.size();
    packed.stride =
        count > 1
            ? (long) Long.SIZE * count
            : 1L << Spread.bitsOf(Math.max(0, packed.used.get(0) - 1));
    long length = packed.stride * rows.rows() / Long.SIZE + 1;
    if ((wanted.size() == 1 && packed.stride == Long.SIZE) || length > 1 << 30) {
      return null;
    }
    packed.words = memory.longs((int) length);
    query.parallel(
        (rows.rows() - 1) / (Long.SIZE * STRETCH) + 1,
        task -> {
          int end = (int) Math.min(rows.rows(), (task + 1L) * Long.SIZE * STRETCH);
          for (int from = task * Long.SIZE * STRETCH; from < end; from += STRETCH) {
            packed.fill(wanted, from, Math.min(end, from + STRETCH));
          }
        });
    return packed;
  }

  /**
   * The given rows of a column.
   *
   * @param padded whether there are negative rows, which give NULL
   */
  public Column gather(int column, int[] rows, int count, boolean padded, ColumnBuffer buffer) {
    Layout layout = columns[column].layout();
    Slot high = highs[column];
    Slot absent = nulls[column];
    if (absent != null || padded) {
      readFlags(absent != null ? absent : new Slot(0, 0, 0), rows, count, buffer.nulls());
    }
    read(requireNonNull(lows[column]), rows, count, buffer.words());
    if (high != null) {
      read(high, rows, count, buffer.highs());
    }
    return new Column(
        buffer.words(),
        high == null ? null : buffer.highs(),
        layout == Layout.BYTES ? columns[column].dictionary() : null,
        absent != null || padded ? buffer.nulls() : null);
  }

  private void place(Query query, int index, int rows) {
    Column column = columns[index];
    lows[index] = place(Spread.of(query, column.words(), 0, rows));
    if (column.layout() == Layout.WIDE) {
      highs[index] = place(Spread.of(query, column.highs(), 0, rows));
    }
    if (column.nulls() != null) {
      nulls[index] = place(new Spread(0, 1, false));
    }
  }

  private Slot place(Spread spread) {
    int bits = spread.bits();
    if (bits == 0) {
      return new Slot(0, 0, spread.min());
    }
    int word = 0;
    while (word < used.size() && used.get(word) + bits > Long.SIZE) {
      word++;
    }
    if (word == used.size()) {
      used.add(0);
    }
    int before = used.set(word, used.get(word) + bits);
    return new Slot(Long.SIZE * word + before, -1L >>> -bits, spread.min());
  }

  private void fill(List<Integer> wanted, int from, int to) {
    Arrays.fill(words, (int) ((stride * from) >>> 6), (int) ((stride * to + 63) >>> 6), 0);
    for (int index : wanted) {
      Column column = columns[index];
      write(requireNonNull(lows[index]), column.words(), from, to);
      if (column.layout() == Layout.WIDE) {
        write(requireNonNull(highs[index]), column.highs(), from, to);
      }
      boolean[] flags = column.nulls();
      if (flags != null) {
        writeFlags(requireNonNull(nulls[index]), flags, from, to);
      }
    }
  }

  private void write(Slot slot, long[] values, int from, int to) {
    long bit = stride * from + slot.offset;
    for (int row = from; row < to; row++, bit += stride) {
      words[(int) (bit >>> 6)] |= (values[row] - slot.min) << bit;
    }
  }

  private void writeFlags(Slot slot, boolean[] flags, int from, int to) {
    long bit = stride * from + slot.offset;
    for (int row = from; row < to; row++, bit += stride) {
      words[(int) (bit >>> 6)] |= (flags[row] ? 1L : 0L) << bit;
    }
  }

  private void read(Slot slot, int[] rows, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      long present = ~rows[i] >> 31;
      long bit = stride * (rows[i] & present) + slot.offset;
      target[i] = (slot.min + (words[(int) (bit >>> 6)] >>> bit & slot.mask)) & present;
    }
  }

  private void readFlags(Slot slot, int[] rows, int count, boolean[] target) {
    for (int i = 0; i < count; i++) {
      long missing = rows[i] >> 31;
      long bit = stride * (rows[i] & ~missing) + slot.offset;
      target[i] = ((words[(int) (bit >>> 6)] >>> bit & slot.mask) | missing) != 0;
    }
  }
}
