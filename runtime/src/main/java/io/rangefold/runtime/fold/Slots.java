package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Numbered slots, each with a state for every one of some aggregates. */
final class Slots {
  private final Query query;
  private final List<AggregateFunction> functions;
  private final int size;
  private final List<Accumulator> states;

  /** Slots that {@linkplain AggregateFunction#newBorrowingAccumulator borrow} their text. */
  Slots(Query query, List<AggregateFunction> functions, int size, Reservation memory) {
    this(query, functions, size, function -> function.newBorrowingAccumulator(memory));
  }

  private Slots(
      Query query,
      List<AggregateFunction> functions,
      int size,
      Function<AggregateFunction, Accumulator> maker) {
    this.query = query;
    this.functions = functions;
    this.size = size;
    states = functions.stream().map(maker).toList();
    query.parallel(states.size(), i -> states.get(i).reserve(size));
  }

  /** Slots that copy their text, for rows that stream past. */
  static Slots copying(
      Query query, List<AggregateFunction> functions, int size, Reservation memory) {
    return new Slots(query, functions, size, function -> function.newAccumulator(memory));
  }

  /** Slots for only those partials of a fold that do not merge. */
  static Slots holistic(Query query, Fold fold, int size, Reservation memory) {
    Slots slots = new Slots(query, fold.functions(), 0, memory);
    fold.holisticSets().forEach(set -> set.forEach(partial -> slots.of(partial).reserve(size)));
    return slots;
  }

  /** The slots of one aggregate. */
  Accumulator of(int aggregate) {
    return states.get(aggregate);
  }

  /** Merges the partials of a layer into the slots of their kept rows. */
  void merge(Partials layer) {
    int[] order = layer.kept().rows();
    query.parallelRanges(
        layer.end() - layer.first(),
        (start, end) -> {
          Partials.Reader reader = layer.folds().get(0).get();
          int[] rows = new int[Batch.MAX_ROWS];
          for (int offset = start; offset < end; offset += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, end - offset);
            Partials.rows(order, layer.first() + offset, count, rows);
            merge(rows, reader.read(layer.first() + offset, count), count);
          }
        });
  }

  /** Merges a batch of states, given for each aggregate or null, into some slots. */
  void merge(int[] slots, Column[][] batch, int count) {
    for (int i = 0; i < batch.length; i++) {
      Accumulator target = states.get(i);
      Column[] source = batch[i];
      if (source != null) {
        NoInline.run(() -> target.merge(slots, source, count));
      }
    }
  }

  /** Merges into each slot the same slot of others or, if they have just one, that one. */
  Slots combine(Slots others) {
    query.parallelRanges(
        size,
        (from, to) -> {
          int[] slots = IntStream.range(from, to).toArray();
          int[] sources = others.size == 1 ? new int[slots.length] : slots;
          for (int i = 0; i < states.size(); i++) {
            states.get(i).combine(slots, others.states.get(i), sources, slots.length);
          }
        });
    return this;
  }

  /** Adds a batch of a fold's arguments to one slot. */
  void addAll(Fold fold, int slot, Batch arguments) {
    for (int i = 0; i < states.size(); i++) {
      Batch own = arguments.select(fold.partials().get(i).arguments());
      states.get(i).addAll(slot, own.columns(), own.rows());
    }
  }

  /** Copies the text of the states, for slots that outlive the rows that were folded. */
  void ownText() {
    states.forEach(Accumulator::ownText);
  }

  /** One thread's reader of each aggregate. */
  List<Folded.Reader> newReaders() {
    return IntStream.range(0, states.size())
        .mapToObj(i -> Folded.of(functions.get(i), states.get(i), 0).newReader())
        .toList();
  }

  Partials.Reader newReader() {
    List<Folded.Reader> readers = newReaders();
    return (from, count) ->
        readers.stream().map(reader -> reader.states(from, count)).toArray(Column[][]::new);
  }

  /** A row for each slot, with the states of all the aggregates side by side. */
  Source scan() {
    return new NumberedSource(query, size) {
      @Override
      protected Reader newReader() {
        Partials.Reader reader = Slots.this.newReader();
        return (from, count) ->
            new Batch(
                count,
                Arrays.stream(reader.read(from, count))
                    .flatMap(Arrays::stream)
                    .toArray(Column[]::new));
      }
    };
  }

  /** Adds each row of a batch of a fold's arguments to its slot. */
  void add(Fold fold, int[] slots, Batch arguments) {
    for (int i = 0; i < states.size(); i++) {
      Accumulator target = states.get(i);
      Column[] own = arguments.select(fold.partials().get(i).arguments()).columns();
      NoInline.run(() -> target.add(slots, own, arguments.rows()));
    }
  }
}
