package io.rangefold.runtime.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.Int128;
import java.math.BigInteger;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  private static final BigInteger LIMIT = BigInteger.TEN.pow(38);

  private final Random random = new Random(1);

  @Test
  void multiplyingByADivisorsNumbersDivides() {
    for (int trial = 0; trial < 20_000; trial++) {
      long divisor =
          trial < 63 ? 1L << trial : Math.max(1, random.nextLong() >>> (1 + random.nextInt(63)));
      Divisor by = Divisor.of(divisor);
      for (long value :
          new long[] {
            random.nextLong() >> random.nextInt(64),
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            divisor - 1,
            -divisor
          }) {
        assertThat(Arithmetic.divideBy(value, by.multiplier(), by.shift()))
            .isEqualTo(value / divisor);
      }
    }
  }

  @Test
  void wideResultsAreExactOrErrors() {
    for (int trial = 0; trial < 20_000; trial++) {
      BigInteger left = decimal();
      BigInteger right = decimal();
      check(left.add(right), WideArithmetic::addChecked, left, right);
      check(left.subtract(right), WideArithmetic::subtractChecked, left, right);
      check(left.multiply(right), WideArithmetic::multiplyChecked, left, right);
      assertThat(Comparisons.lessWide(Int128.of(left), Int128.of(right)))
          .isEqualTo(left.compareTo(right) < 0 ? 1 : 0);
    }
  }

  private BigInteger decimal() {
    BigInteger size =
        new BigInteger(random.nextInt(140), random).min(LIMIT.subtract(BigInteger.ONE));
    return random.nextBoolean() ? size : size.negate();
  }

  private static void check(
      BigInteger exact, BinaryOperator<Int128> operator, BigInteger left, BigInteger right) {
    String outcome;
    try {
      outcome = operator.apply(Int128.of(left), Int128.of(right)).toString();
    } catch (RangefoldException e) {
      outcome = e.code().sqlState();
    }
    assertThat(outcome)
        .isEqualTo(exact.abs().compareTo(LIMIT) < 0 ? Int128.of(exact).toString() : "22003");
  }
}
