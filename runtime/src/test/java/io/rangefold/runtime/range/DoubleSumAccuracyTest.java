package io.rangefold.runtime.range;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.aggregate.DoubleSum;
import io.rangefold.runtime.exec.Tuning.FoldMethod;
import io.rangefold.runtime.type.DataType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds each group's sum to {@code 8 * 2^-52 * sum(|x|)} over its own inputs. */
class DoubleSumAccuracyTest {
  private static final int TRIALS = 20_000;
  private static final BigDecimal BOUND = new BigDecimal(8 * Math.ulp(1.0));
  private static final BigDecimal MAX = new BigDecimal(Double.MAX_VALUE);

  @Test
  void everyGroupMeetsTheBoundUnderEveryMethod() {
    for (int trial = 0; trial < TRIALS; trial++) {
      SplittableRandom random = new SplittableRandom(trial);
      int ordinals = 1 + random.nextInt(trial % 50 == 0 ? 300 : 70);
      int count = 2 + random.nextInt(trial % 50 == 25 ? 40 : 5);
      int[] starts = random.ints(count, 0, ordinals).toArray();
      int[] ends = IntStream.of(starts).map(start -> random.nextInt(start, ordinals + 1)).toArray();
      boolean forward = trial % 2 == 0;
      boolean real = trial % 8 >= 6;
      List<Number> values = values(random, forward ? ordinals : count, real);
      Folding folding =
          new Folding(
              real ? DataType.REAL : DataType.DOUBLE,
              values,
              Ranges.of(starts, ends, ordinals),
              forward);
      List<Object> structure = folding.results(new DoubleSum(false), FoldMethod.STRUCTURE);
      List<Object> scan = folding.results(new DoubleSum(false), FoldMethod.SCAN);
      List<List<Object>> groups = folding.groups();
      for (int group = 0; group < groups.size(); group++) {
        boolean repeats =
            group > 0
                && groups.get(group).equals(groups.get(group - 1))
                && sameAsPrevious(structure, group)
                && sameAsPrevious(scan, group);
        if (!repeats) {
          check(trial, groups.get(group), (Double) structure.get(group), (Double) scan.get(group));
        }
      }
    }
  }

  private static boolean sameAsPrevious(List<Object> sums, int group) {
    return Objects.equals(sums.get(group), sums.get(group - 1));
  }

  private static List<Number> values(SplittableRandom random, int count, boolean real) {
    double scale = Math.pow(10, real ? random.nextInt(-20, 20) : random.nextInt(-80, 81));
    int spread = random.nextInt(16);
    double[] oddities =
        switch (random.nextInt(6)) {
          case 0 -> new double[] {1.7e308, -1.7e308, 9e307};
          case 1 -> new double[] {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
          case 2 -> new double[] {scale * 1e30, scale * -1e30, scale * 1e-30, Double.MIN_VALUE};
          default -> new double[] {0, -0.0};
        };
    return Stream.generate(
            () ->
                random.nextInt(8) == 0
                    ? oddities[random.nextInt(oddities.length)]
                    : random.nextDouble(-1, 1) * scale * Math.pow(10, random.nextInt(spread + 1)))
        .limit(count)
        .map(value -> real ? (Number) Float.valueOf(value.floatValue()) : (Number) value)
        .toList();
  }

  private static void check(int trial, List<Object> group, Double... results) {
    double[] inputs = group.stream().mapToDouble(value -> ((Number) value).doubleValue()).toArray();
    double special = 0;
    BigDecimal exact = BigDecimal.ZERO;
    BigDecimal magnitude = BigDecimal.ZERO;
    for (double input : inputs) {
      if (Double.isFinite(input)) {
        BigDecimal value = new BigDecimal(input);
        exact = exact.add(value);
        magnitude = magnitude.add(value.abs());
      } else {
        special += input;
      }
    }
    for (Double result : results) {
      if (inputs.length == 0) {
        assertThat(result).as("trial %d", trial).isNull();
      } else if (special != 0) {
        assertThat(result).as("trial %d", trial).isEqualTo(Double.valueOf(special));
      } else if (exact.abs().compareTo(MAX) > 0) {
        assertThat(result)
            .as("trial %d", trial)
            .isEqualTo(exact.signum() * Double.POSITIVE_INFINITY);
      } else {
        assertThat(result).as("trial %d", trial).isFinite();
        assertThat(new BigDecimal(result).subtract(exact).abs())
            .as("trial %d", trial)
            .isLessThanOrEqualTo(magnitude.multiply(BOUND));
      }
    }
  }
}
