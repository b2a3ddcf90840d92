package io.rangefold.runtime.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ShortestDigitsTest {
  @Test
  void aDoubleGetsItsNearestDigitsThatReadBack() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      double power = Math.pow(10, random.nextInt(19) - 4);
      double value =
          switch (i % 4) {
            case 0 -> (1 + random.nextDouble()) * power;
            case 1 -> -(1 + random.nextInt(10_000_000)) / 100.0;
            case 2 ->
                Math.scalb(1.0 + random.nextInt(1 << random.nextInt(20)), random.nextInt(40) - 16);
            default -> Math.nextUp(power);
          };

      assertThat(Doubles.shortest(value)).isEqualByComparingTo(byTrial(value));
    }
  }

  @Test
  void digitsThatADoubleLosesAreNotItsShortest() {
    assertThat(Doubles.isShortest(30000000000000004L, 17)).isTrue();
    assertThat(Doubles.isShortest(30000000000000003L, 17)).isFalse();
    assertThat(Doubles.isShortest(10000000000000001L, 17)).isFalse();
  }

  private static BigDecimal byTrial(double value) {
    for (int digits = 1; ; digits++) {
      BigDecimal rounded =
          new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.doubleValue() == value) {
        return rounded;
      }
    }
  }
}
