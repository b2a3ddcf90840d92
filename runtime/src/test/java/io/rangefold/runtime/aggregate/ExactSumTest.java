package io.rangefold.runtime.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExactSumTest {
  private static final DataType WIDE = DataType.decimal(38, 0);
  private static final BigDecimal GREATEST = new BigDecimal("9".repeat(38));
  private static final ExactSum SUM = new ExactSum(0, WIDE);

  private final Random random = new Random(1);
  private final RandomFold fold = new RandomFold(1);

  @Test
  void sumsWordsExactly() {
    for (int trial = 0; trial < 500; trial++) {
      List<Long> values = Stream.generate(this::word).limit(random.nextInt(1, 3000)).toList();
      BigDecimal exact = values.stream().map(BigDecimal::new).reduce(BigDecimal::add).orElseThrow();
      assertThat(fold.result(SUM, List.of(DataType.BIGINT), values)).isEqualTo(exact);
    }
  }

  @Test
  void statesStayExactBeyond128BitsAndWhenRescaled() {
    for (int trial = 0; trial < 2000; trial++) {
      int bits = random.nextBoolean() ? 126 : random.nextInt(70);
      List<BigDecimal> values =
          Stream.generate(() -> random.nextInt(9) == 0 ? null : wide(bits)).limit(40).toList();
      List<BigInteger> present =
          values.stream().filter(Objects::nonNull).map(BigDecimal::toBigInteger).toList();
      BigInteger exact = present.stream().reduce(BigInteger.ZERO, BigInteger::add);
      Column[] state = fold.state(SUM, List.of(WIDE), values);
      assertThat(ExactSum.sum(state, 0)).isEqualTo(exact);

      long times = random.nextInt(1 << 30);
      Column[] repeated = SUM.repeat(state, new long[] {times}, 1, new BatchBuffer(3));
      assertThat(repeated[0].words()[0]).isEqualTo(times * present.size());
      assertThat(ExactSum.sum(repeated, 0)).isEqualTo(exact.multiply(BigInteger.valueOf(times)));

      BigDecimal operand = wide(random.nextInt(180 - bits > 126 ? 126 : 180 - bits));
      Column column = Values.column(WIDE, operand);
      assertThat(ExactSum.sum(SUM.multiply(state, column, 1, new BatchBuffer(3)), 0))
          .isEqualTo(exact.multiply(operand.toBigInteger()));
      assertThat(ExactSum.sum(SUM.shift(state, column, 1, new BatchBuffer(3)), 0))
          .isEqualTo(exact.add(operand.multiply(new BigDecimal(present.size())).toBigInteger()));
    }
  }

  @Test
  void onlyTheFinalSumCanOverflow() {
    List<BigDecimal> cancelling =
        Stream.concat(
                Collections.nCopies(9, GREATEST).stream(),
                Collections.nCopies(8, GREATEST.negate()).stream())
            .toList();
    assertThat(fold.result(SUM, List.of(WIDE), cancelling)).isEqualTo(GREATEST);
    assertThatThrownBy(() -> fold.result(SUM, List.of(WIDE), List.of(GREATEST, BigDecimal.ONE)))
        .hasMessageContaining("out of range for DECIMAL(38, 0)");
    ExactSum average = new ExactSum(0, DataType.DOUBLE);
    assertThat(fold.result(average, List.of(WIDE), Collections.nCopies(8, GREATEST)))
        .isEqualTo(1e38);
  }

  @Test
  void nullFactorLeavesNoInput() {
    Column[] state = fold.state(SUM, List.of(DataType.BIGINT), List.of(1L, 2L));
    Column absent = Values.column(DataType.BIGINT, null);
    assertThat(RandomFold.finish(SUM, SUM.multiply(state, absent, 1, new BatchBuffer(3)))).isNull();
    assertThat(RandomFold.finish(SUM, SUM.shift(state, absent, 1, new BatchBuffer(3)))).isNull();
  }

  private long word() {
    return switch (random.nextInt(4)) {
      case 0 -> Long.MIN_VALUE;
      case 1 -> Long.MAX_VALUE;
      default -> random.nextLong() >> random.nextInt(64);
    };
  }

  private BigDecimal wide(int bits) {
    BigDecimal magnitude = new BigDecimal(new BigInteger(bits, random));
    return random.nextBoolean() ? magnitude : magnitude.negate();
  }
}
