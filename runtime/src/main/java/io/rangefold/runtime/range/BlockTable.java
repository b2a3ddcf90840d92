package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/**
 * Folds any aggregate over ranges by merging alone: no subtraction, and no element twice.
 *
 * <p>Ordinals are cut into blocks of 32. Each has a leaf, a prefix node (its block up to it) and a
 * suffix node (its block from it on). Over whole blocks lies a disjoint sparse table. A range is
 * then a suffix, at most two table nodes and a prefix; one within a block is its leaves. That is
 * about 3.5 n nodes, and O(1) merges for a range.
 *
 * <p>Forward, values flow from the leaves to the nodes, and from there to the ranges. The reverse
 * fold is the same graph with every edge turned round.
 */
final class BlockTable {
  private static final int BLOCK_BITS = 5;
  private static final int BLOCK = 1 << BLOCK_BITS;

  private final RangeFoldInput fold;
  private final Query query;
  private final int size;
  private final int blocks;
  private final int levels;
  private final Accumulator nodes;

  /** The kinds of node in a range. No two share a slot, so threads can write to one each. */
  private enum Part {
    LEAVES,
    PREFIX,
    SUFFIX,
    TABLE
  }

  /** Receives a node of range number {@code range}. */
  private interface Edges {
    void accept(int[] ranges, int[] nodes, int count);
  }

  BlockTable(RangeFoldInput fold) {
    this.fold = fold;
    query = fold.query();
    size = fold.ranges().span();
    blocks = (size + BLOCK - 1) >>> BLOCK_BITS;
    levels = MinMax.bitsOf(blocks - 1) + 1;
    nodes = fold.newSlots(Math.toIntExact(3L * size + (long) levels * blocks));
  }

  RangeStructure forward() {
    forBlocks(
        (from, to) -> {
          addLeaves(from, to);
          linkBlocks(from, to, new Chains(nodes, true));
        });
    linkTable(new Chains(nodes, true));
    return asked ->
        () -> {
          Accumulator results = fold.newSlots(Batch.MAX_ROWS);
          BatchBuffer buffer = new BatchBuffer(fold.function().stateTypes().size());
          Decomposer decomposer =
              new Decomposer(
                  asked,
                  EnumSet.allOf(Part.class),
                  (ranges, parts, n) -> results.combine(ranges, nodes, parts, n));
          return (from, count) -> {
            results.clear(0, count);
            decomposer.decompose(from, count);
            return results.states(0, count, buffer);
          };
        };
  }

  Folded reverse() {
    query.parallel(Part.values().length, part -> addRows(Part.values()[part]));
    linkTable(new Chains(nodes, false));
    forBlocks((from, to) -> linkBlocks(from, to, new Chains(nodes, false)));
    return Folded.of(fold.function(), nodes, fold.ranges().first());
  }

  private int prefix(int position) {
    return size + position;
  }

  private int suffix(int position) {
    return 2 * size + position;
  }

  /** The blocks from this one to the middle of its aligned group of {@code 2^level}. */
  private int table(int level, int block) {
    return 3 * size + level * blocks + block;
  }

  /** Runs a task on stretches of positions that hold whole blocks. */
  private void forBlocks(Query.RangeTask task) {
    int step = (2 * query.threshold(Threshold.TASK_ROWS) + BLOCK - 1) & -BLOCK;
    query.parallel(
        (size + step - 1) / step, i -> task.run(i * step, Math.min(size, (i + 1) * step)));
    query.counters().touch(4L * size);
  }

