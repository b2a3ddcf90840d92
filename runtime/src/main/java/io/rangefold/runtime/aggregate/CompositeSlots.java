package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import java.util.List;

/** The slots of an aggregate that is made of others. Its state is theirs, side by side. */
final class CompositeSlots implements Accumulator {
  private final List<Part> parts;
  private final List<Accumulator> accumulators;

  /** Makes a part's arguments from those of the whole. */
  interface Arguments {
    Column[] of(Column[] whole, int count);
  }

  record Part(AggregateFunction function, Arguments arguments) {
    int width() {
      return function.stateTypes().size();
    }
  }

  CompositeSlots(List<Part> parts, Reservation memory) {
    this.parts = parts;
    accumulators = parts.stream().map(part -> part.function.newAccumulator(memory)).toList();
  }

  @Override
  public void reserve(int slots) {
    accumulators.forEach(accumulator -> accumulator.reserve(slots));
  }

  @Override
  public void clear(int from, int to) {
    accumulators.forEach(accumulator -> accumulator.clear(from, to));
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    for (int i = 0; i < parts.size(); i++) {
      accumulators.get(i).add(slots, parts.get(i).arguments.of(arguments, count), count);
    }
  }

  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    for (int i = 0; i < parts.size(); i++) {
      accumulators.get(i).addAll(slot, parts.get(i).arguments.of(arguments, count), count);
    }
  }

  @Override
  public void merge(int[] slots, Column[] states, int count) {
    for (int i = 0, first = 0; i < parts.size(); first += parts.get(i++).width()) {
      Column[] own = Arrays.copyOfRange(states, first, first + parts.get(i).width());
      accumulators.get(i).merge(slots, own, count);
    }
  }

  @Override
  public void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
    List<Accumulator> others = ((CompositeSlots) source).accumulators;
    for (int i = 0; i < parts.size(); i++) {
      accumulators.get(i).combine(slots, others.get(i), sourceSlots, count);
    }
  }

  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    Column[] states = new Column[parts.stream().mapToInt(Part::width).sum()];
    for (int i = 0, first = 0; i < parts.size(); first += parts.get(i++).width()) {
      Column[] own = accumulators.get(i).states(from, count, buffer.from(first));
      System.arraycopy(own, 0, states, first, own.length);
    }
    return states;
  }
}
