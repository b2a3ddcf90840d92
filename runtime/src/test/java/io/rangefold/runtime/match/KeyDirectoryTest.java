package io.rangefold.runtime.match;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.column.Column;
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
import org.junit.jupiter.params.provider.CsvSource;

class KeyDirectoryTest {
  private static final int BOUNDS = 3000;

  @ParameterizedTest
  @CsvSource({
    "0, 1",
    "1, 1",
    "5, 1",
    "5, 3",
    "300, 1",
    "300, 90",
    "9000, 1",
    "40000, 3",
    "9000, 700"
  })
  void findsEachBoundAmongTheSortedKeysOfItsCluster(int rows, int clusters) {
    SplittableRandom random = new SplittableRandom(rows + clusters);
    List<IntToLongFunction> shapes =
        List.of(
            i -> random.nextLong(),
            i -> random.nextInt(7),
            i -> random.nextInt(rows + 1) * 1_000_000L,
            i -> i / 3,
            i -> -i,
            i -> random.nextInt(100) == 0 ? random.nextLong() : 42,
            i -> random.nextLong() >> random.nextInt(64),
            i -> random.nextBoolean() ? Long.MIN_VALUE + i % 3 : Long.MAX_VALUE - i % 3);
    for (IntToLongFunction shape : shapes) {
      long[] keys = IntStream.range(0, rows).mapToLong(shape).toArray();
      long[] bounds = new long[BOUNDS];
      Arrays.setAll(bounds, i -> shape.applyAsLong(random.nextInt(rows + 1)) + i % 3 - 1);
      Rows probes = new Rows(bounds, clustersOf(BOUNDS, clusters, random));
      int[] mixed = clustersOf(rows, clusters, random);
      check(new Rows(keys, mixed), clusters, probes, random.nextBoolean() ? 2 : BOUNDS * 100);
      if (mixed != null) {
        int[] rising =
            Arrays.stream(mixed)
                .boxed()
                .sorted(Integer::compareUnsigned)
                .mapToInt(i -> i)
                .toArray();
        check(new Rows(keys, rising), clusters, probes, BOUNDS);
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Rows(long[] values, int[] clusters) {
    int cluster(int row) {
      return clusters == null ? 0 : clusters[row];
    }
  }

  private static int[] clustersOf(int rows, int clusters, SplittableRandom random) {
    return clusters == 1 ? null : random.ints(rows, Clusters.NONE, clusters).toArray();
  }

  private static void check(Rows keys, int clusters, Rows probes, int expectedSearches) {
    int[] expected =
        IntStream.range(0, keys.values.length)
            .filter(row -> keys.cluster(row) != Clusters.NONE)
            .boxed()
            .sorted(
                Comparator.comparingInt(keys::cluster).thenComparingLong(row -> keys.values[row]))
            .mapToInt(row -> row)
            .toArray();
    try (Query query = new Query(QueryOptions.defaults(), new Cancellation())) {
      KeyOrder order =
          KeyOrder.of(
              query, keys.values, keys.clusters, keys.values.length, clusters, query.memory());
      Column rows =
          Column.ofWords(IntStream.range(0, keys.values.length).asLongStream().toArray(), null);
      long[] moved = order.arrangement().apply(query, rows, order.size(), query.memory()).words();
      assertThat(Arrays.stream(moved, 0, order.size()).mapToInt(Math::toIntExact).toArray())
          .isEqualTo(expected);
      KeyDirectory directory = new KeyDirectory(query, order, expectedSearches, query.memory());
      for (boolean after : List.of(false, true)) {
        int[] found = new int[BOUNDS];
        directory.new Search().find(probes.clusters, probes.values, 0, BOUNDS, after, found);
        assertThat(found)
            .isEqualTo(
                IntStream.range(0, BOUNDS)
                    .map(i -> place(keys, expected, probes, i, after))
                    .toArray());
      }
    }
  }

  private static int place(Rows keys, int[] order, Rows probes, int probe, boolean after) {
    int low = 0;
    for (int high = order.length; low < high; ) {
      int middle = (low + high) >>> 1;
      int sign = Integer.compare(keys.cluster(order[middle]), probes.cluster(probe));
      sign = sign != 0 ? sign : Long.compare(keys.values[order[middle]], probes.values[probe]);
      if (sign < 0 || (sign == 0 && after)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
