package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.RankedRun;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;

/** One thread's selections from {@link RangeSets} that only add, in O(size) for each set. */
final class RangeVisitor {
  private final Query query;
  private final RankedRun run;
  private final int[] sequence;
  private final RangeSets sets;
  private final long[] sizes;
  private final Selections[] wanted;
  private final Reservation memory;
  private int[] listed = {};

  RangeVisitor(
      Query query,
      RankedRun run,
      int[] sequence,
      RangeSets sets,
      long[] sizes,
      List<Selections> wanted,
      Reservation memory) {
    this.query = query;
    this.run = run;
    this.sequence = sequence;
    this.sets = sets;
    this.sizes = sizes;
    this.wanted = wanted.toArray(Selections[]::new);
    this.memory = memory;
  }

  void visit(int from, int to) {
    long touched = 0;
    for (int set = from; set < to; set++) {
      int first = sets.first(set);
      if (sets.first(set + 1) == first + 1) {
        select(set, sequence, sets.starts()[first], sets.ends()[first]);
      } else {
        int size = list(set);
        select(set, listed, 0, size);
      }
      touched += sizes[set];
    }
    query.counters().touch(touched);
  }

  private int list(int set) {
    int size = Math.toIntExact(sizes[set]);
    if (listed.length < size) {
      memory.free(listed);
      listed = memory.ints(Math.max(size, listed.length + listed.length / 2));
    }
    for (int range = sets.first(set), next = 0; range < sets.first(set + 1); range++) {
      int width = sets.ends()[range] - sets.starts()[range];
      System.arraycopy(sequence, sets.starts()[range], listed, next, width);
      next += width;
    }
    return size;
  }

  private void select(int set, int[] rows, int from, int to) {
    run.load(rows, from, to);
    int selected = -2;
    for (Selections each : wanted) {
      if (each.indexes()[set] >= 0 && each.indexes()[set] < sizes[set]) {
        int index = (int) each.indexes()[set];
        boolean follows = index == selected + 1;
        each.rows()[set] = run.rowOf(follows ? run.next(selected) : run.select(index), rows, from);
        selected = follows ? selected : index;
      }
    }
  }
}
