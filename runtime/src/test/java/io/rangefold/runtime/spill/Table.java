package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Tuning;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Boxed rows as an operator, for the tests of spilling, sorting and windows. */
public record Table(List<DataType> types, List<List<Object>> rows) implements Operator {
  private static final List<DataType> TYPES =
      List.of(
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.VARCHAR,
          DataType.decimal(38, 0),
          DataType.INTERVAL);
  private static final double[] SPECIAL_DOUBLES = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  /** A column of row numbers, and then columns of random types, spreads and shares of NULL. */
  public static Table random(Random random, int columns, int rows) {
    List<DataType> types = new ArrayList<>(List.of(DataType.BIGINT));
    List<Supplier<Object>> makers = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      DataType type = TYPES.get(random.nextInt(TYPES.size()));
      int bits = List.of(1, 3, 20, 64).get(random.nextInt(4));
      int nullPercent = List.of(0, 0, 10, 90).get(random.nextInt(4));
      types.add(type);
      makers.add(() -> random.nextInt(100) < nullPercent ? null : value(random, type, bits));
    }
    return new Table(
        types,
        IntStream.range(0, rows)
            .mapToObj(
                row ->
                    Stream.concat(Stream.of((long) row), makers.stream().map(Supplier::get))
                        .toList())
            .toList());
  }

  /** Options with random threads and batches. */
  public static QueryOptions options(Random random, boolean spill) {
    int batchRows = List.of(1, 7, Batch.MAX_ROWS).get(random.nextInt(3));
    Tuning.FoldMethod fold = List.of(Tuning.FoldMethod.values()).get(random.nextInt(3));
    return QueryOptions.defaults()
        .withThreads(1 + random.nextInt(3))
        .withTuning(new Tuning(batchRows, Tuning.TakeMethod.AUTO, fold, spill));
  }

  public static List<List<Object>> run(Operator operator, QueryOptions options) {
    try (Query query = new Query(options, new Cancellation())) {
      return read(query, operator.open(query), operator.types());
    }
  }

  public static List<List<Object>> read(Query query, Source source, List<DataType> types) {
    Relation relation = Relation.collect(query, source, types, query.memory());
    return IntStream.range(0, relation.rows())
        .mapToObj(
            row ->
                IntStream.range(0, types.size())
                    .mapToObj(i -> Values.get(types.get(i), relation.column(i), row))
                    .toList())
        .toList();
  }

  @Override
  public Source open(Query query) {
    return new NumberedSource(query, rows.size()) {
      @Override
      protected Reader newReader() {
        return (from, count) ->
            new Batch(
                count,
                IntStream.range(0, types.size())
                    .mapToObj(i -> column(i, from, count))
                    .toArray(Column[]::new));
      }
    };
  }

  private Column column(int index, int from, int count) {
    ColumnBuilder builder = new ColumnBuilder(types.get(index).layout(), count);
    rows.subList(from, from + count)
        .forEach(row -> Values.add(types.get(index), builder, row.get(index)));
    return builder.build();
  }

  private static Object value(Random random, DataType type, int bits) {
    long number = random.nextLong() >> (Long.SIZE - bits);
    return switch (type.kind()) {
      case DOUBLE ->
          random.nextInt(8) == 0 ? SPECIAL_DOUBLES[random.nextInt(6)] : (double) number / 3;
      case VARCHAR -> "é\0".repeat(5 * random.nextInt(3)) + (number == 0 ? "" : number);
      case DECIMAL -> new BigDecimal(BigInteger.valueOf(number).shiftLeft(bits % 3 * 30));
      case INTERVAL ->
          new Interval(random.nextInt(2), 30 * random.nextInt(2), number * Interval.MICROS_PER_DAY);
      default -> number;
    };
  }
}
