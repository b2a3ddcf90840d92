package io.rangefold.runtime.match;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Ranks.Limit;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;
import java.util.function.Supplier;

/**
 * Applies one more condition to a layer, with O(log n) layers of O(n + m) each: a range tree, laid
 * out as a wavelet matrix and made one level at a time.
 *
 * <p>Points start in the layer's order, where each probe row has a range. Each level splits the
 * points, keeping their order, by the next bit of their {@link Ranks}, and so splits each range in
 * two. One half agrees with the row's limit so far, and goes on to the next level. The other lies
 * wholly on one side of the limit: if that is the inside, it is part of this level's layer.
 *
 * <p>Because a level is again a layer, every kernel serves it as it is, and so does another tree.
 */
final class RangeTree {

  private static final int WORD_BITS = 5;

  private final Query query;
  private final Side side;
  private final Ranks limits;
  private final int size;

  private final List<Walk> walks;

  /**
   * The bits of 32 points in each low half, and the ones before them in the high: it fits a cache.
   */
  private final long[] bits;

  /** The bit on which the points were last split. */
  private int bit;

  private int zeros;

  private int[] ranks;
  private int[] order;
  private int[] spareRanks;
  private int[] spareOrder;

  RangeTree(Query query, Layer layer, Ranks limits, Reservation memory) {
    this.query = query;
    this.limits = limits;
    query.counters().note("ranges: range tree");
    side = layer.ordered();
    size = layer.ranges().span();
    bit = limits.bits();
    order = memory.ints(size);
    ranks = memory.ints(size);
    spareOrder = memory.ints(size);
    spareRanks = memory.ints(size);
    bits = memory.longs((size >>> WORD_BITS) + 1);
    int first = layer.ranges().first();
    layer.order().list(first, size, order);
    query.parallelRanges(
        size, (from, to) -> RowLists.gather(limits.ofRow(), order, from, to, ranks));
    walks =
        limits.limits().stream()
            .map(limit -> new Walk(ActiveRanges.of(query, layer, first, memory), limit))
            .toList();
  }

  /** The pairs that no level has decided yet. After the last level they all fail. */
  long undecidedPairs() {
    return bit == 0 ? 0 : walks.stream().mapToLong(walk -> walk.active.width()).sum();
  }

  /** The points and ranges that the next level would move. */
  long rows() {
    return size + walks.stream().mapToLong(walk -> walk.active.count()).sum();
  }

  /** The layers of the next level, which must all be taken before anything else is asked. */
  List<Supplier<Layer>> nextLevel() {
    return walks.stream().<Supplier<Layer>>map(walk -> () -> descend(walk)).toList();
  }

  private Layer descend(Walk walk) {
    if (walk.equals(walks.get(0))) {
      bit--;
      split();
    }
    return walk.peel(walk::descend);
  }

  /** The undecided pairs, after which the tree is of no more use. */
  List<Supplier<Layer>> undecided() {
    return walks.stream().<Supplier<Layer>>map(walk -> () -> walk.peel(walk::stop)).toList();
  }

  /** Moves the points whose rank lacks the bit before those that have it. */
  private void split() {
    int words = (size >>> WORD_BITS) + 1;
    int step = 2 * query.morselRows(size) / Integer.SIZE + 1;
    int tasks = (words + step - 1) / step;
    query.parallel(tasks, task -> readBits(task * step, Math.min(words, (task + 1) * step)));
    long ones = 0;
    for (int word = 0; word < words; word++) {
      int own = Long.bitCount(bits[word]);
      bits[word] |= ones << Integer.SIZE;
      ones += own;
    }
    zeros = size - (int) ones;
    query.parallelRanges(size, this::move);
    int[] oldRanks = ranks;
    int[] oldOrder = order;
    ranks = spareRanks;
    order = spareOrder;
    spareRanks = oldRanks;
    spareOrder = oldOrder;
    query.counters().touch(size);
  }

  private void readBits(int firstWord, int endWord) {
    for (int word = firstWord; word < endWord; word++) {
      long own = 0;
      for (int first = word << WORD_BITS, i = Math.min(size, first + Integer.SIZE) - 1;
          i >= first;
          i--) {
        own = own << 1 | (ranks[i] >>> bit & 1);
      }
      bits[word] = own;
    }
  }

  private void move(int from, int to) {
    int ones = onesBefore(from);
    for (int i = from; i < to; i++) {
      int one = ranks[i] >>> bit & 1;
      int place = half(i, ones, one);
      spareRanks[place] = ranks[i];
      spareOrder[place] = order[i];
      ones += one;
    }
  }

  private int onesBefore(int position) {
    long word = bits[position >>> WORD_BITS];
    return (int) (word >>> Integer.SIZE) + Integer.bitCount((int) word & ~(-1 << position));
  }

  /** Where a position lands among the ones if {@code one} is 1, and else among the zeros. */
  private int half(int position, int onesBefore, int one) {
    return ((zeros + onesBefore) & -one) | ((position - onesBefore) & (one - 1));
  }

  /** The probe rows that are still following one of their limits down the tree. */
  private final class Walk {
    private final ActiveRanges active;
    private final Limit limit;
    private final boolean hasTwin = limits.limits().size() > 1;
    private final int[] below = limits.below();
    private final int[] above = limits.above();

    Walk(ActiveRanges active, Limit limit) {
      this.active = active;
      this.limit = limit;
      if (limit != Limit.UNEQUAL) {
        for (int i = 0; i < active.count(); i++) {
          active.ends[i] &= -above[active.rows[i]] >> 31;
        }
        active.dropEmpty();
      }
    }

    Layer peel(ActiveRanges.Peeler peeler) {
      return active.peel(side, Arrangement.of(order), size, peeler);
    }

    void descend(int from, int to, int[] insideStarts, int[] insideEnds) {
      int[] bounds = limit == Limit.UPPER ? above : below;
      int[] starts = active.starts;
      int[] ends = active.ends;
      int zeroIsInside = limit == Limit.LOWER ? 0 : 1;
      int oneIsInside = limit == Limit.UPPER ? 0 : 1;

      for (int i = from; i < to; i++) {
        int probe = active.rows[i];
        int start = starts[i];
        int end = ends[i];
        int one = bounds[probe] >>> bit & 1;
        // Until two bounds part ways, the half that one passes by is outside the other.
        int parted = hasTwin ? -((below[probe] ^ above[probe]) >>> bit >>> 1) >>> 31 : 1;
        int inside = ((one & zeroIsInside) | (~one & oneIsInside)) & parted;
        int beforeStart = onesBefore(start);
        int beforeEnd = onesBefore(end);
        insideStarts[i] = half(start, beforeStart, one ^ 1);
        insideEnds[i] = half(end, beforeEnd, one ^ 1) & -inside;
        starts[i] = half(start, beforeStart, one);
        ends[i] = half(end, beforeEnd, one);
      }
    }

    /** Two bounds that have not parted ways have the same range, which the lower one gives. */
    void stop(int from, int to, int[] starts, int[] ends) {
      for (int i = from; i < to; i++) {
        int probe = active.rows[i];
        boolean twice =
            hasTwin && limit == Limit.UPPER && (below[probe] ^ above[probe]) >>> bit == 0;
        starts[i] = active.starts[i];
        ends[i] = twice ? 0 : active.ends[i];
      }
    }
  }
}
