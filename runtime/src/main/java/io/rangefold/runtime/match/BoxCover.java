package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.relation.Relation;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Matches the points of a grid with the {@link Boxes} that hold them. */
public final class BoxCover {
  public static final Side POINTS = Side.LEFT;

  private BoxCover() {}

  /** The layers for one point in each column, at the given heights. */
  public static Cover of(Query query, Boxes boxes, int[] heights, Reservation memory) {
    int count = boxes.count();
    Axis across =
        new Axis(
            POINTS,
            words(boxes.width(), column -> column, memory),
            words(count, boxes::start, memory),
            words(count, box -> boxes.end(box) - 1, memory));
    Axis up =
        new Axis(
            POINTS,
            words(boxes.width(), column -> heights[column], memory),
            words(count, boxes::low, memory),
            words(count, box -> boxes.high(box) - 1, memory));
    Sides<Relation> inputs = new Sides<>(new Relation(boxes.width()), new Relation(count));
    Members members = new Members(query, memory, inputs, 1, null, null, null);
    return new Matcher(new Matcher.Region(members, List.of(across, up)))
        .exactCover(POINTS.other(), POINTS);
  }

  static long[] words(int count, IntUnaryOperator values, Reservation memory) {
    long[] words = memory.longs(count);
    for (int i = 0; i < count; i++) {
      words[i] = values.applyAsInt(i);
    }
    return words;
  }
}
