package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.aggregate.Selections;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One quantile of all groups: which values it needs, and the way from those to its slots. */
final class QuantileResults {
  private final Query query;
  private final Relation kept;
  private final QuantileCall.@Nullable Shift shift;
  private final int groups;
  private final int[] owners;
  private final long[] sizes;
  private final Reservation memory;
  private final boolean lists;
  private final OrderStatistic.Places places;
  private final List<Selections> wanted;

  /**
   * Works out the indexes.
   *
   * @param sizes the number of values of each group
   * @param owners for each group that has a value, a row that has a pair, and otherwise any row
   */
  QuantileResults(HolisticInput input, QuantileCall call, int groups, long[] sizes, int[] owners) {
    this.sizes = sizes;
    this.owners = owners;
    query = input.query();
    kept = input.kept().rows;
    shift = call.shift();
    this.groups = groups;
    memory = input.memory();
    lists = call.length() > 0;
    Column parameters = call.parameter() == null ? null : parameters(call.parameter());
    OrderStatistic.Sets sets =
        new OrderStatistic.Sets(groups, sizes, parameters, shift != null && shift.falls());
    places = call.quantile().places(query, sets, memory);
    wanted = places.wanted();
  }

  /** By group. There are no more groups than rows, so a constant need not be moved. */
  private Column parameters(Projection parameter) {
    Relation byRow = Objects.requireNonNull(Terms.attempt(query, parameter, kept, memory));
    Projection.Part part = parameter.part(0);
    boolean constant = part != null && part.inputs().isEmpty();
    return (constant ? byRow : byRow.reorder(query, owners, groups, memory)).column(0);
  }

  List<Selections> wanted() {
    return wanted;
  }

  static List<Selections> wanted(List<QuantileResults> all) {
    return all.stream().flatMap(each -> each.wanted.stream()).toList();
  }

  /** Writes the results, once the rows of {@link #wanted} have been found among some values. */
  void write(Relation values, Accumulator slots) {
    write(wanted.stream().map(each -> values).toList(), slots);
  }

  /** The same, where the rows of each of the selections are of values of its own. */
  void write(List<Relation> values, Accumulator slots) {
    try (Reservation borrowed = memory.child()) {
      query.parallelRanges(
          groups,
          (from, to) -> {
            Writer writer = new Writer(values, slots, borrowed);
            for (int start = from; start < to; start += Batch.MAX_ROWS) {
              writer.write(start, Math.min(to, start + Batch.MAX_ROWS));
            }
          });
      if (lists) {
        slots.ownText();
      }
    }
  }

  /** One thread's buffers. */
  private final class Writer implements OrderStatistic.Values {
    private final List<Relation> values;
    private final Accumulator slots;
    private final Reservation borrowed;
    private final List<BatchBuffer> selected;
    private final BatchBuffer keptBuffer =
        new BatchBuffer(shift == null ? 0 : shift.columns().size());
    private final List<Projection.Evaluator> shifts = new ArrayList<>();
    private final int[] listed = new int[Batch.MAX_ROWS];
    private final int[] keptRows = new int[Batch.MAX_ROWS];
    private final int[] targets = new int[Batch.MAX_ROWS];

    Writer(List<Relation> values, Accumulator slots, Reservation borrowed) {
      this.values = values;
      this.borrowed = borrowed;
      selected = values.stream().map(each -> new BatchBuffer(each.columns().length)).toList();
      this.slots = slots;
      for (int i = 0; shift != null && i < wanted.size(); i++) {
        shifts.add(shift.argument().newEvaluator(query));
      }
    }

    void write(int from, int to) {
      int count = 0;
      for (int group = from; group < to; group++) {
        listed[count] = group;
        targets[count] = owners[group];
        count += sizes[group] > 0 ? 1 : 0;
      }
      if (count > 0) {
        Column results = places.results(this, listed, count, lists ? borrowed.child() : borrowed);
        slots.add(targets, new Column[] {results}, count);
      }
    }

    @Override
    public Column[] read(int selection, int[] rows, int[] sets, int count) {
      query.checkCancelled();
      Column[] own =
          selected.get(selection).gatherOrNull(values.get(selection).columns(), rows, count);
      if (shift == null) {
        return own;
      }
      RowLists.gather(owners, sets, 0, count, keptRows);
      Column[] shared =
          keptBuffer.gather(kept.select(shift.columns()).columns(), keptRows, count).columns();
      Column[] inputs = Arrays.copyOf(shared, shared.length + own.length);
      System.arraycopy(own, 0, inputs, shared.length, own.length);
      return shifts.get(selection).evaluate(new Batch(count, inputs)).columns();
    }
  }
}
