package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.ExactSum;
import io.rangefold.runtime.aggregate.Linear;
import io.rangefold.runtime.aggregate.LinearCombination;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.fold.FoldPlan.Polynomial;
import io.rangefold.runtime.fold.FoldPlan.Product;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way of making the states of a count or sum from partials and kept factors. Each
 * result is valid until the next call.
 */
final class PolynomialStates {
  private final FoldPlan plan;
  private final Linear function;
  private final Accumulator slots;
  private final BatchBuffer totals;
  private final BatchBuffer[] scaled;
  private @Nullable LinearCombination doubles;

  PolynomialStates(FoldPlan plan, Linear function, Reservation memory) {
    this.plan = plan;
    this.function = function;
    slots = function.newAccumulator(memory);
    int width = function.stateTypes().size();
    totals = new BatchBuffer(width);
    scaled = new BatchBuffer[] {new BatchBuffer(width), new BatchBuffer(width)};
  }

  Column[] of(Polynomial sum, List<Column[][]> partials, Batch terms) {
    Column counts = partials.get(sum.fold())[sum.count()][0];
    Column[] states =
        function.summand() == Linear.Summand.DOUBLE
            ? addDoubles(sum.products(), partials, terms).states(counts)
            : addExactly(sum.products(), partials, terms);
    states[0] = counts;
    return multiply(states, sum.factors(), terms);
  }

  Column[] multiply(Column[] partial, List<Integer> factors, Batch terms) {
    Column[] states = partial;
    for (int i = 0; i < factors.size(); i++) {
      Column[] given = states;
      Column factor = terms.column(factors.get(i));
      BatchBuffer target = scaled[i % 2];
      states = NoInline.get(() -> function.multiply(given, factor, terms.rows(), target));
    }
    return states;
  }

  private Column[] addExactly(List<Product> products, List<Column[][]> partials, Batch terms) {
    int count = terms.rows();
    slots.reserve(count);
    slots.clear(0, count);
    for (Product product : products) {
      Column[] partial = partials.get(product.fold())[product.partial()];
      Column[] sums = functionOf(product).is(Trait.COUNTS) ? ExactSum.ofOnes(partial[0]) : partial;
      slots.merge(RowLists.ASCENDING, multiply(sums, product.factors(), terms), count);
    }
    return slots.states(0, count, totals);
  }

  private LinearCombination addDoubles(
      List<Product> products, List<Column[][]> partials, Batch terms) {
    LinearCombination sum = doubles == null ? new LinearCombination() : doubles;
    doubles = sum;
    sum.clear(terms.rows());
    List<DataType> types = plan.keptTerms().projection().types();
    for (Product product : products) {
      NoInline.run(
          () ->
              sum.add(
                  functionOf(product),
                  partials.get(product.fold())[product.partial()],
                  product.factors().stream().map(types::get).toList(),
                  terms.select(product.factors()).columns()));
    }
    return sum;
  }

  private AggregateFunction functionOf(Product product) {
    return plan.folds().get(product.fold()).partials().get(product.partial()).function();
  }
}
