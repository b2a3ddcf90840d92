package io.rangefold.runtime.range;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.aggregate.Count;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Tuning.FoldMethod;
import io.rangefold.runtime.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RangeFoldTest {
  private static final DataType WIDE = DataType.decimal(38, 0);

  private final Random random = new Random(7);

  @ParameterizedTest
  @EnumSource(FoldMethod.class)
  void countsWhatIsNotNull(FoldMethod method) {
    check(
        "COUNT",
        DataType.INTEGER,
        DataType.BIGINT,
        method,
        random::nextInt,
        group -> (long) group.size());
  }

  @ParameterizedTest
  @EnumSource(FoldMethod.class)
  void sumsExactlyAtEveryWidth(FoldMethod method) {
    check(
        "SUM",
        DataType.INTEGER,
        WIDE,
        method,
        () -> random.nextInt(2000) - 1000,
        RangeFoldTest::sum);
    check(
        "SUM",
        DataType.BIGINT,
        WIDE,
        method,
        () -> random.nextBoolean() ? Long.MIN_VALUE : random.nextLong(),
        RangeFoldTest::sum);
    check(
        "SUM",
        WIDE,
        WIDE,
        method,
        () -> new BigDecimal(new BigInteger(110, random).subtract(BigInteger.TWO.pow(109))),
        RangeFoldTest::sum);
  }

  @ParameterizedTest
  @EnumSource(FoldMethod.class)
  void findsExtremes(FoldMethod method) {
    check(
        "MAX",
        DataType.BIGINT,
        DataType.BIGINT,
        method,
        random::nextLong,
        group -> group.stream().max(Comparator.comparing(Long.class::cast)).orElse(null));
    for (long end : new long[] {Long.MIN_VALUE, Long.MAX_VALUE}) {
      check(
          "MIN",
          DataType.BIGINT,
          DataType.BIGINT,
          method,
          () -> random.nextInt(9) == 0 ? random.nextLong() : end,
          group -> group.stream().min(Comparator.comparing(Long.class::cast)).orElse(null));
    }
    check(
        "MAX",
        DataType.DOUBLE,
        DataType.DOUBLE,
        method,
        () -> random.nextInt(300) == 0 ? Double.NaN : random.nextDouble() - 0.99,
        group -> group.stream().max(Comparator.comparing(Double.class::cast)).orElse(null));
    check(
        "MIN",
        DataType.VARCHAR,
        DataType.VARCHAR,
        method,
        () -> "k" + random.nextInt(500),
        group -> group.stream().min(Comparator.comparing(String.class::cast)).orElse(null));
  }

  @ParameterizedTest
  @EnumSource(FoldMethod.class)
  void multipliesPastZeros(FoldMethod method) {
    Supplier<Object> factors =
        () -> random.nextInt(200) == 0 ? random.nextInt(3) : random.nextBoolean() ? 1 : -1;
    check(
        "PRODUCT",
        DataType.INTEGER,
        DataType.BIGINT,
        method,
        factors,
        group ->
            group.stream()
                .map(value -> (long) (int) value)
                .reduce(Math::multiplyExact)
                .orElse(null));
  }

  @ParameterizedTest
  @EnumSource(FoldMethod.class)
  void overflowsOnlyWhereAGroupDoes(FoldMethod method) {
    BigDecimal huge = new BigDecimal("9e37").setScale(0);
    List<BigDecimal> values = List.of(huge, huge, huge, huge, huge.negate());
    AggregateFunction sum = Aggregates.find("SUM", List.of(WIDE), WIDE);
    assertThat(
            new Folding(WIDE, values, Ranges.of(new int[] {0, 2}, new int[] {1, 5}, 5), true)
                .results(sum, method))
        .containsExactly(huge, huge);
    assertThatThrownBy(
            () ->
                new Folding(WIDE, values, Ranges.suffixes(new int[] {0, 2}, 5), true)
                    .results(sum, method))
        .hasMessageContaining("SUM");
    AggregateFunction product =
        Aggregates.find("PRODUCT", List.of(DataType.BIGINT), DataType.BIGINT);
    List<Long> factors = List.of(1L << 40, 1L << 40, 0L, 3L);
    assertThat(
            new Folding(DataType.BIGINT, factors, Ranges.suffixes(new int[] {0, 3}, 4), true)
                .results(product, method))
        .containsExactly(0L, 3L);
  }

  @Test
  void reverseCoversOnlyTheTouchedOrdinalsInTheirOrder() {
    Ranges ranges =
        Ranges.of(new int[] {999_998, 999_996, 5}, new int[] {1_000_000, 999_999, 5}, 1_000_000);
    Folding folding = new Folding(DataType.INTEGER, Arrays.asList(null, 7, 1), ranges, false);
    AggregateFunction sum = Aggregates.find("SUM", List.of(DataType.INTEGER), DataType.BIGINT);
    assertThat(ranges.first()).isEqualTo(999_996);
    assertThat(folding.results(sum, FoldMethod.STRUCTURE)).containsExactly(7L, 7L, 7L, null);
    try (Query query = Folding.query(FoldMethod.STRUCTURE)) {
      Folded touches = RangeFold.reverse(query, new Count(), new Column[0], ranges, query.memory());
      assertThat(folding.read(new Count(), touches)).containsExactly(1L, 1L, 2L, 1L);
      assertThat(query.memory().peakBytes()).isLessThan(1000);
    }
  }

  @Test
  void refusesBadBoundsAndUnequalLengths() {
    assertThatIllegalArgumentException().isThrownBy(() -> Ranges.of(new int[2], new int[3], 5));
    assertThatIllegalArgumentException().isThrownBy(() -> Ranges.suffixes(new int[] {-1}, 5));
    assertThatIllegalArgumentException().isThrownBy(() -> Ranges.suffixes(new int[] {6}, 5));
    assertThatIllegalArgumentException().isThrownBy(() -> Ranges.prefixes(new int[] {6}, 5));
    for (boolean forward : new boolean[] {true, false}) {
      Folding tooFew =
          new Folding(DataType.INTEGER, List.of(1, 2), Ranges.suffixes(new int[3], 5), forward);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> tooFew.results(new Count(), FoldMethod.AUTO));
    }
  }

  private void check(
      String name,
      DataType type,
      DataType result,
      FoldMethod method,
      Supplier<Object> values,
      Function<List<Object>, Object> definition) {
    AggregateFunction function = Aggregates.find(name, List.of(type), result);
    forEachShape(
        type,
        values,
        folding ->
            assertThat(folding.results(function, method))
                .isEqualTo(folding.groups().stream().map(definition).toList()));
  }

  private void forEachShape(DataType type, Supplier<Object> values, Consumer<Folding> check) {
    for (int[] size :
        new int[][] {
          {0, 3}, {1, 1}, {5, 0}, {32, 40}, {33, 9}, {700, 1100}, {16_384, 6}, {20_000, 12}
        }) {
      int ordinals = size[0];
      int count = size[1];
      int[] anywhere =
          IntStream.generate(() -> random.nextInt(ordinals + 1)).limit(count).toArray();
      int[] edges =
          IntStream.generate(() -> random.nextInt(3) * ordinals / 2).limit(count).toArray();
      int[] nearby =
          Arrays.stream(anywhere)
              .map(start -> Math.min(ordinals, start + random.nextInt(5)))
              .toArray();
      for (Ranges ranges :
          List.of(
              Ranges.of(edges, anywhere, ordinals),
              Ranges.of(anywhere, nearby, ordinals),
              Ranges.suffixes(Arrays.stream(anywhere).sorted().toArray(), ordinals),
              Ranges.prefixes(Arrays.stream(anywhere).map(end -> end / 20).toArray(), ordinals))) {
        for (boolean forward : new boolean[] {true, false}) {
          double nulls = List.of(0.0, 0.0, 0.3, 1.0).get(random.nextInt(4));
          List<Object> column =
              Stream.generate(() -> random.nextDouble() < nulls ? null : values.get())
                  .limit(forward ? ordinals : count)
                  .toList();
          check.accept(new Folding(type, column, ranges, forward));
        }
      }
    }
  }

  private static Object sum(List<Object> group) {
    return group.stream()
        .map(
            value ->
                value instanceof BigDecimal wide
                    ? wide
                    : BigDecimal.valueOf(((Number) value).longValue()))
        .reduce(BigDecimal::add)
        .orElse(null);
  }
}
