package io.rangefold.runtime.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.spill.Table;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares with the definitions, on pages so small that frames cross many of them. */
class WindowTest {
  private static final int PARTITION = 0;
  private static final int KEY = 1;
  private static final int NUMBER = 2;
  private static final int TEXT = 3;
  private static final int OFFSET = 4;
  private static final DataType BIGINT = DataType.BIGINT;
  private static final List<DataType> TYPES =
      List.of(BIGINT, BIGINT, BIGINT, DataType.VARCHAR, BIGINT);
  private static final List<SortKey> PARTITION_KEYS = List.of(SortKey.ascending(PARTITION, BIGINT));
  private static final Operand OFFSETS = new Operand.OfColumn(OFFSET);

  private final Random random = new Random(3);

  /** A row of a sorted partition. */
  private record Place(List<List<Object>> rows, int index, SortKey key) {
    long offset() {
      return (Long) rows.get(index).get(OFFSET);
    }

    /** How far another row lies after this one, where NULL is very far. */
    long distance(int other, Frame.Unit unit) {
      return unit == Frame.Unit.ROWS
          ? (long) other - index
          : coordinate(rows.get(other), key) - coordinate(rows.get(index), key);
    }

    List<Object> frame(Frame frame, int column) {
      List<Object> values = new ArrayList<>();
      for (int other = 0; other < rows.size(); other++) {
        long distance = distance(other, frame.unit());
        boolean peer = distance(other, Frame.Unit.RANGE) == 0;
        boolean excluded =
            switch (frame.exclusion()) {
              case NO_OTHERS -> false;
              case CURRENT_ROW -> other == index;
              case GROUP -> peer;
              case TIES -> peer && other != index;
            };
        if (!excluded
            && distance >= limit(frame.start(), frame.unit())
            && distance <= limit(frame.end(), frame.unit())) {
          values.add(rows.get(other).get(column));
        }
      }
      return values;
    }

    private long limit(Frame.Edge edge, Frame.Unit unit) {
      boolean stuck = unit == Frame.Unit.RANGE && rows.get(index).get(KEY) == null;
      return edge.direction() * (edge.offset() == null ? Long.MAX_VALUE : stuck ? 0 : offset());
    }
  }

  private record Check(WindowFunction function, Function<Place, Object> definition) {}

  @Test
  void everyFunctionMeetsItsDefinition() {
    for (int trial = 0; trial < 250; trial++) {
      check(Table.options(random, false));
    }
  }

  @Test
  void partitionsOnDiskGiveTheSameAnswers() {
    for (int trial = 0; trial < 120; trial++) {
      check(Table.options(random, true));
    }
  }

  @Test
  void theRankFilterKeepsTheLeadersAndDropsMostOthers() {
    Table table = table(5000, 3, 400);
    List<SortKey> order = List.of(new SortKey(KEY, BIGINT, true, false));
    List<WindowFunction> rank = List.of(new Ranking(Ranking.Kind.RANK));
    List<Integer> all = List.of(PARTITION, KEY, NUMBER, TEXT, OFFSET);
    Window window = new Window(table, all, PARTITION_KEYS, order, rank);
    List<List<Object>> many = Table.run(window, QueryOptions.defaults());
    List<List<Object>> few =
        Table.run(new RankWindow(window, OptionalInt.of(5), false), QueryOptions.defaults());
    assertThat(few).hasSizeLessThan(500);
    assertThat(few.stream().filter(row -> (Long) row.get(5) <= 5).toList())
        .isEqualTo(many.stream().filter(row -> (Long) row.get(5) <= 5).toList());
  }

  private void check(QueryOptions options) {
    Table table = table(random.nextInt(250), 1 << random.nextInt(5), 1 << random.nextInt(9));
    SortKey key = new SortKey(KEY, BIGINT, random.nextBoolean(), random.nextBoolean());
    Frame frame = frame();
    List<Check> checks =
        Stream.of(aggregates(frame), picks(frame), ranks()).flatMap(List::stream).toList();
    List<WindowFunction> functions = checks.stream().map(Check::function).toList();
    List<List<Object>> expected = new ArrayList<>();
    for (Object partition :
        table.rows().stream().map(row -> row.get(PARTITION)).distinct().sorted().toList()) {
      List<List<Object>> rows =
          table.rows().stream()
              .filter(row -> row.get(PARTITION).equals(partition))
              .sorted(Comparator.comparing(row -> coordinate(row, key)))
              .toList();
      for (int i = 0; i < rows.size(); i++) {
        Place place = new Place(rows, i, key);
        expected.add(checks.stream().map(check -> check.definition.apply(place)).toList());
      }
    }
    assertThat(
            Table.run(
                new Window(table, List.of(), PARTITION_KEYS, List.of(key), functions), options))
        .as("%s %s %s", frame, key, options)
        .containsExactlyElementsOf(expected);
  }

