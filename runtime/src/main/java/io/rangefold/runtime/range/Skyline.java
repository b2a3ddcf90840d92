package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;

/**
 * The union of each label's {@link Boxes}, by a sweep from left to right. The boxes that stand on
 * the bottom of the grid make one skyline, and those that hang from its top make another. Each step
 * of either becomes a box, so n boxes give O(n).
 */
final class Skyline {
  private final Query query;
  private final Boxes boxes;
  private final Boxes.Sorted order;
  private final Boxes union;
  private final Reservation memory;
  private final Outline standing = new Outline(false);
  private final Outline hanging = new Outline(true);

  /** Takes the boxes in order of their labels and then of their starts. */
  Skyline(Query query, Boxes boxes, Boxes.Sorted order, Boxes union, Reservation memory) {
    this.query = query;
    this.boxes = boxes;
    this.order = order;
    this.union = union;
    this.memory = memory;
  }

  void trace() {
    for (int next = 0; next < boxes.count(); ) {
      next = trace(order.major(next), next);
    }
  }

  /** Traces the boxes of one label, and returns the place of the next label's first. */
  private int trace(int label, int first) {
    int height = boxes.height();
    int next = first;
    for (int x = startAt(label, next); x < Integer.MAX_VALUE; ) {
      for (; startAt(label, next) == x; next++) {
        if (next % Batch.MAX_ROWS == 0) {
          query.checkCancelled();
        }
        int box = order.boxes()[next];
        Outline outline = boxes.low(box) == 0 ? standing : hanging;
        outline.push(boxes.high(box) - boxes.low(box), boxes.end(box));
      }
      int up = standing.tallestAt(x);
      int down = hanging.tallestAt(x);
      boolean meet = up >= height - down;
      standing.step(label, x, meet ? height : up);
      hanging.step(label, x, meet ? 0 : down);
      x = Math.min(startAt(label, next), Math.min(standing.tallestEnd(), hanging.tallestEnd()));
    }
    return next;
  }

  private int startAt(int label, int place) {
    return place < boxes.count() && order.major(place) == label
        ? order.minor(place)
        : Integer.MAX_VALUE;
  }

  /** One skyline: a heap of the boxes that have begun, tallest first, and its current step. */
  private final class Outline {
    private final boolean hangs;

    /** Each entry is a box's height above its end. A box leaves only once it is the tallest. */
    private long[] heap = {};

    private int size;
    private int stepStart;
    private int stepHeight;

    Outline(boolean hangs) {
      this.hangs = hangs;
    }

    void push(int height, int end) {
      long entry = (long) height << Integer.SIZE | end;
      if (size > 0 && entry <= heap[0] && end <= tallestEnd()) {
        return;
      } else if (size == heap.length) {
        long[] larger = memory.longs(2 * size + 1);
        System.arraycopy(heap, 0, larger, 0, size);
        memory.free(heap);
        heap = larger;
      }
      int at = size++;
      for (; at > 0 && heap[(at - 1) / 2] < entry; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
      }
      heap[at] = entry;
    }

    int tallestAt(int x) {
      while (tallestEnd() <= x) {
        pop();
      }
      return size == 0 ? 0 : (int) (heap[0] >>> Integer.SIZE);
    }

    int tallestEnd() {
      return size == 0 ? Integer.MAX_VALUE : (int) heap[0];
    }

    private void pop() {
      long entry = heap[--size];
      int at = 0;
      for (int child = 1; child < size; child = 2 * at + 1) {
        child += child + 1 < size && heap[child + 1] > heap[child] ? 1 : 0;
        if (heap[child] <= entry) {
          break;
        }
        heap[at] = heap[child];
        at = child;
      }
      heap[at] = entry;
    }

    void step(int label, int x, int height) {
      if (height != stepHeight) {
        int low = hangs ? boxes.height() - stepHeight : 0;
        union.add(label, stepStart, x, low, low + stepHeight);
        stepStart = x;
        stepHeight = height;
      }
    }
  }
}
