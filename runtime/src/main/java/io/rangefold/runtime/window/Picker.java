package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.window.WindowFunction.Results;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts through the values of a column, either all or those that are not NULL, and picks some.
 * Thread-safe.
 */
final class Picker {
  /** The position that gives NULL. */
  static final int NONE = -1;

  private final Fetcher fetcher;
  private final DataType type;
  private final boolean onDisk;
  private final @Nullable Marks counted;

  Picker(Scope scope, int column, DataType type, boolean ignoreNulls) {
    this.type = type;
    onDisk = scope.rows().areOnDisk();
    fetcher = scope.rows().fetcher(List.of(column));
    counted = ignoreNulls ? notNull(scope) : null;
  }

  int countBefore(int position) {
    return counted == null ? position : counted.countBefore(position);
  }

  /** The position of the value that has so many before it. */
  int find(int count, int near) {
    return counted == null ? count : counted.find(count, Math.max(0, near));
  }

  /** The values at a position for each row of the page. */
  Results pick(Page page, int[] positions) {
    int least = Integer.MAX_VALUE;
    int greatest = NONE;
    for (int i = 0; i < page.count(); i++) {
      least = Math.min(least, positions[i] & Integer.MAX_VALUE);
      greatest = Math.max(greatest, positions[i]);
    }
    int first = greatest == NONE ? page.from() : least;
    int span = Math.max(first, greatest) - first + 1;
    return onDisk && span > page.reach()
        ? pickFarApart(page, positions)
        : gathering(
            page, fetcher.fetch(page.query(), first, first + span, page.memory()), positions);
  }

  private static Results gathering(Page page, Stretch stretch, int[] positions) {
    int[] rows = new int[Math.min(page.count(), page.query().batchRows())];
    return (from, count, buffer) -> gather(stretch, positions, from, count, rows, buffer);
  }

  private static Column gather(
      Stretch stretch, int[] positions, int from, int count, int[] rows, ColumnBuffer buffer) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      rows[i] = positions[from + i] - stretch.from();
      signs |= rows[i];
    }
    return signs < 0
        ? buffer.gatherOrNull(stretch.column(), rows, count)
        : buffer.gather(stretch.column(), rows, count);
  }

  /** Fetches the positions in ascending order, and those that lie close together at once. */
  private Results pickFarApart(Page page, int[] positions) {
    int count = page.count();
    long[] keys = page.memory().longs(count);
    RowLists.widen(-NONE, positions, count, keys);
    int[] order = RadixSort.sort(page.query(), keys, count, page.memory()).order();
    int[] places = page.memory().ints(count);
    ColumnBuilder picked = new ColumnBuilder(type.layout(), count);
    int next = 0;
    for (; positions[order[next]] == NONE; next++) {
      places[order[next]] = next;
      picked.addNull();
    }
    while (next < count) {
      int end = endOfCluster(page, positions, order, next);
      try (Reservation scratch = page.memory().child()) {
        page.query().checkCancelled();
        Stretch stretch =
            fetcher.fetch(
                page.query(), positions[order[next]], positions[order[end - 1]] + 1, scratch);
        for (; next < end; next++) {
          places[order[next]] = next;
          picked.add(stretch.column(), positions[order[next]] - stretch.from());
        }
      }
    }
    return gathering(page, new Stretch(new Relation(count, picked.build()), 0), places);
  }

  private static int endOfCluster(Page page, int[] positions, int[] order, int first) {
    int end = first + 1;
    while (end < page.count()
        && positions[order[end]] - positions[order[first]] < page.reach()
        && positions[order[end]] - positions[order[end - 1]] <= page.query().batchRows()) {
      end++;
    }
    return end;
  }

  private Marks notNull(Scope scope) {
    return Marks.byPages(
        scope.query(),
        scope.rows().rows(),
        scope.memory(),
        (from, to, marks) -> {
          try (Reservation scratch = scope.memory().child()) {
            Stretch stretch = fetcher.fetch(scope.query().serial(), from, to, scratch);
            Column column = stretch.column();
            for (int position = from; position < to; position++) {
              marks.set(position, column.isNull(position - stretch.from()) ? 0 : 1);
            }
          }
        });
  }
}
