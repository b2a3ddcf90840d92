package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.RadixPartitioner;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some of a side's rows in a new order, and the cheapest way to bring a column into it. */
public final class Arrangement {
  /** All rows, as they are. */
  public static final Arrangement NONE =
      new Arrangement(null, (query, column, count, memory) -> column);

  private final @Nullable Supplier<int[]> lister;
  private final Mover mover;
  private int @Nullable [] rows;

  private interface Mover {
    Column move(Query query, Column column, int count, Reservation memory);
  }

  private Arrangement(@Nullable Supplier<int[]> lister, Mover mover) {
    this.lister = lister;
    this.mover = mover;
  }

  static Arrangement of(int[] rows) {
    return new Arrangement(
        () -> rows,
        (query, column, count, memory) -> Relation.reorder(query, column, rows, count, memory));
  }

  /** The order of a scatter, which is listed only if it is asked for. */
  static Arrangement of(RadixPartitioner scatter, Reservation owner) {
    return new Arrangement(
        () -> scatter.order(owner),
        (query, column, count, memory) -> scatter.apply(column, memory));
  }

  /**
   * The first {@code size} positions of this arrangement, in a further order. If that keeps each
   * near where it was, a scatter and then a gather cost far less than one gather from afar.
   */
  Arrangement then(Query lister, int[] order, int size, Reservation owner) {
    if (equals(NONE)) {
      return of(order);
    }
    return new Arrangement(
        () -> {
          int[] before = requireNonNull(rows());
          int[] composed = owner.ints(size);
          lister.parallelRanges(
              size, (from, to) -> RowLists.gather(before, order, from, to, composed));
          return composed;
        },
        (query, column, count, memory) -> {
          try (Reservation scratch = memory.child()) {
            return Relation.reorder(
                query, apply(query, column, size, scratch), order, count, memory);
          }
        });
  }

  /** The row at each position, or null if it is the position itself. */
  public synchronized int @Nullable [] rows() {
    if (rows == null && lister != null) {
      rows = lister.get();
    }
    return rows;
  }

  /** The row at each of so many positions, in an array that the caller may change. */
  public int[] list(Query query, int count, Reservation memory) {
    int[] listed = rows();
    return listed != null ? listed : RadixSort.identity(query, count, memory);
  }

  /** Writes the rows at so many positions to the start of an array. */
  void list(int from, int count, int[] target) {
    int[] listed = rows();
    if (listed == null) {
      RowLists.ascending(from, count, target);
    } else {
      System.arraycopy(listed, from, target, 0, count);
    }
  }

  /** An arrangement that starts with the rows at so many positions of this one. */
  Arrangement slice(int from, int count, Reservation memory) {
    if (from == 0) {
      return this;
    }
    int[] own = memory.ints(count);
    list(from, count, own);
    return of(own);
  }

  /** A column by position, for at least the first {@code count}. It may be the column itself. */
  public Column apply(Query query, Column column, int count, Reservation memory) {
    return mover.move(query, column, count, memory);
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
