package io.rangefold.runtime.group;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.group.GroupLayout.SharedState;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;
import java.util.function.Function;

/** An accumulator for each state of a layout, all with the same slots. */
final class GroupStates {

  private final GroupLayout layout;
  private final List<SharedState> sharedStates;
  private final List<Accumulator> accumulators;
  private int reserved;

  GroupStates(GroupLayout layout, Reservation memory) {
    this(layout, function -> function.newAccumulator(memory));
  }

  private GroupStates(GroupLayout layout, Function<AggregateFunction, Accumulator> maker) {
    this.layout = layout;
    sharedStates = layout.sharedStates();
    accumulators = sharedStates.stream().map(SharedState::function).map(maker).toList();
  }

  /** States that copy no text. See {@link AggregateFunction#newBorrowingAccumulator}. */
  static GroupStates borrowing(GroupLayout layout, Reservation memory) {
    return new GroupStates(layout, function -> function.newBorrowingAccumulator(memory));
  }

  void reserve(int slots) {
    if (slots > reserved) {
      reserved = slots;
      NoInline.run(() -> accumulators.forEach(accumulator -> accumulator.reserve(slots)));
    }
  }

  void clear(int slots) {
    accumulators.forEach(accumulator -> accumulator.clear(0, slots));
  }

  void addRaw(int[] slots, Batch raw) {
    for (int i = 0; i < sharedStates.size(); i++) {
      SharedState shared = sharedStates.get(i);
      shared.add(accumulators.get(i), slots, raw.select(shared.raw()).columns(), raw.rows());
    }
  }

  void addRawToFirstSlot(Batch raw) {
    for (int i = 0; i < sharedStates.size(); i++) {
      Accumulator accumulator = accumulators.get(i);
      Column[] columns = raw.select(sharedStates.get(i).raw()).columns();
      if (sharedStates.get(i).readsStates()) {
        NoInline.run(() -> accumulator.merge(RowLists.ZEROS, columns, raw.rows()));
      } else {
        NoInline.run(() -> accumulator.addAll(0, columns, raw.rows()));
      }
    }
  }

  void addPartial(int[] slots, Batch partial) {
    for (int i = 0; i < sharedStates.size(); i++) {
      Column[] states = partial.select(sharedStates.get(i).partial()).columns();
      Accumulator accumulator = accumulators.get(i);
      NoInline.run(() -> accumulator.merge(slots, states, partial.rows()));
    }
  }

  void combine(int[] slots, GroupStates source, int[] sourceSlots, int count) {
    for (int i = 0; i < sharedStates.size(); i++) {
      Accumulator own = accumulators.get(i);
      Accumulator other = source.accumulators.get(i);
      NoInline.run(() -> own.combine(slots, other, sourceSlots, count));
    }
  }

  /** One thread's reader of slots as partial rows. */
  interface Reader {
    Batch read(Column[] keys, int from, int count);
  }

  Reader newReader() {
    List<BatchBuffer> buffers =
        sharedStates.stream().map(shared -> new BatchBuffer(shared.partial().size())).toList();
    return (keys, from, count) ->
        layout.partial(
            keys,
            i -> NoInline.get(() -> accumulators.get(i).states(from, count, buffers.get(i))),
            count);
  }
}
