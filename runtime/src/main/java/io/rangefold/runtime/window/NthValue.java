package io.rangefold.runtime.window;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.List;
import java.util.function.Function;

/** FIRST_VALUE, LAST_VALUE and NTH_VALUE: a value by its place in the frame. */
public final class NthValue extends WindowFunction {
  private final Picked value;
  private final Operand place;
  private final boolean fromLast;
  private final Frame frame;

  /** Places are counted from 1, at either end of the frame. */
  public NthValue(Picked value, Operand place, boolean fromLast, Frame frame) {
    super(value.type());
    this.value = value;
    this.place = place;
    this.fromLast = fromLast;
    this.frame = frame;
  }

  @Override
  long workBytesPerRow() {
    return value.bytesPerRow();
  }

  @Override
  Evaluator bind(Scope scope) {
    Picker picker = new Picker(scope, value.column(), value.type(), value.ignoreNulls());
    Function<Page, Cells> operand = Cells.bind(place, scope);
    FrameFinder frames = new FrameFinder(frame, scope);
    return page -> {
      Cells places = operand.apply(page);
      Bounds[] parts = inSearchOrder(frames.find(page));
      int[] positions = page.memory().ints(page.count());
      for (int i = 0; i < page.count(); i++) {
        positions[i] = places.isNull(i) ? Picker.NONE : locate(picker, parts, i, places.word(i));
      }
      return picker.pick(page, positions);
    };
  }

  private Bounds[] inSearchOrder(List<Bounds> parts) {
    Bounds[] ordered = new Bounds[parts.size()];
    for (int i = 0; i < ordered.length; i++) {
      ordered[i] = parts.get(fromLast ? ordered.length - 1 - i : i);
    }
    return ordered;
  }

  private int locate(Picker picker, Bounds[] parts, int row, long wanted) {
    if (wanted <= 0) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The second argument of NTH_VALUE must be greater than zero");
    }
    long left = wanted;
    for (Bounds part : parts) {
      int first = picker.countBefore(part.starts[row]);
      int end = picker.countBefore(part.ends[row]);
      if (left <= end - first) {
        return fromLast
            ? picker.find(end - (int) left, part.ends[row] - 1)
            : picker.find(first + (int) left - 1, part.starts[row]);
      }
      left -= end - first;
    }
    return Picker.NONE;
  }
}
