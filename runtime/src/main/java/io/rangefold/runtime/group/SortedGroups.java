package io.rangefold.runtime.group;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.ChosenRow;
import io.rangefold.runtime.aggregate.Filtered;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.group.GroupLayout.SharedState;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The groups of rows in memory, which are sorted by the group keys and then by the first key of one
 * {@link Choice}. A choice by that key, in either direction, finds its row among the peers at one
 * end of the group. The rows stay where they are, and states are made as the groups are read.
 */
final class SortedGroups {
  private final Query query;
  private final GroupLayout layout;
  private final Relation rows;
  private final Relation keys;
  private final Reservation memory;
  private final SortKey sortKey;
  private final int[] order;
  private final byte[] breaks;
  private final int[] starts;
  private final int groups;

  /** Sorts some input rows, which are in the given memory. */
  SortedGroups(
      Query query, GroupLayout layout, GroupInput input, Relation rows, Reservation memory) {
    this.query = query;
    this.layout = layout;
    this.rows = rows;
    this.memory = memory;
    keys = rows.select(input.keys());
    sortKey =
        firstKey(
            layout.sharedStates().stream().filter(SortedGroups::gains).findFirst().orElseThrow());
    List<SortKey> sortKeys = new ArrayList<>(input.sortKeys());
    sortKeys.add(sortKey);
    SortOrder sorted = SortOrder.withBreaks(query, rows, sortKeys, layout.keyCount(), memory);
    order = sorted.order();
    breaks = sorted.breaks();
    starts = memory.ints(rows.rows() + 1);
    groups = GroupedRows.listStarts(breaks, starts);
    starts[groups] = rows.rows();
    memory.settle();
  }

  /** Whether a state is a row with several keys, as that of FIRST with ORDER BY is. */
  static boolean gains(SharedState shared) {
    Choice choice = choiceOf(shared);
    return choice != null && choice.keys().size() > 1;
  }

  /** The output rows. Closing them closes the memory. */
  Source scan() {
    return new NumberedSource(query, groups) {
      @Override
      protected Reader newReader() {
        return SortedGroups.this.newReader();
      }

      @Override
      public void close() {
        memory.close();
      }
    };
  }

  private static @Nullable Choice choiceOf(SharedState shared) {
    AggregateFunction function =
        shared.function() instanceof Filtered filtered ? filtered.function() : shared.function();
    return function instanceof Choice choice && !shared.readsStates() && !choice.keys().isEmpty()
        ? choice
        : null;
  }

  /** The key of the input in which the row that a choice prefers is the least. */
  private SortKey firstKey(SharedState shared) {
    SortKey key = requireNonNull(choiceOf(shared)).preference().get(0);
    return key.withColumn(layout.inputColumns(shared).get(key.column()));
  }

  private NumberedSource.Reader newReader() {
    List<NumberedSource.Reader> states =
        layout.sharedStates().stream().map(this::newReader).toList();
    BatchBuffer groupKeys = new BatchBuffer(layout.keyCount());
    BatchBuffer output = layout.newOutputBuffer();
    int[] firsts = new int[Batch.MAX_ROWS];
    return (from, count) -> {
      query.checkCancelled();
      System.arraycopy(starts, from, firsts, 0, count);
      RowLists.gather(order, firsts, 0, count, firsts);
      return layout.output(
          layout.partial(
              groupKeys.gather(keys.columns(), firsts, count).columns(),
              i -> NoInline.get(() -> states.get(i).read(from, count)).columns(),
              count),
          output);
    };
  }

  private NumberedSource.Reader newReader(SharedState shared) {
    Column[] arguments = rows.select(layout.inputColumns(shared)).columns();
    Choice choice = choiceOf(shared);
    return choice != null ? choosing(shared, choice, arguments) : accumulating(shared, arguments);
  }

  private NumberedSource.Reader choosing(SharedState shared, Choice choice, Column[] arguments) {
    int width = choice.stateTypes().size();
    ChosenRow.Finder finder =
        new ChosenRow.Finder(choice, arguments, arguments.length > width ? arguments[width] : null);
    boolean atStart = firstKey(shared).equals(sortKey);
    boolean atEnd = firstKey(shared).equals(sortKey.reversed());
    BatchBuffer buffer = new BatchBuffer(width);
    int[] chosen = new int[Batch.MAX_ROWS];
    return (from, count) -> {
      for (int i = 0; i < count; i++) {
        int start = starts[from + i];
        int end = starts[from + i + 1];
        chosen[i] =
            atStart
                ? findFromStart(finder, start, end)
                : atEnd ? findFromEnd(finder, start, end) : finder.find(order, start, end);
      }
      Column[] states = new Column[width];
      // Finishing a choice reads only its result.
      Arrays.fill(
          states,
          buffer.column(choice.result()).gatherOrNull(arguments[choice.result()], chosen, count));
      for (int i = 0; i < width && layout.writesStates(); i++) {
        states[i] = buffer.column(i).gatherOrNull(arguments[i], chosen, count);
      }
      return new Batch(count, states);
    };
  }

  private int findFromStart(ChosenRow.Finder finder, int start, int end) {
    int row = -1;
    for (int from = start, to = start + 1; row < 0 && from < end; from = to++) {
      while (to < end && breaks[to] == 0) {
        to++;
      }
      row = finder.find(order, from, to);
    }
    return row;
  }

  private int findFromEnd(ChosenRow.Finder finder, int start, int end) {
    int row = -1;
    for (int from = end - 1, to = end; row < 0 && to > start; to = from--) {
      while (breaks[from] == 0) {
        from--;
      }
      row = finder.find(order, from, to);
    }
    return row;
  }

  private NumberedSource.Reader accumulating(SharedState shared, Column[] arguments) {
    Accumulator states = shared.function().newBorrowingAccumulator(memory);
    BatchBuffer values = new BatchBuffer(arguments.length);
    BatchBuffer buffer = new BatchBuffer(shared.partial().size());
    int[] slots = new int[Batch.MAX_ROWS];
    int[] listed = new int[Batch.MAX_ROWS];
    return (from, count) -> {
      states.reserve(count);
      states.clear(0, count);
      int end = starts[from + count];
      for (int place = starts[from], slot = -1; place < end; place += Batch.MAX_ROWS) {
        query.checkCancelled();
        int size = Math.min(Batch.MAX_ROWS, end - place);
        for (int i = 0; i < size; i++) {
          slot += breaks[place + i] >> SortOrder.LEADING_KEY_BIT;
          slots[i] = slot;
        }
        System.arraycopy(order, place, listed, 0, size);
        shared.add(states, slots, values.gather(arguments, listed, size).columns(), size);
      }
      return new Batch(count, states.states(0, count, buffer));
    };
  }
}
