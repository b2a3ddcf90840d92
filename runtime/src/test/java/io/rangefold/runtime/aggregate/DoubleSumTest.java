package io.rangefold.runtime.aggregate;

import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

class DoubleSumTest {
  private static final List<DataType> TYPES = List.of(DataType.DOUBLE);
  private static final DoubleSum SUM = new DoubleSum(false);
  private static final BigDecimal TOLERANCE = new BigDecimal(8 * Math.ulp(1.0));

  private final SplittableRandom random = new SplittableRandom(1);
  private final RandomFold fold = new RandomFold(1);

  @Test
  void staysWithinTheBoundAtEveryScaleAndWhenRescaled() {
    for (int trial = 0; trial < 1500; trial++) {
      int top = trial % 3 == 0 ? 1023 : random.nextInt(-300, 300);
      int spread = random.nextInt(1, 60);
      List<Double> values =
          Stream.generate(
                  () -> Math.scalb(random.nextDouble(-1, 1), top + 1 - random.nextInt(spread)))
              .limit(random.nextInt(1, 60))
              .toList();
      List<BigDecimal> exact = values.stream().map(BigDecimal::new).toList();
      Column[] state = fold.state(SUM, TYPES, values);
      assertBound(state, exact);

      long times = random.nextInt(1, 5);
      assertBound(
          SUM.repeat(state, new long[] {times}, 1, new BatchBuffer(4)),
          exact.stream().map(BigDecimal.valueOf(times)::multiply).toList());
      double factor = random.nextDouble(-1, 1);
      assertBound(
          SUM.multiply(state, Values.column(DataType.DOUBLE, factor), 1, new BatchBuffer(4)),
          exact.stream().map(new BigDecimal(factor)::multiply).toList());
    }
  }

  @Test
  void shiftKeepsTheDigitsThatCancel() {
    List<Double> values = random.doubles(1000, 1e15, 1e15 + 100).boxed().toList();
    Column term = Values.column(DataType.DOUBLE, -1e15);
    assertBound(
        SUM.shift(fold.state(SUM, TYPES, values), term, 1, new BatchBuffer(4)),
        values.stream().map(value -> new BigDecimal(value - 1e15)).toList());
  }

  @Test
  void errorDoesNotGrowWithTheCount() {
    assertThat(fold.result(SUM, TYPES, Collections.nCopies(1_000_000, 0.1))).isEqualTo(100_000.0);
  }

  @RepeatedTest(20)
  void isNotFiniteOnlyWhereTheExactSumIsNot(RepetitionInfo repetition) {
    RandomFold order = new RandomFold(repetition.getCurrentRepetition());
    assertThat(order.result(SUM, TYPES, List.of(1.7e308, 1.7e308, -1.7e308))).isEqualTo(1.7e308);
    assertThat(order.result(SUM, TYPES, List.of(MAX_VALUE, MAX_VALUE)))
        .isEqualTo(POSITIVE_INFINITY);
    assertThat(order.result(new DoubleSum(true), TYPES, List.of(MAX_VALUE, MAX_VALUE)))
        .isEqualTo(MAX_VALUE);
    assertThat(order.result(SUM, TYPES, List.of(MAX_VALUE, MAX_VALUE, NEGATIVE_INFINITY)))
        .isEqualTo(NEGATIVE_INFINITY);
    assertThat(order.result(SUM, TYPES, List.of(POSITIVE_INFINITY, 1.0, NEGATIVE_INFINITY)))
        .isEqualTo(NaN);
    assertThat(order.result(SUM, TYPES, Arrays.asList(1.0, null, NaN))).isEqualTo(NaN);
    assertThat(order.result(SUM, TYPES, Arrays.asList(null, null))).isNull();
  }

  private static void assertBound(Column[] state, List<BigDecimal> inputs) {
    double result = (Double) RandomFold.finish(SUM, state);
    BigDecimal exact = inputs.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    if (Double.isInfinite(exact.doubleValue())) {
      assertThat(result).isEqualTo(exact.doubleValue());
      return;
    }
    BigDecimal magnitudes =
        inputs.stream().map(BigDecimal::abs).reduce(BigDecimal.ZERO, BigDecimal::add);
    assertThat(new BigDecimal(result).subtract(exact).abs())
        .isLessThanOrEqualTo(magnitudes.multiply(TOLERANCE));
  }
}
