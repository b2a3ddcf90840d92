package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.io.Serializable;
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
    implements RunFunction, Serializable {
  private static final Argument MEASURE =
      new Argument(
          "a number, date, time or INTERVAL",
          type ->
              type.kind().isDated() || type.equals(DataType.TIME)
                  ? type
                  : Argument.AMOUNT.coercion().apply(type),
          DataType.DOUBLE);
  private static final Argument FRACTION =
      new Argument(
          "a fraction", type -> type.kind().isNumber() ? DataType.DOUBLE : null, DataType.DOUBLE);

  static final List<AggregateDeclaration> DECLARATIONS =
      List.of(
          AggregateDeclaration.named("MEDIAN")
              .takes(MEASURE)
              .gives(Quantile::interpolatedType)
              .is(Trait.QUANTILE)
              .holistic(call -> of(call, true)),
          AggregateDeclaration.named("QUANTILE_CONT", "PERCENTILE_CONT")
              .takes(MEASURE, FRACTION)
              .gives(Quantile::interpolatedType)
              .is(Trait.QUANTILE, Trait.ORDERED_SET, Trait.FALLIBLE)
              .holistic(call -> of(call, true)),
          AggregateDeclaration.named(
                  "QUANTILE_DISC", "PERCENTILE_DISC", "QUANTILE", "APPROX_QUANTILE")
              .takes(Argument.ANY, FRACTION)
              .is(Trait.QUANTILE, Trait.ORDERED_SET, Trait.FALLIBLE)
              .holistic(call -> of(call, false)));

  private static Quantile of(Call call, boolean continuous) {
    return new Quantile(
        call.argument(), call.result(), continuous, call.order() == Order.DESCENDING);
  }

  private static DataType interpolatedType(List<DataType> arguments) {
    DataType type = arguments.get(0);
    if (type.kind().isNumber()) {
      return DataType.DOUBLE;
    }
    return type.equals(DataType.DATE) ? DataType.TIMESTAMP : type;
  }

  @Override
  public boolean dependsOnOrder() {
    return false;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Supplier<RankedRun> runs = RankedRun.over(query, arguments, type, memory);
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
        if (interpolates()) {
          int upper = place > index ? run.rowOf(run.next(index), rows, from) : lower;
          Interpolation.add(type, values, lower, values, upper, place - index, results);
        } else {
          results.add(values, lower);
        }
      };
    };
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
