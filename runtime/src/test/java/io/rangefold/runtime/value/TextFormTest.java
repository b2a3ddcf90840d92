package io.rangefold.runtime.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TextFormTest {
  private static final ZoneId ZONE = ZoneId.of("Europe/Amsterdam");

  @Test
  void everyValueReadsBackFromItsText() {
    roundTrips(DataType.BIGINT, random -> random.nextLong() >> random.nextInt(64));
    roundTrips(DataType.DOUBLE, random -> Double.longBitsToDouble(random.nextLong()));
    roundTrips(DataType.REAL, random -> Float.intBitsToFloat(random.nextInt()));
    roundTrips(
        DataType.decimal(18, 4),
        random -> BigDecimal.valueOf(random.nextLong() >> (5 + random.nextInt(59)), 4));
    roundTrips(
        DataType.decimal(38, 20),
        random -> new BigDecimal(new BigInteger(random.nextInt(126), random).negate(), 20));
    roundTrips(
        DataType.DATE, random -> LocalDate.ofEpochDay(random.nextInt() >> random.nextInt(20)));
    roundTrips(
        DataType.TIMESTAMP,
        random -> Values.box(DataType.TIMESTAMP, 0, random.nextLong() >> (1 + random.nextInt(20))));
    roundTrips(
        DataType.TIMESTAMPTZ,
        random -> Timestamps.toInstant(random.nextLong() >> (1 + random.nextInt(20))));
    roundTrips(
        DataType.INTERVAL,
        random ->
            new Interval(
                random.nextInt(99) - 49,
                random.nextInt(5) - 2,
                random.nextLong() >> random.nextInt(64)));
  }

  @Test
  void integersPrintAsTheJdkPrintsThemAroundEveryPowerOfTen() {
    for (int exponent = 0; exponent <= DataType.MAX_WORD_DIGITS; exponent++) {
      long power = Decimals.power(exponent);
      for (long value :
          new long[] {power - 1, power, -power, 1 - power, Long.MIN_VALUE, Long.MAX_VALUE}) {
        assertThat(TextForm.format(DataType.BIGINT, value, ZONE)).isEqualTo(Long.toString(value));
      }
    }
  }

  @Test
  void doublesPrintWithTheFewestDigits() {
    assertThat(TextForm.format(DataType.DOUBLE, Double.valueOf("2e23"), ZONE)).isEqualTo("2e+23");
    assertThat(TextForm.format(DataType.DOUBLE, 0.1 + 0.2, ZONE)).isEqualTo("0.30000000000000004");
    assertThat(TextForm.format(DataType.DOUBLE, 3e-6, ZONE)).isEqualTo("3e-06");
    assertThat(TextForm.format(DataType.REAL, 1.1f, ZONE)).isEqualTo("1.1");
  }

  @Test
  void digitsBecomeTheNearestDouble() {
    Random random = new Random(2);
    TextParser parser = new TextParser(DataType.DOUBLE, ZONE);
    for (int trial = 0; trial < 100_000; trial++) {
      String text =
          new BigInteger(1 + random.nextInt(80), random) + "e" + (random.nextInt(600) - 330);
      long word = parser.require(text.getBytes(UTF_8), 0, text.length());
      assertThat(Double.longBitsToDouble(word)).as(text).isEqualTo(Double.parseDouble(text));
    }
  }

  private static void roundTrips(DataType type, Function<Random, Object> values) {
    Random random = new Random(1);
    for (int trial = 0; trial < 5_000; trial++) {
      Object value = values.apply(random);
      assertThat(Conversions.convert(TextForm.format(type, value, ZONE), type, ZONE))
          .isEqualTo(value);
    }
  }
}
