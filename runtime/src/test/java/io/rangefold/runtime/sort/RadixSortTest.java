package io.rangefold.runtime.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RadixSortTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 24, 25, 1000, 9000, 150_000})
  void sortsStablyWhateverTheSpread(int count) {
    SplittableRandom random = new SplittableRandom(count);
    List<IntToLongFunction> shapes =
        List.of(
            i -> random.nextLong(),
            i -> random.nextInt(7),
            i -> random.nextInt(5000) - 2500,
            i -> i / 3,
            i -> -i,
            i -> random.nextLong() >> random.nextInt(64),
            i -> i == 1 ? Long.MIN_VALUE : i == 5 ? Long.MAX_VALUE : random.nextInt(),
            i -> Double.doubleToLongBits(random.nextInt(100_000) / 997.0));
    for (IntToLongFunction shape : shapes) {
      long[] keys = IntStream.range(0, count).mapToLong(shape).toArray();
      int[] expected =
          IntStream.range(0, count)
              .boxed()
              .sorted(Comparator.comparingLong(i -> keys[i]))
              .mapToInt(i -> i)
              .toArray();
      try (Query query = new Query(QueryOptions.defaults(), new Cancellation())) {
        RadixSort sort = RadixSort.sort(query, keys, count, query.memory());
        assertThat(Arrays.copyOf(sort.order(), count)).isEqualTo(expected);
        assertThat(Arrays.copyOf(sort.keys(), count))
            .isEqualTo(Arrays.stream(keys).sorted().toArray());
      }
    }
  }
}
