package io.rangefold.runtime.sort;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finishes a sort that has been done on the first key word, by sorting each run of ties on the next
 * word until none is left. A short run is finished by one thread while it is in cache; a long one
 * is shared by all.
 */
final class TieBreaker {
  private static final int MAX_LOCAL_ROWS = 1 << 15;

  private final Query query;
  private final List<KeyWord> words;
  private final long[] keys;
  private final int[] order;
  private final byte[] breaks;
  private final Reservation memory;
  private final Queue<Run> longRuns = new ConcurrentLinkedQueue<>();

  /** Positions that tie on everything before one depth of one word. */
  private record Run(int from, int to, int word, int depth) {}

  TieBreaker(
      Query query, List<KeyWord> words, RadixSort sorted, byte[] breaks, Reservation memory) {
    this.query = query;
    this.words = words;
    this.keys = sorted.keys();
    this.order = sorted.order();
    this.breaks = breaks;
    this.memory = memory;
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
        run.to - run.from,
        (from, to) -> word.fill(order, run.from + from, run.from + to, run.depth, keys));
    RadixSort.sortRuns(query, keys, order, new int[] {run.from, run.to}, 1, memory);
    divide(run);
  }

  /** Marks the breaks in a run that has been sorted, and deals with the ties between them. */
  private void divide(Run run) {
    KeyWord word = words.get(run.word);
    if (word instanceof PackedWord && run.word == words.size() - 1) {
      query.parallelRanges(
          run.to - run.from - 1, (from, to) -> mark(word, run.from + from, run.from + to + 1));
      return;
    }
    int[] cuts = cutBetweenTies(run);
    for (int i = 1; i < cuts.length - 1; i++) {
      mark(word, cuts[i] - 1, Math.min(run.to, cuts[i] + 1));
    }
    query.parallel(
        cuts.length - 1,
        task -> {
          try (Reservation scratch = memory.child()) {
            new Worker(cuts[task + 1] - cuts[task], scratch)
                .finish(run, cuts[task], cuts[task + 1]);
          }
        });
  }

  /** Cuts a run into tasks so that equal keys stay together. */
  private int[] cutBetweenTies(Run run) {
    int step = 2 * query.morselRows(run.to - run.from);
    int[] cuts = new int[(run.to - run.from) / step + 2];
    int count = 0;
    cuts[0] = run.from;
    while (cuts[count] < run.to) {
      int last = Math.min(run.to, cuts[count] + step) - 1;
      cuts[++count] = endOfTie(last, run.to);
    }
    return Arrays.copyOf(cuts, count + 1);
  }

  private int endOfTie(int from, int limit) {
    int end = from + 1;
    while (end < limit && keys[end] == keys[from]) {
      end++;
    }
    return end;
  }

  /** Marks the breaks after the first of the positions {@code [from, to)}. */
  private void mark(KeyWord word, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long differences = keys[i] ^ keys[i - 1];
      breaks[i] = differences == 0 ? 0 : word.breakAt(differences);
    }
  }

  private final class Worker {
    private final Deque<Run> pending = new ArrayDeque<>();
    private final int capacity;
    private final Reservation scratch;
    private @Nullable RunSorter sorter;

    Worker(int rows, Reservation scratch) {
      this.capacity = Math.min(rows, MAX_LOCAL_ROWS);
      this.scratch = scratch;
    }

    void finish(Run sorted, int from, int to) {
      mark(words.get(sorted.word), from, to);
      for (int start = from, end; start < to; start = end) {
        end = endOfTie(start, to);
        if (end - start > 1) {
          long key = keys[start];
          postpone(sorted, start, end);
          sortPending();
          Arrays.fill(keys, start, end, key);
        }
      }
      query.counters().touch(sorter == null ? 0 : sorter.touched());
    }

    private void sortPending() {
      for (Run run = pending.poll(); run != null; run = pending.poll()) {
        if (sorter == null) {
          sorter = new RunSorter(keys, order, capacity, scratch);
        }
        if (run.depth > 1) {
          query.checkCancelled();
        }
        KeyWord word = words.get(run.word);
        word.fill(order, run.from, run.to, run.depth, keys);
        sorter.sort(run.from, run.to);
        mark(word, run.from, run.to);
        for (int start = run.from, end; start < run.to; start = end) {
          end = endOfTie(start, run.to);
          if (end - start > 1) {
            postpone(run, start, end);
          }
        }
      }
    }

    private void postpone(Run sorted, int from, int to) {
      boolean deeper = words.get(sorted.word).continues(keys[from]);
      if (deeper || sorted.word + 1 < words.size()) {
        Run run =
            deeper
                ? new Run(from, to, sorted.word, sorted.depth + 1)
                : new Run(from, to, sorted.word + 1, 0);
        if (to - from > MAX_LOCAL_ROWS) {
          longRuns.add(run);
        } else {
          pending.push(run);
        }
      }
    }
  }
}
