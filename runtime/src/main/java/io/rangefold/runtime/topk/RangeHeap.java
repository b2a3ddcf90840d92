package io.rangefold.runtime.topk;

import java.util.Arrays;

/**
 * Gives the ordinals of some ranges in the order of a {@link Ranking}. The ranges wait in a heap by
 * their first ordinals, and taking one splits its range in two. The k-th costs O(log k).
 */
final class RangeHeap {
  private final Ranking ranking;
  private int[] firsts = new int[8];

  /** Their prefixes, which decide most comparisons without a cache miss. */
  private long[] prefixes = new long[8];

  /** Each range's start in the high half, and its end in the low. */
  private long[] ranges = new long[8];

  private int size;

  /** The range of the ordinal that was taken last. It is split only if another is asked for. */
  private int from;

  private int taken;
  private int to;

  RangeHeap(Ranking ranking) {
    this.ranking = ranking;
  }

  void clear() {
    size = 0;
    from = 0;
    taken = 0;
    to = 0;
  }

  boolean isEmpty() {
    return size == 0 && to - from <= 1;
  }

  void add(int start, int end) {
    if (start >= end) {
      return;
    } else if (size == firsts.length) {
      firsts = Arrays.copyOf(firsts, 2 * size);
      prefixes = Arrays.copyOf(prefixes, 2 * size);
      ranges = Arrays.copyOf(ranges, 2 * size);
    }
    int first = ranking.first(start, end);
    long prefix = ranking.prefix(first);
    int place = size++;
    while (place > 0 && precedes(first, prefix, (place - 1) / 2)) {
      move((place - 1) / 2, place);
      place = (place - 1) / 2;
    }
    firsts[place] = first;
    prefixes[place] = prefix;
    ranges[place] = (long) start << Integer.SIZE | end;
  }

  /** The next ordinal of a heap that is not empty. */
  int take() {
    add(from, taken);
    add(taken + 1, to);
    taken = firsts[0];
    from = (int) (ranges[0] >>> Integer.SIZE);
    to = (int) ranges[0];
    if (--size > 0) {
      sinkLast();
    }
    return taken;
  }

  private void sinkLast() {
    int place = 0;
    for (int child = 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && precedes(firsts[child + 1], prefixes[child + 1], child)) {
        child++;
      }
      if (!precedes(firsts[child], prefixes[child], size)) {
        break;
      }
      move(child, place);
      place = child;
    }
    move(size, place);
  }

  private boolean precedes(int ordinal, long prefix, int place) {
    return prefix == prefixes[place]
        ? ranking.precedes(ordinal, firsts[place])
        : prefix < prefixes[place];
  }

  private void move(int source, int target) {
    prefixes[target] = prefixes[source];
    firsts[target] = firsts[source];
    ranges[target] = ranges[source];
  }
}
