package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.RangeFold;
import java.util.List;
import java.util.function.BiFunction;

/** An aggregate whose states merge, over a frame. A wide frame costs no more than a narrow one. */
public final class FrameAggregate extends WindowFunction {
  private final AggregateFunction function;
  private final List<Integer> arguments;
  private final Frame frame;

  public FrameAggregate(AggregateFunction function, List<Integer> arguments, Frame frame) {
    super(function.resultType());
    this.function = function;
    this.arguments = arguments;
    this.frame = frame;
  }

  @Override
  long workBytesPerRow() {
    return 2L * Long.BYTES * arguments.size()
        + (frame.varies() ? new VaryingFrames(function, arguments, frame).workBytesPerRow() : 0);
  }

  @Override
  long pageBytesPerRow() {
    return super.pageBytesPerRow()
        + function.slotBytes()
        + Page.PAGES_IN_REACH * RangeFold.bytesPerOrdinal(function, true);
  }

  @Override
  Evaluator bind(Scope scope) {
    if (frame.varies() && !scope.rows().areOnDisk()) {
      return new VaryingFrames(function, arguments, frame).bind(scope);
    }
    FrameFinder finder = new FrameFinder(frame, scope);
    BiFunction<Page, DistinctFrames, Folded> fold = folder(scope);
    return page -> {
      DistinctFrames frames =
          new DistinctFrames(page, finder.find(page), page.memory().ints(page.count()));
      Folded.Reader states = fold.apply(page, frames).newReader();
      return frames.spread(
          (from, count, buffer) -> function.finish(states.states(from, count), count, buffer));
    };
  }

  private BiFunction<Page, DistinctFrames, Folded> folder(Scope scope) {
    Fetcher fetcher = scope.rows().fetcher(arguments);
    if (frame.varies()) {
      BlockFold blocks = new BlockFold(scope, function, fetcher);
      return (page, frames) -> blocks.fold(page, frames.parts(), frames.count());
    }
    Totals totals = new Totals(scope, function, fetcher);
    return (page, frames) -> new PageFold(page, totals, frames.count()).fold(frames.parts());
  }
}
