package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.List;
import java.util.function.Supplier;

/**
 * The list of the n greatest or least values, best first: {@code MAX(x, n)}. Given a key and a
 * value, as for {@code MAX_BY(value, key, n)}, rows are sorted by both and the values are listed.
 */
public record Leaders(List<DataType> valueTypes, boolean greatest) implements OrderStatistic {
  private static final Argument COUNT =
      new Argument(
          "a count", type -> type.kind().isInteger() ? DataType.BIGINT : null, DataType.BIGINT);
  public static final AggregateDeclaration MIN = declare("MIN_N", false, Argument.ANY, COUNT);
  public static final AggregateDeclaration MAX = declare("MAX_N", true, Argument.ANY, COUNT);
  public static final AggregateDeclaration MIN_BY =
      declare("MIN_N_BY", false, Argument.ANY, Argument.ANY, COUNT);
  public static final AggregateDeclaration MAX_BY =
      declare("MAX_N_BY", true, Argument.ANY, Argument.ANY, COUNT);

  private static AggregateDeclaration declare(String name, boolean greatest, Argument... taken) {
    return AggregateDeclaration.named(name)
        .takes(taken)
        .gives(types -> DataType.list(types.get(types.size() - 2)))
        .is(Trait.QUANTILE, Trait.FALLIBLE)
        .holistic(
            call ->
                new Leaders(List.copyOf(call.arguments().subList(0, taken.length - 1)), greatest));
  }

  @Override
  public DataType resultType() {
    return DataType.list(valueTypes.get(valueTypes.size() - 1));
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Supplier<RankedRun> runs = RankedRun.over(query, arguments, valueTypes, memory);
    NestedCodec element = new NestedCodec(resultType().element());
    Column values = arguments.column(valueTypes.size() - 1);
    Column limits = arguments.column(valueTypes.size());
    return () -> {
      RankedRun run = runs.get();
      Text list = new Text(memory);
      return (rows, from, to, results) -> {
        int size = run.load(rows, from, to);
        if (size == 0 || limits.isNull(rows[from])) {
          results.addNull();
          return;
        }
        int count = (int) Math.min(size, check(limits.words()[rows[from]]));
        int[] sorted = run.sortedRows(greatest ? size - count : 0, count, rows, from, to);
        list.clear();
        for (int i = 0; i < count; i++) {
          element.append(values, sorted[greatest ? count - 1 - i : i], list);
        }
        results.addBytes(list.bytes(), list.start(), list.end());
      };
    };
  }

  @Override
  public Places places(Query query, Sets sets, Reservation memory) {
    return new LeaderPlaces(this, sets, memory);
  }

  NestedCodec[] codecs() {
    return valueTypes.stream().map(NestedCodec::new).toArray(NestedCodec[]::new);
  }

  /** For one of the values, which must take one word. */
  Ranks ranks(int value) {
    return new Ranks(new Extreme(valueTypes.get(value), greatest));
  }

  static long check(long limit) {
    if (limit < 1) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "The number of values that an aggregate lists must be positive, not " + limit);
    }
    return limit;
  }
}
