package io.rangefold.runtime.sort;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Finishes a sort that has been done on the first key word, by sorting each run of ties on the next
 * word until none is left. A short run is finished by one thread while it is in cache; a long one
 * is shared by all.
 */
final class TieBreaker {

  private final Query query;
  private final List<KeyWord> words;
  private final long[] keys;
  private final int[] order;
  private final byte[] breaks;
  private final int maxLocalRows;
  private final int maxGroupRows;
  private final Reservation memory;
  private final Queue<Run> longRuns = new ConcurrentLinkedQueue<>();

  /** Positions that tie on everything before one depth of one word. */
  private record Run(int from, int to, int word, int depth) {
    int size() {
      return to - from;
    }

    boolean isLevelWith(Run other) {
      return word == other.word && depth == other.depth;
    }
  }

  TieBreaker(
      Query query, List<KeyWord> words, RadixSort sorted, byte[] breaks, Reservation memory) {
    this.query = query;
    this.words = words;
    this.keys = sorted.keys();
    this.order = sorted.order();
    this.breaks = breaks;
    this.memory = memory;
    maxLocalRows = query.threshold(Threshold.LOCAL_TIE_ROWS);
    maxGroupRows = query.threshold(Threshold.TIE_GROUP_ROWS);
  }

  /** Completes the order and the breaks, and leaves the keys as they were. */
  void finish(int rows) {
    divide(new Run(0, rows, 0, 0));
    for (Run outer : List.copyOf(longRuns)) {
      long key = keys[outer.from];
      longRuns.clear();
      for (Run run = outer; run != null; run = longRuns.poll()) {
        sortLong(run);
      }
      Arrays.fill(keys, outer.from, outer.to, key);
    }
  }

  private void sortLong(Run run) {
    KeyWord word = words.get(run.word);
    query.parallelRanges(
        run.size(),
        (from, to) -> word.fill(order, run.from + from, run.from + to, run.depth, keys));
    RadixSort.sortRuns(query, keys, order, new int[] {run.from, run.to}, 1, memory);
    divide(run);
  }

  /** Marks the breaks in a run that has been sorted, and deals with the ties between them. */
  private void divide(Run run) {
    KeyWord word = words.get(run.word);
    if (word instanceof PackedWord && run.word == words.size() - 1) {
      query.parallelRanges(
          run.size() - 1, (from, to) -> mark(word, keys, run.from + from, run.from + to + 1, 0));
      return;
    }
    int[] cuts = cutBetweenTies(run);
    for (int i = 1; i < cuts.length - 1; i++) {
      mark(word, keys, cuts[i] - 1, cuts[i] + 1, 0);
    }
    query.parallel(cuts.length - 1, task -> new Worker().finish(run, cuts[task], cuts[task + 1]));
  }

  /** Cuts a run into tasks so that equal keys stay together. */
  private int[] cutBetweenTies(Run run) {
    int step = 2 * query.morselRows(run.size());
    int[] cuts = new int[run.size() / step + 2];
    int count = 0;
    cuts[0] = run.from;
    while (cuts[count] < run.to) {
      int last = Math.min(run.to, cuts[count] + step) - 1;
      cuts[++count] = endOfTie(keys, last, run.to);
    }
    return Arrays.copyOf(cuts, count + 1);
  }

  private static int endOfTie(long[] keys, int from, int limit) {
    int end = from + 1;
    while (end < limit && keys[end] == keys[from]) {
      end++;
    }
    return end;
  }

  /** Marks the breaks between {@code sorted[from, to)}, whose positions are shifted so far. */
  private void mark(KeyWord word, long[] sorted, int from, int to, int shift) {
    long leading = word.leadingMask();
    for (int i = from + 1; i < to; i++) {
      long any = sorted[i] ^ sorted[i - 1];
      long major = any & leading;
      breaks[shift + i] =
          (byte)
              ((any | -any) >>> 63 << SortOrder.ANY_KEY_BIT
                  | (major | -major) >>> 63 << SortOrder.LEADING_KEY_BIT);
    }
  }

  /** Reads the next word for many short runs at once, so that their cache misses overlap. */
  private final class Worker {
    private final Deque<Run> pending = new ArrayDeque<>();
    private final List<Run> group = new ArrayList<>();

    void finish(Run sorted, int from, int to) {
      settle(sorted, keys, from, to, 0);
      if (pending.isEmpty()) {
        return;
      }
      try (Reservation scratch = memory.child()) {
        int capacity = Math.min(to - from, maxLocalRows);
        long[] groupKeys = scratch.longs(capacity);
        int[] groupRows = scratch.ints(capacity);
        RunSorter sorter = new RunSorter(groupKeys, groupRows, capacity, scratch);
        while (!pending.isEmpty()) {
          query.checkCancelled();
          int count = takeGroup(groupRows, capacity);
          words.get(group.get(0).word).fill(groupRows, 0, count, group.get(0).depth, groupKeys);
          sortGroup(sorter, groupKeys, groupRows);
        }
        query.counters().touch(sorter.touched());
      }
    }

    /** Takes runs that are at the same word and depth, and lists their rows. */
    private int takeGroup(int[] rows, int capacity) {
      Run first = pending.getFirst();
      int count = 0;
      group.clear();
      for (Run run = first;
          run != null
              && run.isLevelWith(first)
              && count + run.size() <= capacity
              && count < maxGroupRows;
          run = pending.peek()) {
        System.arraycopy(order, run.from, rows, count, run.size());
        count += run.size();
        group.add(pending.remove());
      }
      return count;
    }

    private void sortGroup(RunSorter sorter, long[] groupKeys, int[] groupRows) {
      int start = 0;
      for (Run run : group) {
        sorter.sort(start, start + run.size());
        System.arraycopy(groupRows, start, order, run.from, run.size());
        settle(run, groupKeys, start, start + run.size(), run.from - start);
        start += run.size();
      }
    }

    /** Marks the breaks between sorted keys of a run, and queues the ties. */
    private void settle(Run run, long[] sorted, int from, int to, int shift) {
      KeyWord word = words.get(run.word);
      mark(word, sorted, from, to, shift);
      for (int start = from, end; start < to; start = end) {
        end = endOfTie(sorted, start, to);
        if (end - start > 1 && word.continues(sorted[start])) {
          postpone(new Run(shift + start, shift + end, run.word, run.depth + 1));
        } else if (end - start > 1 && run.word + 1 < words.size()) {
          postpone(new Run(shift + start, shift + end, run.word + 1, 0));
        }
      }
    }

    private void postpone(Run run) {
      if (run.size() > maxLocalRows) {
        longRuns.add(run);
      } else {
        // The newest runs go first, while their strings are still in the cache.
        pending.push(run);
      }
    }
  }
}
