package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.Scatter;
import io.rangefold.runtime.type.Layout;
import org.jspecify.annotations.Nullable;

/** Some of a side's rows in a new order, and the cheapest way to bring a column into it. */
public final class Arrangement {
  /** All rows, as they are. */
  public static final Arrangement NONE = new Arrangement(null, null, null);

  private final @Nullable Scatter scatter;
  private final @Nullable Reservation owner;
  private int @Nullable [] rows;

  private Arrangement(
      int @Nullable [] rows, @Nullable Scatter scatter, @Nullable Reservation owner) {
    this.rows = rows;
    this.scatter = scatter;
    this.owner = owner;
  }

  static Arrangement of(int[] rows) {
    return new Arrangement(rows, null, null);
  }

  /** The order of a scatter, which is listed only if it is asked for. */
  static Arrangement of(Scatter scatter, Reservation memory) {
    return new Arrangement(null, scatter, memory);
  }

  /** The row at each position, or null if it is the position itself. */
  public synchronized int @Nullable [] rows() {
    if (rows == null && scatter != null && owner != null) {
      rows = scatter.order(owner);
    }
    return rows;
  }

  /** A column by position, for at least the first {@code count}. It may be the column itself. */
  public Column apply(Query query, Column column, int count, Reservation memory) {
    if (scatter == null) {
      int[] order = rows();
      return order == null ? column : Relation.reorder(query, column, order, count, memory);
    }
    boolean[] nulls = column.nulls();
    return new Column(
        scatter.apply(column.words(), memory),
        column.layout() == Layout.WIDE ? scatter.apply(column.highs(), memory) : null,
        column.layout() == Layout.BYTES ? column.dictionary() : null,
        nulls == null ? null : scatter.apply(nulls, memory));
  }

  /** Words by position, in an array of their own. */
  long[] copy(Query query, long[] words, int count, Reservation memory) {
    if (!equals(NONE)) {
      return apply(query, Column.ofWords(words, null), count, memory).words();
    }
    long[] copy = memory.longs(count);
    System.arraycopy(words, 0, copy, 0, count);
    return copy;
  }
}
