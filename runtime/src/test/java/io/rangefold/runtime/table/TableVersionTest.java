package io.rangefold.runtime.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.memory.MemoryPool;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableVersionTest {
  private static final int ROWS = 150_000;
  private static final List<Integer> FIRST = List.of(0);

  private final Query query = new Query(QueryOptions.defaults().withThreads(3), new Cancellation());
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    query.close();
  }

  @Test
  void integersOfEveryWidthComeBackWithTheirNulls() {
    for (long span : new long[] {1, 256, 257, 65_536, 65_537, 1L << 32, (1L << 32) + 1}) {
      for (long base : new long[] {Long.MIN_VALUE, -3, Long.MAX_VALUE - span + 1}) {
        assertRoundTrip(
            DataType.BIGINT,
            values(
                3000,
                i -> i % 7 == 3 ? null : base + (i < 2 ? i * (span - 1) : random.nextLong(span))));
      }
    }
    assertRoundTrip(DataType.BIGINT, values(10, i -> i % 2 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE));
    assertRoundTrip(DataType.BIGINT, values(10, i -> null));
  }

  @Test
  void distinctValuesOfManyChunksAreEstimatedFromSome() {
    int rows = 50 * Chunk.MAX_ROWS;
    assertThat(load(DataType.BIGINT, values(rows, i -> i % 1000 * 977L)).distinct(0))
        .isCloseTo(1000, withinPercentage(15));
    assertThat(load(DataType.BIGINT, values(rows, i -> i / 4 * 977L)).distinct(0))
        .isCloseTo(rows / 4.0, withinPercentage(25));
  }

  @Test
  void wideValuesComeBackWhetherOrNotTheyFitOneWord() {
    DataType type = DataType.decimal(38, 0);
    assertRoundTrip(type, values(ROWS, i -> i % 5 == 0 ? null : BigDecimal.valueOf(-1 - i)));
    assertRoundTrip(
        type, values(100, i -> i % 5 == 0 ? null : BigDecimal.TEN.pow(30).add(new BigDecimal(i))));
    assertRoundTrip(DataType.INTERVAL, values(100, i -> i == 9 ? null : new Interval(i, -i, 5)));
    assertThat(bytes(load(type, values(ROWS, i -> BigDecimal.valueOf(i % 100)))))
        .isCloseTo(ROWS, withinPercentage(1));
  }

  @Test
  void repeatingTextSharesOneDictionaryAcrossChunksAndAppends() {
    List<Object> values = values(ROWS, i -> i % 11 == 0 ? null : "item-" + random.nextInt(20_000));
    List<Object> more = values(ROWS, i -> "item-" + random.nextInt(30_000));
    TableVersion table = load(DataType.VARCHAR, values).append(query, load(DataType.VARCHAR, more));
    values.addAll(more);

    assertThat(read(table)).isEqualTo(values);
    assertThat(TextColumn.uses(table.chunks(), 0).keySet())
        .singleElement()
        .matches(Dictionary::isDistinct);
  }

  @Test
  void textThatNeverRepeatsComesBack() {
    assertRoundTrip(DataType.VARCHAR, values(ROWS, i -> i % 11 == 0 ? null : "line " + i));
  }

  @Test
  void aFewRowsDoNotKeepALargeDictionaryAlive() {
    TableVersion large = load(DataType.VARCHAR, values(ROWS, i -> "line " + i));

    assertThat(
            bytes(
                large
                    .rowsFrom(query, ROWS - 3)
                    .append(query, load(DataType.VARCHAR, List.of("x")))))
        .isLessThan(200);
  }

  @Test
  void singleRowsAreMergedIntoFewChunks() {
    TableVersion table = TableVersion.empty(List.of(DataType.VARCHAR));
    List<Object> values = values(5000, i -> "v" + i % 10);
    for (Object value : values) {
      table = table.append(query, load(DataType.VARCHAR, List.of(value)));
    }

    assertThat(read(table)).isEqualTo(values);
    assertThat(table.chunks()).hasSizeLessThan(6);
  }

  @Test
  void aColumnIsKnownUniqueOnlyWhileItStrictlyAscends() {
    TableVersion table = load(DataType.BIGINT, values(ROWS, i -> (long) i));

    assertThat(table.facts(0, false).unique()).isTrue();
    assertThat(table.facts(0, false).max()).isEqualTo(ROWS - 1);
    TableVersion repeated = table.append(query, load(DataType.BIGINT, List.of(ROWS - 1L)));
    assertThat(repeated.facts(0, false).unique()).isFalse();
  }

  @Test
  void boundsSkipChunksButNeverNaN() {
    TableVersion table = load(DataType.DOUBLE, values(ROWS, i -> i == 5 ? Double.NaN : (double) i));
    List<ColumnBound> hints = List.of(new ColumnBound(0, ROWS - 1.0, null));

    List<Object> read =
        read(new TableScan(table, FIRST, hints, List.of(), Set.of()).open(query), table);

    assertThat(read).hasSizeLessThan(ROWS).contains(Double.NaN, ROWS - 1.0);
  }

  @Test
  void aKeyFilterIsDroppedWhileItRemovesNothing() {
    TableVersion table = load(DataType.BIGINT, values(ROWS, i -> (long) i));
    int[] tested = {0};
    Source source = TableScan.of(table, FIRST).open(query);
    source.addDynamicFilter(
        0,
        new DynamicFilter() {
          @Override
          public long min() {
            return 0;
          }

          @Override
          public long max() {
            return ROWS;
          }

          @Override
          public synchronized int select(long[] words, int count, int[] rows) {
            tested[0] += count;
            IntStream.range(0, count).forEach(i -> rows[i] = i);
            return count;
          }
        });

    assertThat(read(source, table)).hasSize(ROWS);
    assertThat(tested[0]).isBetween(1, ROWS / 5);
  }

  @Test
  void distinctValuesAreEstimated() {
    TableVersion table = load(DataType.BIGINT, values(ROWS, i -> i % 20_000 * 1000L));

    assertThat(table.distinct(0)).isCloseTo(20_000, withinPercentage(15));
  }

  @Test
  void editsChangeOnlyTheRowsAddressed() {
    List<Object> values = values(ROWS, i -> i % 9 == 0 ? null : "v" + i % 100);
    TableVersion table = load(DataType.VARCHAR, values);
    List<Object> addresses = read(TableScan.of(table, List.of(1)).open(query), DataType.BIGINT);
    List<Integer> hit =
        IntStream.range(0, ROWS).filter(i -> random.nextInt(3) == 0).boxed().toList();
    ConstantRows changes =
        ConstantRows.of(
            List.of(DataType.BIGINT, DataType.VARCHAR),
            hit.size(),
            (row, column) -> column == 0 ? addresses.get(hit.get(row)) : "new");

    hit.forEach(row -> values.set(row, "new"));
    assertThat(read(new TableEdit(query, table).update(FIRST, changes).apply())).isEqualTo(values);
    values.removeIf("new"::equals);
    assertThat(read(new TableEdit(query, table).delete(changes).apply())).isEqualTo(values);
  }

  @ParameterizedTest
  @ValueSource(strings = {"narrow", "wide", "double", "decimal", "few strings", "many strings"})
  void repeatedEditsKeepTheValuesAndTheirExactRange(String kind) {
    IntFunction<Object> draw =
        spread -> {
          long number = random.nextLong(-spread, 4L * spread);
          return switch (random.nextInt(8) == 0 ? "" : kind) {
            case "narrow" -> number;
            case "wide" -> number << 40;
            case "double" -> number / 8.0;
            case "decimal" ->
                BigDecimal.valueOf(number).scaleByPowerOfTen(spread > 90 ? 20 : 0).setScale(0);
            case "few strings" -> "s" + number;
            case "many strings" -> "s" + random.nextLong();
            default -> null;
          };
        };
    List<Object> values = values(12_000, i -> draw.apply(20));
    DataType type =
        switch (kind) {
          case "narrow", "wide" -> DataType.BIGINT;
          case "double" -> DataType.DOUBLE;
          case "decimal" -> DataType.decimal(38, 0);
          default -> DataType.VARCHAR;
        };
    TableVersion table = load(type, values);
    for (int round = 0; round < 30; round++) {
      TableVersion before = table;
      List<Object> old = new ArrayList<>(values);
      table =
          editAtRandom(table, values, () -> draw.apply(1 + random.nextInt(3) * random.nextInt(50)));
      assertThat(read(table)).isEqualTo(values);
      assertThat(read(before)).isEqualTo(old);
      TableVersion fresh = load(type, values);
      assertThat(table.nulls(0)).isEqualTo(fresh.nulls(0));
      if (!kind.equals("decimal")) {
        assertThat(List.of(table.min(0), table.max(0)))
            .isEqualTo(List.of(fresh.min(0), fresh.max(0)));
      }
    }
  }

  /** Updates or deletes some rows, which often hold the extremes, in a table and in a list. */
  private TableVersion editAtRandom(
      TableVersion table, List<Object> values, Supplier<Object> draw) {
    DataType type = table.types().get(0);
    List<Object> addresses = read(TableScan.of(table, List.of(1)).open(query), DataType.BIGINT);
    int share = 1 << random.nextInt(2, 12);
    List<Integer> hit =
        IntStream.range(0, values.size())
            .filter(
                i ->
                    random.nextInt(share) == 0
                        || (share < 64
                            && values.get(i) instanceof Number number
                            && number.doubleValue() == table.max(0)))
            .boxed()
            .toList();
    hit.forEach(row -> values.set(row, draw.get()));
    ConstantRows changes =
        ConstantRows.of(
            List.of(DataType.BIGINT, type),
            hit.size(),
            (row, column) -> (column == 0 ? addresses : values).get(hit.get(row)));
    if (random.nextInt(3) > 0) {
      return new TableEdit(query, table).update(FIRST, changes).apply();
    }
    for (int i = hit.size() - 1; i >= 0; i--) {
      values.remove((int) hit.get(i));
    }
    return new TableEdit(query, table).delete(changes).apply();
  }

  @Test
  void aUniqueIndexFindsAKeyAddedLongBeforeAndIgnoresNulls() {
    TableVersion table = TableVersion.empty(List.of(DataType.VARCHAR));
    UniqueIndex index = UniqueIndex.on(FIRST);
    for (int round = 0; round < 50; round++) {
      String prefix = round + ":";
      TableVersion added = load(DataType.VARCHAR, values(20, i -> i < 2 ? null : prefix + i));
      table = table.append(query, added);
      index = index.add(query, added, table, TableVersionTest::violation);
    }
    TableVersion again = load(DataType.VARCHAR, List.of("3:7"));
    TableVersion whole = table.append(query, again);
    UniqueIndex full = index;

    assertThatThrownBy(() -> full.add(query, again, whole, TableVersionTest::violation))
        .hasMessage("3:7");
  }

  private static RangefoldException violation(Batch key) {
    return new RangefoldException(
        ErrorCode.UNIQUE_VIOLATION, (String) Values.get(DataType.VARCHAR, key.column(0), 0));
  }

  private void assertRoundTrip(DataType type, List<Object> values) {
    assertThat(read(load(type, values))).isEqualTo(values);
  }

  private static List<Object> values(int count, IntFunction<Object> value) {
    return new ArrayList<>(IntStream.range(0, count).mapToObj(value).toList());
  }

  /** Each batch has a dictionary of its own, as computed text has. */
  private TableVersion load(DataType type, List<Object> values) {
    Source source =
        new NumberedSource(query, values.size()) {
          @Override
          protected Reader newReader() {
            return (from, count) ->
                new Batch(
                    count,
                    ConstantRows.of(List.of(type), count, (row, column) -> values.get(from + row))
                        .rows()
                        .columns());
          }
        };
    return TableVersion.load(query, source, List.of(type));
  }

  private List<Object> read(TableVersion table) {
    return read(TableScan.of(table, FIRST).open(query), table);
  }

  private List<Object> read(Source source, TableVersion table) {
    return read(source, table.types().get(0));
  }

  private List<Object> read(Source source, DataType type) {
    List<Object> values = new ArrayList<>();
    OrderedReader reader = new OrderedReader(query, source);
    for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
      for (int row = 0; row < batch.rows(); row++) {
        values.add(Values.get(type, batch.column(0), row));
        if (batch.column(0).isNull(row)) {
          assertThat(batch.column(0).words()[row]).isZero();
        }
      }
    }
    return values;
  }

  private static long bytes(TableVersion table) {
    MemoryPool pool = new MemoryPool(Long.MAX_VALUE);
    new Ledger(pool).newHolder().hold(List.of(table));
    return pool.used();
  }
}
