package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.ExactSum;
import io.rangefold.runtime.aggregate.Extreme;
import io.rangefold.runtime.aggregate.Linear;
import io.rangefold.runtime.aggregate.RowStates;
import io.rangefold.runtime.aggregate.ShiftedMoments;
import io.rangefold.runtime.aggregate.SumOfPowers;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.fold.FoldPlan.Decayed;
import io.rangefold.runtime.fold.FoldPlan.Duration;
import io.rangefold.runtime.fold.FoldPlan.Measure;
import io.rangefold.runtime.fold.FoldPlan.Part;
import io.rangefold.runtime.fold.FoldPlan.Polynomial;
import io.rangefold.runtime.fold.FoldPlan.Product;
import io.rangefold.runtime.fold.FoldPlan.Repetition;
import io.rangefold.runtime.fold.FoldPlan.Shifted;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One thread's way of putting a measure's states together from partials and kept terms. */
final class MeasureStates {

  private static final ExactSum FIELD_SUM = new ExactSum(0, DataType.BIGINT);

  private final FoldPlan plan;
  private final Measure measure;
  private final AggregateFunction function;
  private final Reservation memory;
  private final Accumulator slots;
  private final BatchBuffer merged;
  private final RowStates rowStates;
  private final Accumulator powers;
  private final BatchBuffer scaled;
  private final int[] paired = new int[Batch.MAX_ROWS];

  /** One for a number, and one for each field of an interval. They are made when first needed. */
  private final List<PolynomialStates> polynomials = new ArrayList<>();

  private MeasureStates(FoldPlan plan, Measure measure, Reservation memory) {
    this.plan = plan;
    this.measure = measure;
    this.memory = memory;
    function = measure.function();
    slots = function.newBorrowingAccumulator(memory);
    merged = new BatchBuffer(function.stateTypes().size());
    rowStates = new RowStates(function, memory);
    powers = function.newBorrowingAccumulator(memory);
    scaled = new BatchBuffer(function.stateTypes().size());
  }

  static List<MeasureStates> of(FoldPlan plan, Reservation memory) {
    return plan.measures().stream().map(each -> new MeasureStates(plan, each, memory)).toList();
  }

  /**
   * The states for a batch of kept rows.
   *
   * @param partials by fold and then by partial
   */
  Column[] of(List<Column[][]> partials, Batch terms) {
    if (measure.parts().size() == 1) {
      return of(measure.parts().get(0), partials, terms);
    }
    int count = terms.rows();
    slots.reserve(count);
    slots.clear(0, count);
    measure
        .parts()
        .forEach(part -> slots.merge(RowLists.ASCENDING, of(part, partials, terms), count));
    return slots.states(0, count, merged);
  }

  private Column[] of(Part part, List<Column[][]> partials, Batch terms) {
    if (part instanceof Product product) {
      Column[] states = partials.get(product.fold())[product.partial()];
      return product.factors().isEmpty()
          ? states
          : polynomial(0, function.linear()).multiply(states, product.factors(), terms);
    } else if (part instanceof Polynomial sum) {
      return polynomial(0, function.linear()).of(sum, partials, terms);
    } else if (part instanceof Duration duration) {
      Column[] days = polynomial(0, FIELD_SUM).of(duration.days(), partials, terms);
      Column[] micros = polynomial(1, FIELD_SUM).of(duration.micros(), partials, terms);
      return Stream.of(ExactSum.ofZeros(days[0]), days, micros)
          .flatMap(Arrays::stream)
          .toArray(Column[]::new);
    } else if (part instanceof Shifted shifted) {
      return ShiftedMoments.of(
          partials.get(shifted.fold())[shifted.partial()],
          terms.select(shifted.terms()).columns(),
          terms.rows(),
          scaled);
    } else if (part instanceof Decayed decayed) {
      return SumOfPowers.times(
          partials.get(decayed.fold())[decayed.partial()],
          plan.keptTerms().projection().types().get(decayed.power().get(1)),
          terms.select(decayed.power()).columns(),
          terms.rows(),
          scaled);
    }
    Repetition repetition = (Repetition) part;
    return repeat(
        terms.select(repetition.arguments()).columns(),
        partials.get(repetition.fold())[repetition.count()][0].words(),
        terms.rows());
  }

  private PolynomialStates polynomial(int field, Linear sum) {
    if (field == polynomials.size()) {
      polynomials.add(new PolynomialStates(plan, sum, memory));
    }
    return polynomials.get(field);
  }

  /**
   * A sum is scaled, and an extreme is its value. Any other aggregate is doubled and added, once
   * for each bit of the count.
   */
  private Column[] repeat(Column[] arguments, long[] times, int count) {
    if (function.is(Trait.LINEAR)) {
      return function.linear().repeat(rowStates.of(arguments, count), times, count, scaled);
    } else if (function instanceof Extreme) {
      for (int i = 0; i < count; i++) {
        paired[i] = times[i] > 0 ? i : -1;
      }
      return new Column[] {scaled.column(0).gatherOrNull(arguments[0], paired, count)};
    }
    long most = function.is(Trait.IDEMPOTENT) ? 1 : Long.MAX_VALUE;
    int[] totals = new int[count];
    int[] sources = new int[count];
    int[] spares = IntStream.range(2 * count, 3 * count).toArray();
    int[] current = IntStream.range(count, 2 * count).toArray();
    powers.reserve(3 * count);
    powers.clear(0, 3 * count);
    powers.add(current, arguments, count);
    for (int bit = 0; ; bit++) {
      int chosen = 0;
      long higher = 0;
      for (int i = 0; i < count; i++) {
        long rest = Math.min(most, times[i]) >>> bit;
        totals[chosen] = i;
        sources[chosen] = current[i];
        chosen += (int) rest & 1;
        higher |= rest >>> 1;
      }
      powers.combine(totals, powers, sources, chosen);
      if (higher == 0) {
        return powers.states(0, count, scaled);
      }
      powers.clear(2 * count, 3 * count);
      powers.combine(spares, powers, current, count);
      powers.combine(current, powers, spares, count);
    }
  }
}