  private void addLeaves(int from, int to) {
    BatchBuffer buffer = new BatchBuffer(fold.arguments().length);
    int[] slots = new int[Batch.MAX_ROWS];
    for (int start = from; start < to; start += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, to - start);
      RowLists.ascending(start, count, slots);
      nodes.add(
          slots,
          buffer.slice(fold.arguments(), fold.ranges().first() + start, count).columns(),
          count);
    }
  }

  private void addRows(Part part) {
    BatchBuffer rows = new BatchBuffer(fold.arguments().length);
    BatchBuffer values = new BatchBuffer(fold.arguments().length);
    Column[] batch = new Column[fold.arguments().length];
    Decomposer decomposer =
        new Decomposer(
            fold.ranges(),
            EnumSet.of(part),
            (ranges, parts, n) -> nodes.add(parts, values.gather(batch, ranges, n).columns(), n));
    for (int from = 0; from < fold.ranges().count(); from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, fold.ranges().count() - from);
      Column[] slice = rows.slice(fold.arguments(), from, count).columns();
      Arrays.setAll(batch, i -> slice[i]);
      decomposer.decompose(from, count);
    }
  }

  private void linkBlocks(int from, int to, Chains chains) {
    for (int start = from; start < to; ) {
      int length = Math.min(BLOCK, to - start);
      int count = Math.min(BLOCK, (to - start) / length);
      int last = start + length * count - 1;
      chains.linkAbreast(prefix(start), start, 1, length, count);
      chains.linkAbreast(suffix(last), last, -1, length, count);
      start = last + 1;
    }
    chains.flush();
  }

  /** The total of a block is the suffix of its first position. */
  private void linkTable(Chains chains) {
    for (int level = 0; level < levels; level++) {
      query.checkCancelled();
      int half = Math.max(1, 1 << level >>> 1);
      for (int start = 0; start < blocks; start += half) {
        int length = Math.min(half, blocks - start);
        boolean upper = (start & half) != 0;
        int middle = upper ? start : start + length - 1;
        int step = upper ? 1 : -1;
        chains.link(table(level, middle), suffix(middle << BLOCK_BITS), step, step * BLOCK, length);
      }
    }
    chains.flush();
    query.counters().touch((long) levels * blocks);
  }

  /** Names the nodes that make up each range. */
  private final class Decomposer {
    private final Ranges asked;
    private final Set<Part> parts;
    private final Edges edges;
    private final int[] ranges = new int[Batch.MAX_ROWS];
    private final int[] slots = new int[Batch.MAX_ROWS];
    private int pending;

    Decomposer(Ranges asked, Set<Part> parts, Edges edges) {
      this.asked = asked;
      this.parts = parts;
      this.edges = edges;
    }

    void decompose(int from, int count) {
      query.checkCancelled();
      for (int done = 0; done < count; ) {
        done = collect(from, done, count);
        edges.accept(ranges, slots, pending);
        query.counters().touch(pending);
        pending = 0;
      }
    }

    /**
     * Names nodes from range {@code begin} of the batch on, and returns the range that did not fit.
     */
    private int collect(int from, int begin, int count) {
      int[] starts = asked.starts();
      int[] ends = asked.ends();
      int first = fold.ranges().first();
      boolean leaves = parts.contains(Part.LEAVES);
      boolean prefixes = parts.contains(Part.PREFIX);
      boolean suffixes = parts.contains(Part.SUFFIX);
      boolean table = parts.contains(Part.TABLE);
      int range = begin;
      for (; range < count && pending <= Batch.MAX_ROWS - BLOCK; range++) {
        int start = starts[from + range] - first;
        int last = ends[from + range] - first - 1;

        if (start > last || start >>> BLOCK_BITS == last >>> BLOCK_BITS) {
          for (int leaf = start; leaves && leaf <= last; leaf++) {
            emit(range, leaf);
          }
          continue;
        }
        if (suffixes) {
          emit(range, suffix(start));
        }
        if (table) {
          emitBlocks(range, (start >>> BLOCK_BITS) + 1, (last >>> BLOCK_BITS) - 1);
        }
        if (prefixes) {
          emit(range, prefix(last));
        }
      }
      return range;
    }

    private void emitBlocks(int range, int first, int last) {
      int level = MinMax.bitsOf(first ^ last);
      if (first <= last) {
        emit(range, table(level, first));
      }
      if (first < last) {
        emit(range, table(level, last));
      }
    }

    private void emit(int range, int slot) {
      ranges[pending] = range;
      slots[pending++] = slot;
    }
  }
}
