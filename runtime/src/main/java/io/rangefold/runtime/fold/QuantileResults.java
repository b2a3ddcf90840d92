package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.QuantilePlaces;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Selections;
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
  private final QuantilePlaces places;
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
    Reservation memory = input.memory();
    Column fractions = call.fraction() == null ? null : fractions(call.fraction(), memory);
    places = new QuantilePlaces(call.quantile(), fractions, sizes);
    wanted =
        places.indexes(query, groups, shift != null && shift.falls(), memory).stream()
            .map(indexes -> Selections.of(indexes, groups, memory))
            .toList();
  }

  /** By group. There are no more groups than rows, so a constant need not be moved. */
  private Column fractions(Projection fraction, Reservation memory) {
    Relation byRow = Objects.requireNonNull(Terms.attempt(query, fraction, kept, memory));
    Projection.Part part = fraction.part(0);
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
  void write(Column values, Accumulator slots) {
    write(wanted.stream().map(each -> values).toList(), slots);
  }

  /** The same, where the rows of each of the selections are of a column of its own. */
  void write(List<Column> values, Accumulator slots) {
    query.parallelRanges(
        groups,
        (from, to) -> {
          Writer writer = new Writer(values, slots);
          for (int start = from; start < to; start += Batch.MAX_ROWS) {
            writer.write(start, Math.min(to, start + Batch.MAX_ROWS));
          }
        });
  }

  /** One thread's buffers. */
  private final class Writer {
    private final List<Column> values;
    private final Accumulator slots;
    private final BatchBuffer selected = new BatchBuffer(wanted.size());
    private final BatchBuffer keptBuffer =
        new BatchBuffer(shift == null ? 0 : shift.columns().size());
    private final List<Projection.Evaluator> shifts = new ArrayList<>();
    private final int[] listed = new int[Batch.MAX_ROWS];
    private final int[] rows = new int[Batch.MAX_ROWS];
    private final int[] targets = new int[Batch.MAX_ROWS];

    Writer(List<Column> values, Accumulator slots) {
      this.values = values;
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
        List<Column> bounds = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
          bounds.add(read(i, count));
        }
        slots.add(targets, new Column[] {places.results(bounds, listed, count)}, count);
      }
    }

    private Column read(int selection, int count) {
      RowLists.gather(wanted.get(selection).rows(), listed, 0, count, rows);
      Column own = selected.column(selection).gatherOrNull(values.get(selection), rows, count);
      if (shift == null) {
        return own;
      }
      Column[] inputs =
          keptBuffer.gather(kept.select(shift.columns()).columns(), targets, count).columns();
      inputs = Arrays.copyOf(inputs, inputs.length + 1);
      inputs[inputs.length - 1] = own;
      return shifts.get(selection).evaluate(new Batch(count, inputs)).column(0);
    }
  }
}
