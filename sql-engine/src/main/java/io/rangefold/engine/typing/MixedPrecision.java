package io.rangefold.engine.typing;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.function.DateCasts;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Values;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;

/**
 * Where timestamps with nanoseconds meet dates and other timestamps. Neither type holds all the
 * values of the other: one lacks digits, and the other ends in 2262. They meet in nanoseconds, with
 * the first and the last of these standing for all times beyond.
 *
 * <pre>
 * ns &lt; micros                         ns &lt; nearest_ns(micros)
 * micros &lt; '... 00:00:00.0000005'     micros &lt; TIMESTAMP '... 00:00:00.000001'
 * LEAST(ns, micros)                   within_ns(LEAST(ns, nearest_ns(micros)))
 * </pre>
 *
 * <p>Two times beyond the range would be equal so, and therefore each pair of values is compared in
 * a type of its own.
 */
public record MixedPrecision(Casts casts) {
  private static final Routine NEAREST = Routine.of(DateCasts.class, "nearestNanos");
  private static final Routine WITHIN = Routine.of(DateCasts.class, "withinNanos");

  /** Compares two values of which one at least is a date or timestamp. */
  RexNode compare(SqlOperator operator, RexNode first, RexNode second) {
    List<RexNode> both = withColumnPrecision(List.of(first, second));
    DataType common = Predicates.comparisonType(both);
    RexNode left = parsed(unchecked(both.get(0), both.get(1)), common);
    RexNode right = parsed(unchecked(both.get(1), both.get(0)), common);
    if (!hasNanos(right)) {
      left = rounded(left, operator.getKind().reverse());
    }
    if (!hasNanos(left)) {
      right = rounded(right, operator.getKind());
    }
    DataType type = Predicates.comparisonType(List.of(left, right));
    return casts.builder().makeCall(operator, nearest(left, type), nearest(right, type));
  }

  /** The nearest time will do for a comparison with one that has nanoseconds. */
  private static RexNode unchecked(RexNode value, RexNode other) {
    return hasNanos(other)
            && value instanceof RexCall call
            && call.op instanceof ScalarOperator function
            && function.body().equals(WITHIN)
        ? call.operands.get(0)
        : value;
  }

  /** Reads text that meets a timestamp as the type that keeps its digits, and its year. */
  private RexNode parsed(RexNode value, DataType type) {
    return type.kind().isTimestamp()
            && Constants.isConstant(value)
            && Constants.value(value) instanceof String text
        ? casts.to(value, TextParser.timestampType(text, type.kind().isZoned()))
        : value;
  }

  /** Casts a value, but gives a time beyond the range of nanoseconds the nearest within it. */
  public RexNode nearest(RexNode value, DataType type) {
    if (!type.kind().hasNanos()) {
      return casts.to(value, type);
    }
    RexNode typed = parsed(value, type);
    if (!isCoarse(typed)) {
      return casts.to(typed, type);
    }
    DataType coarse = DataType.timestamp(type.kind().isZoned(), false);
    RexNode micros = casts.to(typed, coarse);
    if (!Constants.isConstant(micros)) {
      return NEAREST.call(casts.builder(), "nearest_ns", type, micros);
    }
    Object time = Constants.value(micros);
    return casts.constant(
        type, time == null ? null : Values.box(type, 0, Nanos.nearest(Values.word(coarse, time))));
  }

  /**
   * A value for a column of a type. A constant beyond the range of nanoseconds is taken for an open
   * end, but such a value in the data is an error.
   */
  RexNode openEnded(RexNode value, DataType type) {
    return isFixed(value) ? nearest(value, type) : casts.to(value, type);
  }

  /** Guards a result that is one of some values, which {@link #nearest} may have changed. */
  RexNode checked(RexNode result, List<RexNode> values) {
    return hasNanos(result) && values.stream().anyMatch(value -> isCoarse(value) && !isFixed(value))
        ? WITHIN.call(casts.builder(), "within_ns", Types.of(result), result)
        : result;
  }

  /**
   * A parameter beside columns without nanoseconds loses its own, as it does when it is stored in
   * one. Java's clock has them, and a row must be found by the time with which it was written.
   */
  List<RexNode> withColumnPrecision(List<RexNode> values) {
    List<RexNode> columns = values.stream().filter(value -> !isFixed(value)).toList();
    if (columns.isEmpty() || columns.stream().anyMatch(MixedPrecision::hasNanos)) {
      return values;
    }
    return values.stream()
        .map(
            value ->
                value instanceof RexDynamicParam && hasNanos(value)
                    ? casts.to(value, DataType.timestamp(Types.of(value).kind().isZoned(), false))
                    : value)
        .toList();
  }

  /**
   * A constant as the microseconds that give the same answer in {@code micros comparison constant},
   * if there are such. A scan can skip chunks by a bound on a bare column.
   */
  private RexNode rounded(RexNode value, SqlKind comparison) {
    if (!hasNanos(value) || !Constants.isConstant(value) || Constants.value(value) == null) {
      return value;
    }
    DataType type = Types.of(value);
    long word = Values.word(type, requireNonNull(Constants.value(value)));
    boolean between = Nanos.rest(word) != 0;
    if (between && !SqlKind.ORDER_COMPARISON.contains(comparison)) {
      return value;
    }
    boolean up = comparison == SqlKind.LESS_THAN || comparison == SqlKind.GREATER_THAN_OR_EQUAL;
    DataType coarse = DataType.timestamp(type.kind().isZoned(), false);
    return casts.constant(
        coarse, Values.box(coarse, 0, Nanos.micros(word) + (between && up ? 1 : 0)));
  }

  private static boolean hasNanos(RexNode value) {
    return Types.of(value).kind().hasNanos();
  }

  private static boolean isCoarse(RexNode value) {
    return Types.of(value).kind().isDated() && !hasNanos(value);
  }

  private static boolean isFixed(RexNode value) {
    return Constants.isConstant(value) || value instanceof RexDynamicParam;
  }
}
