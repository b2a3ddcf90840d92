package io.rangefold.runtime.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.spill.Table;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SortTest {
  private final Random random = new Random(2);

  @Test
  void keysOfEveryTypeSortStably() {
    for (int trial = 0; trial < 300; trial++) {
      check(Table.random(random, 3, random.nextInt(600)), Integer.MAX_VALUE, false);
    }
  }

  @Test
  void spillingGivesTheSameOrder() {
    for (int trial = 0; trial < 100; trial++) {
      check(Table.random(random, 3, random.nextInt(600)), Integer.MAX_VALUE, true);
    }
  }

  @Test
  void theFirstRowsAreThoseOfAFullSort() {
    for (int trial = 0; trial < 150; trial++) {
      check(Table.random(random, 3, random.nextInt(3000)), 1 << random.nextInt(9), false);
    }
  }

  @Test
  void tiesTooLongForOneThreadAreBroken() {
    List<List<Object>> rows = new ArrayList<>();
    for (long i = 0; i < 80_000; i++) {
      rows.add(List.of(i, i % 2, "a long common prefix " + random.nextInt(3), random.nextLong()));
    }
    Table table =
        new Table(
            List.of(DataType.BIGINT, DataType.BIGINT, DataType.VARCHAR, DataType.BIGINT), rows);
    check(table, keys(table, 3), Integer.MAX_VALUE, QueryOptions.defaults());
  }

  @Test
  void theLastRowsOfARisingInputAreFound() {
    Table table =
        new Table(
            List.of(DataType.BIGINT, DataType.BIGINT),
            LongStream.range(0, 20_000).mapToObj(i -> List.<Object>of(i, i / 7)).toList());
    List<SortKey> keys = List.of(new SortKey(1, DataType.BIGINT, true, true));
    check(table, keys, 10, QueryOptions.defaults());
    check(table, keys, 600, QueryOptions.defaults());
  }

  private void check(Table table, int wanted, boolean spill) {
    check(table, keys(table, 1 + random.nextInt(3)), wanted, Table.options(random, spill));
  }

  private static void check(Table table, List<SortKey> keys, int wanted, QueryOptions options) {
    Comparator<List<Object>> order =
        keys.stream().map(SortTest::comparator).reduce(Comparator::thenComparing).orElseThrow();
    List<List<Object>> sorted = Table.run(new Sort(table, keys, query -> wanted), options);
    assertThat(sorted.stream().limit(wanted).toList())
        .as("%s", keys)
        .isEqualTo(table.rows().stream().sorted(order).limit(wanted).toList());
  }

  private List<SortKey> keys(Table table, int count) {
    List<SortKey> keys = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      keys.add(new SortKey(i, table.types().get(i), random.nextBoolean(), random.nextBoolean()));
    }
    return keys;
  }

  private static Comparator<List<Object>> comparator(SortKey key) {
    Comparator<Object> ascending =
        switch (key.type().kind()) {
          case DOUBLE -> Comparator.comparing(value -> (Double) value + 0.0);
          case VARCHAR -> Comparator.comparing(value -> (String) value);
          case INTERVAL -> Comparator.comparing(value -> length((Interval) value));
          default -> Comparator.comparing(value -> new BigDecimal(value.toString()));
        };
    Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
    return Comparator.comparing(
        row -> row.get(key.column()),
        key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
  }

  private static BigDecimal length(Interval interval) {
    return BigDecimal.valueOf((30L * interval.months() + interval.days()) * Interval.MICROS_PER_DAY)
        .add(BigDecimal.valueOf(interval.micros()));
  }
}
