package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.sort.RadixSort;
import java.util.List;

/**
 * Folds an aggregate over frames that lie anywhere in a partition on disk. Thread-safe.
 *
 * <p>The rows are cut into blocks, whose totals are the leaves of a segment tree in memory. A frame
 * is a head within one block, whole blocks, and a tail. A page's heads are sorted by block, and so
 * are its tails, so that it reads no block more than twice and no frame costs more than two blocks.
 */
final class BlockFold {
  private final AggregateFunction function;
  private final Fetcher arguments;
  private final int blockRows;
  private final int leaves;

  /** Node {@code i} merges nodes {@code 2i} and {@code 2i + 1}. */
  private final Accumulator tree;

  BlockFold(Scope scope, AggregateFunction function, Fetcher arguments) {
    this.function = function;
    this.arguments = arguments;
    Query query = scope.query().serial();
    int rows = scope.rows().rows();
    blockRows = Math.min(query.batchRows(), query.morselRows(rows));
    int blocks = rows / blockRows;
    leaves = 2 * Integer.highestOneBit(blocks | 1);
    tree = function.newAccumulator(scope.memory());
    tree.reserve(2 * leaves);
    for (int block = 0; block < blocks; block++) {
      addLeaf(query, block, scope.memory());
    }
    for (int node = leaves - 1; node > 0; node--) {
      tree.combine(new int[] {node, node}, tree, new int[] {2 * node, 2 * node + 1}, 2);
    }
  }

  /** The states of so many frames, each of which is the union of its parts. */
  Folded fold(Page page, List<Bounds> parts, int count) {
    page.query().counters().note("tree of block totals");
    Accumulator states = function.newAccumulator(page.memory());
    states.reserve(count);
    for (Bounds part : parts) {
      try (Reservation scratch = page.memory().child()) {
        Bounds whole = new Bounds(scratch.ints(count), scratch.ints(count));
        for (int i = 0; i < count; i++) {
          int toNextBlock = Math.floorMod(-part.starts[i], blockRows);
          whole.starts[i] = part.starts[i] + Math.min(toNextBlock, part.ends[i] - part.starts[i]);
          whole.ends[i] = Math.max(whole.starts[i], part.ends[i] - part.ends[i] % blockRows);
        }
        addFringes(page.query(), new Bounds(part.starts, whole.starts), count, states, scratch);
        addBlocks(page.query(), whole, count, states);
        addFringes(page.query(), new Bounds(whole.ends, part.ends), count, states, scratch);
      }
    }
    return Folded.of(function, states, 0);
  }

  private void addLeaf(Query query, int block, Reservation memory) {
    query.checkCancelled();
    try (Reservation scratch = memory.child()) {
      int from = block * blockRows;
      Stretch stretch = arguments.fetch(query, from, from + blockRows, scratch);
      Column[] columns = stretch.relation().columns();
      Batch rows = new BatchBuffer(columns.length).slice(columns, from - stretch.from(), blockRows);
      tree.addAll(leaves + block, rows.columns(), blockRows);
    }
    query.counters().touch(blockRows);
  }

  /** Adds the nodes that make up each range of whole blocks, from left to right. */
  private void addBlocks(Query query, Bounds whole, int count, Accumulator states) {
    int[] slots = new int[2 * Integer.SIZE];
    int[] nodes = new int[slots.length];
    long visited = 0;
    for (int i = 0; i < count; i++) {
      int listed = 0;
      int end = leaves + whole.ends[i] / blockRows;
      for (int leaf = leaves + whole.starts[i] / blockRows, size; leaf < end; leaf += size) {
        size = Math.min(Integer.lowestOneBit(leaf), Integer.highestOneBit(end - leaf));
        slots[listed] = i;
        nodes[listed++] = leaf / size;
      }
      states.combine(slots, tree, nodes, listed);
      visited += listed;
    }
    query.counters().touch(visited);
  }

  /** Adds ranges that each lie within a block. */
  private void addFringes(
      Query query, Bounds fringes, int count, Accumulator states, Reservation memory) {
    long[] blocks = memory.longs(count);
    for (int i = 0; i < count; i++) {
      blocks[i] = fringes.starts[i] < fringes.ends[i] ? fringes.starts[i] / blockRows : leaves;
    }
    RadixSort sorted = RadixSort.sort(query, blocks, count, memory);
    for (int from = 0, to = 0; from < count && sorted.keys()[from] < leaves; from = to) {
      while (to < count && to - from < Batch.MAX_ROWS && sorted.keys()[to] == sorted.keys()[from]) {
        to++;
      }
      int[] frames = new int[to - from];
      System.arraycopy(sorted.order(), from, frames, 0, frames.length);
      try (Reservation scratch = memory.child()) {
        states.merge(frames, foldWithinBlock(query, fringes, frames, scratch), frames.length);
      }
    }
  }

  private Column[] foldWithinBlock(Query query, Bounds fringes, int[] frames, Reservation memory) {
    query.checkCancelled();
    int count = frames.length;
    int[] starts = new int[count];
    int[] ends = new int[count];
    RowLists.gather(fringes.starts, frames, 0, count, starts);
    RowLists.gather(fringes.ends, frames, 0, count, ends);
    Ranges extent = Ranges.of(starts, ends, Integer.MAX_VALUE);
    Stretch stretch = arguments.fetch(query, extent.first(), extent.end(), memory);
    RowLists.shift(-stretch.from(), starts, count, starts, 0);
    RowLists.shift(-stretch.from(), ends, count, ends, 0);
    Ranges ranges = Ranges.of(starts, ends, stretch.relation().rows());
    return RangeFold.forward(query, function, stretch.relation().columns(), ranges, memory)
        .newReader()
        .states(0, count);
  }
}
