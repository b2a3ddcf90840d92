package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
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
  private final @Nullable Marks counted;

  Picker(Scope scope, int column, DataType type, boolean ignoreNulls) {
    this.type = type;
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
    int span = Math.min(page.reach(), Math.max(first, greatest) - first + 1);
    Stretch stretch = fetcher.fetch(page.query(), first, first + span, page.memory());
    if (greatest != NONE && !stretch.holds(greatest)) {
      Column values = pickFarApart(page, positions, stretch, greatest + 1);
      return (from, count, buffer) -> buffer.slice(values, from, count);
    }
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

  private Column pickFarApart(Page page, int[] positions, Stretch first, int end) {
    ColumnBuilder values = new ColumnBuilder(type.layout(), page.count());
    Stretch stretch = first;
    Reservation memory = page.memory().child();
    for (int i = 0; i < page.count(); i++) {
      int position = positions[i];
      if (position == NONE) {
        values.addNull();
        continue;
      }
      if (!stretch.holds(position)) {
        memory.close();
        memory = page.memory().child();
        int to = position + Math.min(page.reach(), end - position);
        stretch = fetcher.fetch(page.query(), position, to, memory);
      }
      values.add(stretch.column(), position - stretch.from());
    }
    return values.build();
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