  private List<Check> aggregates(Frame frame) {
    List<Integer> number = List.of(NUMBER);
    List<DataType> type = List.of(BIGINT);
    AggregateFunction sum = Aggregates.find("SUM", type, BIGINT);
    AggregateFunction max = Aggregates.find("MAX", List.of(DataType.VARCHAR), DataType.VARCHAR);
    Function<Place, Stream<Long>> numbers =
        place -> present(place.frame(frame, NUMBER)).stream().map(Long.class::cast);
    return List.of(
        new Check(
            new FrameAggregate(Aggregates.find("COUNT", List.of(), BIGINT), List.of(), frame),
            place -> (long) place.frame(frame, KEY).size()),
        new Check(
            new FrameAggregate(sum, number, frame),
            place -> numbers.apply(place).reduce(Long::sum).orElse(null)),
        new Check(
            new FrameAggregate(max, List.of(TEXT), frame),
            place ->
                present(place.frame(frame, TEXT)).stream()
                    .max(Comparator.comparing(Object::toString))
                    .orElse(null)),
        new Check(
            new DistinctAggregate(sum, number, type, frame),
            place -> numbers.apply(place).distinct().reduce(Long::sum).orElse(null)),
        new Check(
            new HolisticAggregate(
                Aggregates.named("QUANTILE_DISC").holistic(new Call(type, BIGINT, Order.NONE)),
                number,
                type,
                false,
                frame),
            place -> median(numbers.apply(place))),
        new Check(
            new HolisticAggregate(
                Aggregates.named("QUANTILE_DISC").holistic(new Call(type, BIGINT, Order.NONE)),
                number,
                type,
                true,
                frame),
            place -> median(numbers.apply(place).distinct())));
  }

  private List<Check> picks(Frame frame) {
    boolean ignoreNulls = random.nextBoolean();
    boolean fromLast = random.nextBoolean();
    Picked text = new Picked(TEXT, DataType.VARCHAR, ignoreNulls);
    return List.of(
        new Check(
            new NthValue(text, OFFSETS, fromLast, frame),
            place -> nth(place.frame(frame, TEXT), place.offset(), fromLast, ignoreNulls, null)),
        new Check(
            new Lead(text, fromLast ? -1 : 1, OFFSETS, new Operand.OfColumn(TEXT)),
            place -> {
              List<Object> all = place.rows.stream().map(row -> row.get(TEXT)).toList();
              List<Object> side =
                  fromLast ? all.subList(0, place.index) : all.subList(place.index + 1, all.size());
              return nth(side, place.offset(), fromLast, ignoreNulls, all.get(place.index));
            }));
  }

  private static List<Check> ranks() {
    Frame upToPeers =
        new Frame(
            Frame.Unit.RANGE,
            new Frame.Edge(-1, null),
            new Frame.Edge(0, null),
            Frame.Exclusion.NO_OTHERS);
    Frame before =
        new Frame(Frame.Unit.RANGE, upToPeers.start(), upToPeers.end(), Frame.Exclusion.GROUP);
    return List.of(
        new Check(new Ranking(Ranking.Kind.ROW_NUMBER), place -> place.index + 1L),
        new Check(new Ranking(Ranking.Kind.RANK), place -> place.frame(before, KEY).size() + 1L),
        new Check(
            new Ranking(Ranking.Kind.DENSE_RANK),
            place -> place.frame(upToPeers, KEY).stream().distinct().count()),
        new Check(
            new Ranking(Ranking.Kind.CUME_DIST),
            place -> (double) place.frame(upToPeers, KEY).size() / place.rows.size()));
  }

  private Table table(int rows, int partitions, int keys) {
    long offset = 1L << random.nextInt(8);
    int jitter = random.nextInt(4) == 0 ? 50 : 1;
    int nullPercent = List.of(0, 20, 95).get(random.nextInt(3));
    Function<Object, Object> maybe = value -> random.nextInt(100) < nullPercent ? null : value;
    return new Table(
        TYPES,
        Stream.generate(
                () ->
                    Arrays.asList(
                        random.nextLong(1 + random.nextInt(partitions)),
                        random.nextInt(10) == 0 ? null : random.nextLong(keys),
                        maybe.apply(random.nextLong(30)),
                        maybe.apply("t" + random.nextInt(1000)),
                        offset + random.nextInt(jitter)))
            .limit(rows)
            .toList());
  }

  private Frame frame() {
    List<Frame.Edge> edges =
        List.of(
            new Frame.Edge(-1, null),
            new Frame.Edge(-1, OFFSETS),
            new Frame.Edge(0, null),
            new Frame.Edge(1, OFFSETS),
            new Frame.Edge(1, null));
    int start = random.nextInt(4);
    return new Frame(
        List.of(Frame.Unit.values()).get(random.nextInt(2)),
        edges.get(start),
        edges.get(random.nextInt(Math.max(1, start), 5)),
        List.of(Frame.Exclusion.values()).get(random.nextBoolean() ? 0 : random.nextInt(4)));
  }

  private static long coordinate(List<Object> row, SortKey key) {
    if (row.get(KEY) instanceof Long value) {
      return key.descending() ? -value : value;
    }
    return key.nullsFirst() ? Integer.MIN_VALUE : Integer.MAX_VALUE;
  }

  private static Object nth(
      List<Object> all, long place, boolean fromLast, boolean ignoreNulls, Object absent) {
    List<Object> values = ignoreNulls ? present(all) : all;
    return place > values.size()
        ? absent
        : values.get((int) (fromLast ? values.size() - place : place - 1));
  }

  private static Object median(Stream<Long> numbers) {
    List<Long> sorted = numbers.sorted().toList();
    return sorted.isEmpty() ? null : sorted.get((sorted.size() - 1) / 2);
  }

  private static List<Object> present(List<Object> values) {
    return values.stream().filter(Objects::nonNull).toList();
  }
}
