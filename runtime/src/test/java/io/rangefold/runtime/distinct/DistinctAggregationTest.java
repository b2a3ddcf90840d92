package io.rangefold.runtime.distinct;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.match.Arrangement;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts and sums of distinct doubles, against the sets of values that the pairs give. */
class DistinctAggregationTest {
  private static final int[][] SIZES = {
    {0, 3}, {1, 1}, {5, 0}, {32, 40}, {33, 9}, {700, 1100}, {16_384, 6}, {20_000, 12}
  };
  private static final BigDecimal ERROR_BOUND = new BigDecimal(8 * Math.ulp(1.0));

  private final Random random = new Random(7);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void foldsALayerForEachRowAndForGroupsOfRows(boolean forward) {
    for (int[] size : SIZES) {
      for (Ranges ranges : shapes(size[0], size[1])) {
        int kept = forward ? size[1] : size[0];
        List<Double> values = values(forward ? size[0] : size[1]);
        checkLayer(ranges, forward, values, IntStream.range(0, kept).toArray(), false);
        for (IntUnaryOperator slot :
            List.<IntUnaryOperator>of(row -> row / 3 * 3, row -> row % 5, row -> row % 300 - 1)) {
          checkLayer(ranges, forward, values, IntStream.range(0, kept).map(slot).toArray(), true);
        }
      }
    }
  }

  @Test
  void foldsFramesOfTwoParts() {
    for (int[] size : SIZES) {
      List<Ranges> others = shapes(size[0], size[1]);
      for (Ranges ranges : shapes(size[0], size[1])) {
        List<Ranges> parts = List.of(ranges, others.get(random.nextInt(others.size())));
        List<Double> values = values(size[0]);
        List<Set<Double>> sets = sets(size[1]);
        parts.forEach(
            part -> forEachPair(part, (frame, row) -> sets.get(frame).add(values.get(row))));
        check(values, sets, (query, aggregation) -> aggregation.fold(parts));
      }
    }
  }

  private void checkLayer(
      Ranges ranges, boolean forward, List<Double> values, int[] slots, boolean shared) {
    List<Set<Double>> sets = sets(slots.length);
    forEachPair(
        ranges,
        (range, ordinal) -> {
          int slot = slots[forward ? range : ordinal];
          if (slot >= 0) {
            sets.get(slot).add(values.get(forward ? ordinal : range));
          }
        });
    Side kept = forward ? Side.LEFT : Side.RIGHT;
    check(
        values,
        sets,
        (query, aggregation) ->
            aggregation.fold(
                new Layer(Side.RIGHT, Arrangement.NONE, Arrangement.NONE, ranges, query.memory()),
                kept,
                new Labels(slots, slots.length),
                shared));
  }

  private static void check(
      List<Double> values, List<Set<Double>> sets, BiConsumer<Query, DistinctAggregation> fold) {
    try (Query query = new Query(QueryOptions.defaults(), new Cancellation())) {
      ColumnBuilder column = new ColumnBuilder(DataType.DOUBLE.layout(), values.size());
      values.forEach(value -> Values.add(DataType.DOUBLE, column, value));
      Relation rows = new Relation(values.size(), column.build());
      Targets.Target count = target(query, "COUNT", DataType.BIGINT, sets.size());
      Targets.Target sum = target(query, "SUM", DataType.DOUBLE, sets.size());
      Labels labels = Labels.ofValues(query, rows, List.of(DataType.DOUBLE), query.memory());
      Targets targets = new Targets(query, List.of(count, sum), rows, labels, query.memory());
      fold.accept(query, new DistinctAggregation(query, targets, query.memory()));
      List<Object> counts = results(count, sets.size());
      List<Object> sums = results(sum, sets.size());
      sets.forEach(set -> set.remove(null));
      assertThat(counts).isEqualTo(sets.stream().map(set -> (long) set.size()).toList());
      IntStream.range(0, sets.size()).forEach(i -> checkSum((Double) sums.get(i), sets.get(i)));
    }
  }

  private static void checkSum(Double sum, Set<Double> terms) {
    if (terms.isEmpty()) {
      assertThat(sum).isNull();
      return;
    }
    BigDecimal error = new BigDecimal(sum);
    double sizes = 0;
    for (double term : terms) {
      error = error.subtract(new BigDecimal(term));
      sizes += Math.abs(term);
    }
    assertThat(error.abs()).isLessThanOrEqualTo(new BigDecimal(sizes).multiply(ERROR_BOUND));
  }

  private static Targets.Target target(Query query, String name, DataType result, int slots) {
    AggregateFunction function = Aggregates.find(name, List.of(DataType.DOUBLE), result);
    Accumulator accumulator = function.newBorrowingAccumulator(query.memory());
    accumulator.reserve(slots);
    return new Targets.Target(function, accumulator);
  }

  private static List<Object> results(Targets.Target target, int slots) {
    AggregateFunction function = target.function();
    Folded.Reader reader = Folded.of(function, target.slots(), 0).newReader();
    ColumnBuffer buffer = new ColumnBuffer();
    List<Object> results = new ArrayList<>();
    for (int slot = 0; slot < slots; slot++) {
      Column column = function.finish(reader.states(slot, 1), 1, buffer);
      results.add(Values.get(function.resultType(), column, 0));
    }
    return results;
  }

  /** Values of which a few dwarf the rest, by a factor that fixed point can or cannot span. */
  private List<Double> values(int count) {
    double nulls = List.of(0.0, 0.0, 0.3, 1.0).get(random.nextInt(4));
    double huge = List.of(1.0, 1e17, 1e90).get(random.nextInt(3));
    double[] pool =
        IntStream.range(0, random.nextBoolean() ? 12 : 150)
            .mapToDouble(i -> random.nextGaussian() * (i < 2 ? huge : 1))
            .toArray();
    return Stream.generate(
            () -> random.nextDouble() < nulls ? null : (Double) pool[random.nextInt(pool.length)])
        .limit(count)
        .toList();
  }

  private List<Ranges> shapes(int ordinals, int count) {
    int[] anywhere = random.ints(count, 0, ordinals + 1).toArray();
    int[] sorted = Arrays.stream(anywhere).sorted().toArray();
    return List.of(
        Ranges.of(random.ints(count, 0, ordinals + 1).toArray(), anywhere, ordinals),
        Ranges.of(anywhere, ends(anywhere, start -> start + random.nextInt(5), ordinals), ordinals),
        Ranges.of(sorted, ends(sorted, start -> start + 20, ordinals), ordinals),
        Ranges.suffixes(sorted, ordinals),
        Ranges.prefixes(ends(anywhere, end -> end / 20, ordinals), ordinals));
  }

  private static int[] ends(int[] starts, IntUnaryOperator end, int ordinals) {
    return Arrays.stream(starts).map(start -> Math.min(ordinals, end.applyAsInt(start))).toArray();
  }

  private static List<Set<Double>> sets(int count) {
    return Stream.<Set<Double>>generate(HashSet::new).limit(count).toList();
  }

  private static void forEachPair(Ranges ranges, BiConsumer<Integer, Integer> action) {
    for (int range = 0; range < ranges.count(); range++) {
      for (int ordinal = ranges.starts()[range]; ordinal < ranges.ends()[range]; ordinal++) {
        action.accept(range, ordinal);
      }
    }
  }
}
