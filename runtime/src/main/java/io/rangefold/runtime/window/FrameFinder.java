package io.rangefold.runtime.window;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.List;
import java.util.function.Function;

/** Finds the positions that make up each row's frame. Thread-safe. */
final class FrameFinder {
  private final Frame frame;
  private final Function<Page, int[]> starts;
  private final Function<Page, int[]> ends;

  FrameFinder(Frame frame, Scope scope) {
    this.frame = frame;
    starts = bind(frame.start(), false, scope);
    ends = bind(frame.end(), true, scope);
  }

  /** Each frame as up to three parts, in order: what is left on either side of an exclusion. */
  List<Bounds> find(Page page) {
    return page.frame(frame, () -> exclude(page, whole(page)));
  }

  static RangefoldException badOffset() {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT, "A window frame's offset must not be NULL, NaN or negative");
  }

  private Function<Page, int[]> bind(Frame.Edge edge, boolean isEnd, Scope scope) {
    Operand offset = edge.offset();
    boolean byRows = frame.unit() == Frame.Unit.ROWS;
    if (offset != null) {
      Function<Page, Cells> offsets = Cells.bind(offset, scope);
      if (byRows) {
        return page -> rowsAway(page, offsets.apply(page), edge.direction(), isEnd ? 1 : 0);
      }
      RangeSearch search = new RangeSearch(scope, edge.direction(), isEnd);
      return page -> search.find(page, offsets.apply(page));
    } else if (edge.direction() != 0) {
      return edge.direction() < 0 ? Page::partitionStarts : Page::partitionEnds;
    } else if (byRows) {
      return page -> positions(page, isEnd ? 1 : 0);
    }
    return isEnd ? Page::peerEnds : Page::peerStarts;
  }

  private Bounds whole(Page page) {
    int[] first = starts.apply(page);
    int[] last = ends.apply(page);
    if (frame.start().direction() <= 0 && frame.end().direction() >= 0) {
      return new Bounds(first, last);
    }
    int[] notBefore = page.memory().ints(page.count());
    for (int i = 0; i < page.count(); i++) {
      notBefore[i] = Math.max(first[i], last[i]);
    }
    return new Bounds(first, notBefore);
  }

  private List<Bounds> exclude(Page page, Bounds whole) {
    Frame.Exclusion exclusion = frame.exclusion();
    if (exclusion == Frame.Exclusion.NO_OTHERS) {
      return List.of(whole);
    }
    Bounds current = within(page, whole, positions(page, 0), positions(page, 1));
    Bounds gap =
        exclusion == Frame.Exclusion.CURRENT_ROW
            ? current
            : within(page, whole, page.peerStarts(), page.peerEnds());
    Bounds before = new Bounds(whole.starts, gap.starts);
    Bounds after = new Bounds(gap.ends, whole.ends);
    return exclusion == Frame.Exclusion.TIES
        ? List.of(before, current, after)
        : List.of(before, after);
  }

  private static Bounds within(Page page, Bounds outer, int[] starts, int[] ends) {
    Bounds inner = new Bounds(page.memory().ints(page.count()), page.memory().ints(page.count()));
    for (int i = 0; i < page.count(); i++) {
      inner.starts[i] = Math.max(outer.starts[i], Math.min(outer.ends[i], starts[i]));
      inner.ends[i] = Math.max(outer.starts[i], Math.min(outer.ends[i], ends[i]));
    }
    return inner;
  }

  private static int[] positions(Page page, int shift) {
    int[] positions = page.memory().ints(page.count());
    RowLists.ascending(page.from() + shift, page.count(), positions);
    return positions;
  }

  private static int[] rowsAway(Page page, Cells offsets, int direction, int shift) {
    int[] positions = page.memory().ints(page.count());
    int[] least = page.partitionStarts();
    int[] greatest = page.partitionEnds();
    long first = (long) page.from() + shift;
    for (int i = 0; i < page.count(); i++) {
      long offset = offsets.word(i);
      if (offset < 0 || offsets.isNull(i)) {
        throw badOffset();
      }
      long position = first + i + direction * Math.min(offset, Integer.MAX_VALUE);
      positions[i] = (int) Math.max(least[i], Math.min(greatest[i], position));
    }
    return positions;
  }
}
