package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.fold.FoldPlan.Partial;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.relation.Relation;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbered slots, each with a state for every partial of one fold. */
final class Slots {
  /** Threads add to copies of their own only if each has this many rows for a slot. */
  private static final int MIN_ROWS_PER_COPIED_SLOT = 4;

  private final Query query;
  private final Fold fold;
  private final int size;
  private final List<Accumulator> partials;

  Slots(Query query, Fold fold, int size, Reservation memory) {
    this.query = query;
    this.fold = fold;
    this.size = size;
    partials =
        fold.partials().stream().map(partial -> partial.function().newAccumulator(memory)).toList();
    query.parallel(partials.size(), partial -> partials.get(partial).reserve(size));
  }

  /**
   * Folds each row of the arguments into a slot.
   *
   * @param slotOf each row's slot, or -1 for the last; null for slot 0 throughout
   */
  static Slots of(
      Query query,
      Fold fold,
      Relation arguments,
      int @Nullable [] slotOf,
      int size,
      Reservation memory) {
    long rows = arguments.rows();
    long worthwhile = rows / Math.max(query.morselRows(0), (long) MIN_ROWS_PER_COPIED_SLOT * size);
    Slots[] copies = new Slots[(int) Math.max(1, Math.min(query.threads(), worthwhile))];
    query.parallel(
        copies.length,
        copy -> {
          copies[copy] = new Slots(query, fold, size, memory);
          copies[copy].add(
              arguments,
              slotOf,
              (int) (rows * copy / copies.length),
              (int) (rows * (copy + 1) / copies.length));
        });
    Arrays.stream(copies).skip(1).forEach(copies[0]::combine);
    query.counters().touch(rows);
    return copies[0];
  }

  /** Merges the partials of a layer into the slots of their kept rows. */
  void merge(Partials layer) {
    int[] order = layer.kept().rows();
    query.parallelRanges(
        layer.end() - layer.first(),
        (start, end) -> {
          Partials.Reader reader = layer.folds().get(0).get();
          int[] rows = new int[Batch.MAX_ROWS];
          for (int from = layer.first() + start;
              from < layer.first() + end;
              from += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, layer.first() + end - from);
            if (order == null) {
              RowLists.ascending(from, count, rows);
            } else {
              System.arraycopy(order, from, rows, 0, count);
            }
            Column[][] states = reader.read(from, count);
            for (int partial = 0; partial < states.length; partial++) {
              partials.get(partial).merge(rows, states[partial], count);
            }
          }
        });
  }

  /** Merges into each slot the same slot of others or, if they have just one, that one. */
  void combine(Slots others) {
    query.parallelRanges(
        size,
        (from, to) -> {
          int[] slots = IntStream.range(from, to).toArray();
          int[] sources = others.size == 1 ? new int[slots.length] : slots;
          for (int partial = 0; partial < partials.size(); partial++) {
            partials
                .get(partial)
                .combine(slots, others.partials.get(partial), sources, slots.length);
          }
        });
  }

  /** Adds a batch of the fold's arguments to one slot. */
  void addAll(int slot, Batch arguments) {
    for (int i = 0; i < partials.size(); i++) {
      partials
          .get(i)
          .addAll(
              slot,
              arguments.select(fold.partials().get(i).arguments()).columns(),
              arguments.rows());
    }
  }

  Partials.Reader newReader() {
    Folded.Reader[] readers = new Folded.Reader[partials.size()];
    Arrays.setAll(
        readers, i -> Folded.of(fold.partials().get(i).function(), partials.get(i), 0).newReader());
    return (from, count) ->
        Arrays.stream(readers).map(reader -> reader.states(from, count)).toArray(Column[][]::new);
  }

  private void add(Relation arguments, int @Nullable [] slotOf, int start, int end) {
    BatchBuffer buffer = new BatchBuffer(arguments.columns().length);
    int[] slots = new int[Batch.MAX_ROWS];
    for (int from = start; from < end; from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, end - from);
      if (slotOf != null) {
        RowLists.replaceNegative(slotOf, from, count, size - 1, slots, 0);
      }
      Batch batch = buffer.slice(arguments.columns(), from, count);
      for (int i = 0; i < partials.size(); i++) {
        Partial partial = fold.partials().get(i);
        partials.get(i).add(slots, batch.select(partial.arguments()).columns(), count);
      }
    }
  }
}
