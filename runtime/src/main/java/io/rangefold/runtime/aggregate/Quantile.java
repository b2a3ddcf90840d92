package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The value a fraction of the way through the sorted run, found in linear time. The fraction is the
 * second argument, a DOUBLE, or else one half.
 *
 * @param continuous whether a place between two values is interpolated, where the type allows
 */
public record Quantile(DataType type, DataType resultType, boolean continuous, boolean descending)
    implements OrderStatistic {
  static final DataType FRACTIONS = DataType.list(DataType.DOUBLE);
  private static final Argument MEASURE =
      new Argument(
          "a number, date, time or INTERVAL",
          type ->
              type.kind().isDated() || type.equals(DataType.TIME)
                  ? type
                  : Argument.AMOUNT.coercion().apply(type),
          DataType.DOUBLE);
  private static final Argument FRACTION =
      new Argument("a fraction or a list of fractions", Quantile::fractionType, DataType.DOUBLE);

  static final List<AggregateDeclaration> DECLARATIONS =
      List.of(
          AggregateDeclaration.named("MEDIAN")
              .takes(MEASURE)
              .gives(types -> listedAsFractions(interpolatedType(types.get(0)), types))
              .is(Trait.QUANTILE)
              .holistic(call -> of(call, true)),
          AggregateDeclaration.named("QUANTILE_CONT", "PERCENTILE_CONT")
              .takes(MEASURE, FRACTION)
              .gives(types -> listedAsFractions(interpolatedType(types.get(0)), types))
              .is(Trait.QUANTILE, Trait.ORDERED_SET, Trait.FALLIBLE)
              .holistic(call -> of(call, true)),
          AggregateDeclaration.named(
                  "QUANTILE_DISC", "PERCENTILE_DISC", "QUANTILE", "APPROX_QUANTILE")
              .takes(Argument.ANY, FRACTION)
              .gives(types -> listedAsFractions(types.get(0), types))
              .is(Trait.QUANTILE, Trait.ORDERED_SET, Trait.FALLIBLE)
              .holistic(call -> of(call, false)));

  private static OrderStatistic of(Call call, boolean continuous) {
    boolean listed = isListed(call.arguments());
    Quantile quantile =
        new Quantile(
            call.argument(),
            listed ? call.result().element() : call.result(),
            continuous,
            call.order() == Order.DESCENDING);
    return listed ? new QuantileList(quantile) : quantile;
  }

  private static @Nullable DataType fractionType(DataType type) {
    if (type.kind() == TypeKind.LIST) {
      return type.element().kind().isNumber() ? FRACTIONS : null;
    }
    return type.kind().isNumber() ? DataType.DOUBLE : null;
  }

  private static boolean isListed(List<DataType> arguments) {
    return arguments.size() > 1 && arguments.get(1).isNested();
  }

  private static DataType listedAsFractions(DataType value, List<DataType> arguments) {
    return isListed(arguments) ? DataType.list(value) : value;
  }

  private static DataType interpolatedType(DataType type) {
    if (type.kind().isNumber()) {
      return DataType.DOUBLE;
    }
    return type.equals(DataType.DATE) ? DataType.TIMESTAMP : type;
  }

  @Override
  public List<DataType> valueTypes() {
    return List.of(type);
  }

  @Override
  public Places places(Query query, Sets sets, Reservation memory) {
    return new QuantilePlaces(query, this, sets, memory);
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Supplier<RankedRun> runs = RankedRun.over(query, arguments, List.of(type), memory);
    Column values = arguments.column(0);
    Column fractions = arguments.columns().length > 1 ? arguments.column(1) : null;
    return () -> {
      RankedRun run = runs.get();
      return (rows, from, to, results) -> {
        int size = run.load(rows, from, to);
        if (size == 0 || (fractions != null && fractions.isNull(rows[from]))) {
          results.addNull();
          return;
        }
        double place = place(check(fraction(fractions, rows[from])), size);
        int index = (int) place;
        int lower = run.rowOf(run.select(index), rows, from);
        int upper = place > index ? run.rowOf(run.next(index), rows, from) : lower;
        add(values, lower, upper, place, results);
      };
    };
  }

  /** Adds the result at a place, given the rows at the indexes on either side of it. */
  void add(Column values, int lower, int upper, double place, ColumnBuilder results) {
    if (interpolates()) {
      Interpolation.add(type, values, lower, values, upper, place - Math.floor(place), results);
    } else {
      results.add(values, lower);
    }
  }

  boolean interpolates() {
    return continuous && Interpolation.yields(resultType);
  }

  /** An index in the ascending run. */
  double place(double fraction, long size) {
    double last = (double) (size - 1);
    double place =
        interpolates() ? fraction * last : Math.max(0, Math.ceil(fraction * (double) size) - 1);
    return descending ? last - place : place;
  }

  static double fraction(@Nullable Column fractions, int row) {
    return fractions == null ? 0.5 : Double.longBitsToDouble(fractions.words()[row]);
  }

  static boolean isFraction(double value) {
    return value >= 0 && value <= 1;
  }

  static double check(double fraction) {
    if (!isFraction(fraction)) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "The fraction of a percentile must be between 0 and 1, not " + fraction);
    }
    return fraction;
  }
}
