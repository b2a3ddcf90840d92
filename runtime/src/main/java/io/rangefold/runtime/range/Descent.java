package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Selections;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's selections, which go down a {@link WaveletMatrix} a batch at a time. */
final class Descent {
  /** The ranges of each selection in turn, at the current level. */
  final int[] starts;

  final int[] ends;

  /** Where the ranges of each selection end. */
  final int[] limits = new int[Batch.MAX_ROWS];

  /** The wanted index among the codes that are left. */
  final long[] indexes = new long[Batch.MAX_ROWS];

  /** The bits that are known of the wanted code. */
  final int[] codes = new int[Batch.MAX_ROWS];

  int count;
  int ranges;

  private final Query query;
  private final RangeSets sets;
  private final long[] sizes;
  private final List<Selections> wanted;

  /** Where the answer to each selection goes. */
  private final int[] answers = new int[Batch.MAX_ROWS];

  /** How many indexes of the next set have been taken up. */
  private int taken;

  Descent(Query query, RangeSets sets, long[] sizes, List<Selections> wanted, Reservation memory) {
    this.query = query;
    this.sets = sets;
    this.sizes = sizes;
    this.wanted = wanted;
    starts = memory.ints(Batch.MAX_ROWS + sets.shape().mostRanges());
    ends = memory.ints(starts.length);
  }

  /** Answers all that is wanted of the sets {@code listed[from, to)}. */
  void select(RankedSequence ranked, int[] listed, int from, int to) {
    for (int i = 0; i < wanted.size(); i++) {
      for (int next = from; next < to; ) {
        query.checkCancelled();
        next = fill(wanted.get(i), ranked.origin, listed, next, to);
        ranked.matrix.descend(query, this);
        answer(ranked, wanted.get(i), following(i));
      }
    }
  }

  /** The next question, if both ask for one index of each set. */
  private @Nullable Selections following(int i) {
    return i + 1 < wanted.size()
            && wanted.get(i).firsts() == null
            && wanted.get(i + 1).firsts() == null
        ? wanted.get(i + 1)
        : null;
  }

  /** Takes up a batch of the open questions, and returns where it stopped. */
  private int fill(Selections asked, int origin, int[] listed, int from, int to) {
    count = 0;
    ranges = 0;
    int next = from;
    while (next < to && ranges < Batch.MAX_ROWS) {
      int set = listed[next];
      int step = Math.max(taken, asked.countBelow(set, 0));
      int end = asked.countBelow(set, sizes[set]);
      if (step < end && asked.rows()[asked.first(set) + step] < 0) {
        add(set, origin, asked.indexes()[set] + step, asked.first(set) + step);
      }
      taken = step + 1 < end ? step + 1 : 0;
      next += taken == 0 ? 1 : 0;
    }
    return next;
  }

  private void add(int set, int origin, long index, int answer) {
    for (int range = sets.first(set), end = sets.first(set + 1); range < end; range++) {
      starts[ranges] = sets.starts()[range] - origin;
      ends[ranges] = sets.ends()[range] - origin;
      ranges += starts[ranges] == ends[ranges] ? 0 : 1;
    }
    limits[count] = ranges;
    indexes[count] = index;
    codes[count] = 0;
    answers[count++] = answer;
  }

  /** A leaf often holds the next value too, which an interpolation is about to ask for. */
  private void answer(RankedSequence ranked, Selections asked, @Nullable Selections following) {
    long[] leaves = ranked.matrix.leaves();
    if (leaves == null) {
      for (int i = 0; i < count; i++) {
        asked.rows()[answers[i]] = ranked.rowOfCode[codes[i]];
      }
      return;
    }
    for (int i = 0, range = 0; i < count; i++) {
      long members = 0;
      for (; range < limits[i]; range++) {
        members ^= leaves[starts[range]] ^ leaves[ends[range]];
      }
      int set = answers[i];
      int first = codes[i] * Long.SIZE;
      int bit = Masks.select(members, (int) indexes[i]);
      asked.rows()[set] = ranked.rowOfCode[first + bit];
      long later = members & -2L << bit;
      if (following != null && following.indexes()[set] == asked.indexes()[set] + 1 && later != 0) {
        following.rows()[set] = ranked.rowOfCode[first + Long.numberOfTrailingZeros(later)];
      }
    }
  }
}
