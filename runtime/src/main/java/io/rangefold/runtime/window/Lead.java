package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** LEAD and LAG: the value so many rows away in the partition. */
public final class Lead extends WindowFunction {
  private final Picked value;
  private final int direction;
  private final Operand offset;
  private final @Nullable Operand fallback;

  /**
   * A call.
   *
   * @param direction 1 for LEAD and -1 for LAG
   * @param fallback the result where the partition has no such row; by default NULL
   */
  public Lead(Picked value, int direction, Operand offset, @Nullable Operand fallback) {
    super(value.type());
    this.value = value;
    this.direction = direction;
    this.offset = offset;
    this.fallback = fallback;
  }

  @Override
  long workBytesPerRow() {
    return value.bytesPerRow();
  }

  @Override
  Evaluator bind(Scope scope) {
    Picker picker = new Picker(scope, value.column(), value.type(), value.ignoreNulls());
    Function<Page, Cells> offsets = Cells.bind(offset, scope);
    Function<Page, Cells> fallbacks = fallback == null ? null : Cells.bind(fallback, scope);
    return page -> {
      Cells distances = offsets.apply(page);
      int[] positions = locate(page, picker, distances);
      Results picked = picker.pick(page, positions);
      return fallbacks == null
          ? picked
          : withFallbacks(picked, positions, distances, fallbacks.apply(page));
    };
  }

  private int[] locate(Page page, Picker picker, Cells offsets) {
    int[] positions = page.memory().ints(page.count());
    int[] starts = page.partitionStarts();
    int[] ends = page.partitionEnds();
    for (int i = 0; i < page.count(); i++) {
      int own = page.from() + i;
      long steps =
          direction * Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, offsets.word(i)));
      long before = steps + (steps > 0 ? picker.countBefore(own + 1) - 1 : picker.countBefore(own));
      if (steps == 0) {
        positions[i] = offsets.isNull(i) ? Picker.NONE : own;
      } else if (before >= picker.countBefore(starts[i]) && before < picker.countBefore(ends[i])) {
        positions[i] = picker.find((int) before, own);
      } else {
        positions[i] = Picker.NONE;
      }
    }
    return positions;
  }

  private static Results withFallbacks(
      Results picked, int[] positions, Cells offsets, Cells fallbacks) {
    return (from, count, buffer) -> {
      Column values = picked.read(from, count, buffer);
      int missing = 0;
      while (missing < count && positions[from + missing] != Picker.NONE) {
        missing++;
      }
      if (missing == count) {
        return values;
      }
      ColumnBuilder filled = new ColumnBuilder(values.layout(), count);
      for (int i = 0, row = from; i < count; i++, row++) {
        if (positions[row] == Picker.NONE && !offsets.isNull(row)) {
          filled.add(fallbacks.column(), fallbacks.index(row));
        } else {
          filled.add(values, i);
        }
      }
      return filled.build();
    };
  }
}
