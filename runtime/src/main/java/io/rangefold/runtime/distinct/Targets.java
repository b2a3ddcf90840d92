package io.rangefold.runtime.distinct;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.List;

/** Aggregates of the same arguments, which are given a value by its label. */
public final class Targets {
  private static final Column[] NO_ARGUMENTS = {};

  private final Query query;
  private final List<Target> all;
  private final Labels values;
  private final int rows;

  /** The value of each label. Counts need none. */
  private final Column[] arguments;

  /** An aggregate, and a slot for each group in an accumulator that borrows its text. */
  public record Target(AggregateFunction function, Accumulator slots) {
    boolean counts() {
      return function.is(Trait.COUNTS);
    }
  }

  /**
   * Prepares some aggregates.
   *
   * @param values see {@link Labels#ofValues}
   */
  public Targets(
      Query query, List<Target> all, Relation arguments, Labels values, Reservation memory) {
    this.query = query;
    this.all = all;
    this.values = values;
    rows = arguments.rows();
    this.arguments =
        all.stream().allMatch(Target::counts)
            ? NO_ARGUMENTS
            : arguments
                .reorder(query, values.members(rows, memory), values.count(), memory)
                .columns();
  }

  private Targets(Targets whole, List<Target> some) {
    query = whole.query;
    all = some;
    values = whole.values;
    rows = whole.rows;
    arguments = whole.arguments;
  }

  /** Adds each value of the flagged rows to one slot, and says whether there was any. */
  public boolean addOnce(boolean[] flags, int slot, Reservation memory) {
    boolean[] added = memory.flags(values.count());
    Adder adder = new Adder(accumulators());
    boolean any = false;
    for (int row = 0; row < rows; row++) {
      int label = values.of()[row];
      if (flags[row] && label >= 0 && !added[label]) {
        added[label] = true;
        any = true;
        adder.add(slot, label);
      }
    }
    adder.flush();
    return any;
  }

  List<Target> all() {
    return all;
  }

  /** Only the counts, or only the others. */
  Targets where(boolean counts) {
    return new Targets(this, all.stream().filter(target -> target.counts() == counts).toList());
  }

  /** The label of each row's value. */
  Labels values() {
    return values;
  }

  int rows() {
    return rows;
  }

  /** The values of the first so many labels, as the arguments of one aggregate. */
  Column[] arguments(Target target, int[] labels, int count, Reservation memory) {
    return target.counts()
        ? NO_ARGUMENTS
        : new Relation(values.count(), arguments).reorder(query, labels, count, memory).columns();
  }

  /** Merges the states {@code [first, end)} into slots that all differ. */
  void merge(Target target, Folded states, int first, int end, int[] slotOfState) {
    query.parallelRanges(
        end - first,
        (start, stop) -> {
          Folded.Reader reader = states.newReader();
          int[] slots = new int[Batch.MAX_ROWS];
          for (int from = first + start; from < first + stop; from += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, first + stop - from);
            System.arraycopy(slotOfState, from, slots, 0, count);
            target.slots.merge(slots, reader.states(from, count), count);
          }
        });
  }

  /** One thread's way to add values to slots: those of the targets, or others of their kinds. */
  final class Adder {
    private final List<Accumulator> accumulators;
    private final BatchBuffer buffer = new BatchBuffer(arguments.length);
    private final int[] slots = new int[Batch.MAX_ROWS];
    private final int[] labels = new int[Batch.MAX_ROWS];
    private int count;

    Adder(List<Accumulator> accumulators) {
      this.accumulators = accumulators;
    }

    void add(int slot, int label) {
      slots[count] = slot;
      labels[count] = label;
      keep(count + 1);
    }

    /** The slots, or the values' labels, of the batch that is being gathered. */
    int[] pending(Role role) {
      return role == Role.GROUPS ? slots : labels;
    }

    int count() {
      return count;
    }

    /** Takes so many entries of the batch as written, and leaves at least half of it free. */
    void keep(int written) {
      count = written;
      if (count > Batch.MAX_ROWS / 2) {
        flush();
      }
    }

    void flush() {
      query.checkCancelled();
      Column[] batch = buffer.gather(arguments, labels, count).columns();
      accumulators.forEach(accumulator -> accumulator.add(slots, batch, count));
      count = 0;
    }
  }

  List<Accumulator> accumulators() {
    return all.stream().map(Target::slots).toList();
  }
}
