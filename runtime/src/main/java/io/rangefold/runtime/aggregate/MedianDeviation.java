package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Infinity;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * MAD: the median of the values' distances from their median, by two selections in linear time. It
 * is a DOUBLE for numbers, and an INTERVAL for dates and times.
 */
record MedianDeviation(DataType type, DataType resultType) implements RunFunction {
  private static final Argument POSITION =
      new Argument("a number, date or time", MedianDeviation::measured, DataType.DOUBLE);
  static final List<AggregateDeclaration> DECLARATIONS =
      List.of(
          AggregateDeclaration.named("MAD")
              .takes(POSITION)
              .gives(types -> types.get(0).kind().isNumber() ? DataType.DOUBLE : DataType.INTERVAL)
              .is(Trait.FALLIBLE)
              .holistic(call -> new MedianDeviation(call.argument(), call.result())));

  private static @Nullable DataType measured(DataType type) {
    if (type.kind().isNumber()) {
      return DataType.DOUBLE;
    }
    return type.kind().isDated() ? type.inMicros() : type.equals(DataType.TIME) ? type : null;
  }

  @Override
  public boolean dependsOnOrder() {
    return false;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Supplier<RankedRun> runs = RankedRun.over(query, arguments, List.of(type), memory);
    return () -> {
      RankedRun run = runs.get();
      return (rows, from, to, results) -> {
        int size = run.load(rows, from, to);
        if (size == 0) {
          results.addNull();
        } else if (type.kind().isNumber()) {
          results.addWord(Double.doubleToRawLongBits(ofNumbers(run, size)));
        } else {
          long micros = ofTimes(run, size);
          int days = (int) (micros / Interval.MICROS_PER_DAY);
          results.addWide(Interval.highWord(0, days), micros % Interval.MICROS_PER_DAY);
        }
      };
    };
  }

  private static double ofNumbers(RankedRun run, int size) {
    double center = medianNumber(run, size);
    run.replaceRanks(
        rank -> DoubleOrder.key(Double.doubleToRawLongBits(Math.abs(number(rank) - center))));
    return medianNumber(run, size);
  }

  private static double medianNumber(RankedRun run, int size) {
    double lower = number(run.select((size - 1) / 2));
    return size % 2 == 1 ? lower : Interpolation.between(lower, number(run.next(size / 2 - 1)), .5);
  }

  private static double number(long rank) {
    return Double.longBitsToDouble(DoubleOrder.bits(rank));
  }

  private static long ofTimes(RankedRun run, int size) {
    long center = medianTime(run, size);
    run.replaceRanks(time -> distance(time, center));
    long deviation = medianTime(run, size);
    if (Infinity.isTimestamp(deviation)) {
      throw Results.overflow("MAD", DataType.INTERVAL);
    }
    return deviation;
  }

  private static long medianTime(RankedRun run, int size) {
    long lower = run.select((size - 1) / 2);
    return size % 2 == 1 ? lower : Interpolation.betweenTimes(lower, run.next(size / 2 - 1), .5);
  }

  /** Infinite if either time is, or if it does not fit. */
  private static long distance(long time, long center) {
    long gap = Math.max(time, center) - Math.min(time, center);
    boolean endless = gap < 0 || Infinity.isTimestamp(time) || Infinity.isTimestamp(center);
    return endless ? Infinity.TIMESTAMP : gap;
  }
}
