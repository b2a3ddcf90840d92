package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.BitSet;

/**
 * Folds an aggregate over one range of any width. The total of each page is kept once it has been
 * needed, so only the two pages at the range's ends are read. Thread-safe.
 */
final class Totals {
  private final Query query;
  private final Reservation memory;
  private final AggregateFunction function;
  private final Fetcher arguments;
  private final int pageRows;
  private final Accumulator pages;
  private final BitSet known = new BitSet();

  Totals(Scope scope, AggregateFunction function, Fetcher arguments) {
    this.query = scope.query().serial();
    this.memory = scope.memory();
    this.function = function;
    this.arguments = arguments;
    int rows = scope.rows().rows();
    // With at most sqrt(n) pages, merging their totals anew for each page is linear.
    pageRows = Math.max(scope.query().morselRows(rows), (int) Math.sqrt(rows));
    pages = function.newBorrowingAccumulator(memory);
    pages.reserve(rows / pageRows + 1);
  }

  AggregateFunction function() {
    return function;
  }

  Fetcher arguments() {
    return arguments;
  }

  /** Adds the rows {@code [from, to)} to a slot. */
  void add(int from, int to, Accumulator target, int slot) {
    int firstPage = -Math.floorDiv(-from, pageRows);
    int endPage = to / pageRows;
    if (firstPage >= endPage) {
      addRows(from, to, target, slot);
      return;
    }
    addRows(from, firstPage * pageRows, target, slot);
    addPages(firstPage, endPage, target, slot);
    addRows(endPage * pageRows, to, target, slot);
  }

  private synchronized void addPages(int firstPage, int endPage, Accumulator target, int slot) {
    for (int page = known.nextClearBit(firstPage);
        page < endPage;
        page = known.nextClearBit(page)) {
      addRows(page * pageRows, (page + 1) * pageRows, pages, page);
      pages.ownText();
      known.set(page);
    }
    int count = endPage - firstPage;
    int[] sources = new int[count];
    RowLists.ascending(firstPage, count, sources);
    target.combine(RowLists.repeated(slot, count), pages, sources, count);
  }

  private void addRows(int from, int to, Accumulator target, int slot) {
    int step = query.morselRows(Integer.MAX_VALUE);
    for (int start = from, end; start < to; start = end) {
      end = start + Math.min(step, to - start);
      addFetched(start, end, target, slot);
    }
  }

  private void addFetched(int from, int to, Accumulator target, int slot) {
    query.checkCancelled();
    try (Reservation scratch = memory.child()) {
      Stretch stretch = arguments.fetch(query, from, to, scratch);
      Column[] columns = stretch.relation().columns();
      BatchBuffer buffer = new BatchBuffer(columns.length);
      for (int start = from, count; start < to; start += count) {
        count = Math.min(Batch.MAX_ROWS, to - start);
        target.addAll(slot, buffer.slice(columns, start - stretch.from(), count).columns(), count);
      }
    }
    query.counters().touch(to - from);
  }
}
