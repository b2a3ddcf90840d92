package io.rangefold.planner.order;

import static io.rangefold.planner.plan.AggregateTrait.COUNTS;
import static io.rangefold.planner.plan.AggregateTrait.IDEMPOTENT;
import static io.rangefold.planner.plan.AggregateTrait.MAXIMUM;
import static io.rangefold.planner.plan.AggregateTrait.MINIMUM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AVG;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.CASE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.COUNT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.DIVIDE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MINUS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MULTIPLY;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.SUM;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate as a first stage, which groups any part of the rows, and a second, which puts those
 * groups together. A partial sum must not overflow where the whole would not.
 */
final class TwoStages {
  private static final int MAX_DIGITS = 38;

  /** No join has enough pairs for a sum of such decimals to exceed 38 digits. */
  private static final int MAX_SUMMED_DIGITS = 24;

  /** Times a count, these fit in 38 digits. */
  private static final int MAX_WEIGHED_DIGITS = 19;

  /** Scaled down by this, the sum of any doubles is finite. */
  private static final double HEADROOM = 0x1p64;

  private final Aggregate whole;
  private final Planning planning;
  private final Map<Integer, RexNode> arguments = new HashMap<>();
  private final Map<Integer, AggregateCall> partials = new TreeMap<>();
  private final Map<Integer, RexNode> addends = new HashMap<>();
  private final Map<Integer, AggregateCall> totals = new TreeMap<>();
  private final Map<Integer, RexNode> results = new HashMap<>();

  TwoStages(Aggregate whole, Planning planning) {
    this.whole = whole;
    this.planning = planning;
  }

  /**
   * Computes a column by a call in the first stage. Returns false unless that is a count, an
   * extreme, or a sum or average of numbers.
   */
  boolean addEarly(int column, AggregateCall call) {
    return add(column, result(call));
  }

  /**
   * Computes a column in the second stage alone, where each row stands for as many as its group had
   * in the first. Returns false if the call cannot weigh its rows.
   */
  boolean addLate(int column, AggregateCall call) {
    if (ignoresRepeats(call)) {
      totals.put(column, call);
      return true;
    } else if (COUNTS.holdsFor(call)) {
      return add(column, orZero(weighedCount(call)));
    } else if (!isSum(call, MAX_WEIGHED_DIGITS)) {
      return false;
    }
    RexNode value = planning.ref(call.getArgList().get(0));
    Supplier<RexNode> count = () -> weighedCount(call);
    if (SqlTypeUtil.isApproximateNumeric(value.getType())) {
      RexNode scaled = planning.call(DIVIDE, asDouble(value), number(HEADROOM));
      RexNode weight = asDouble(weight());
      return add(
          column,
          ofDoubles(
              call, weighed(call, asDouble(value), weight), weighed(call, scaled, weight), count));
    }
    return add(
        column,
        ofExact(call, weighed(call, asDecimal(summand(call, value)), asDecimal(weight())), count));
  }

  static boolean ignoresRepeats(AggregateCall call) {
    return call.isDistinct() || IDEMPOTENT.holdsFor(call);
  }

  private boolean add(int column, @Nullable RexNode result) {
    if (result != null) {
      results.put(column, cast(result, planning.ref(column).getType()));
    }
    return result != null;
  }

  Aggregate first(Plan rows, ImmutableBitSet keys) {
    return new Aggregate(Compute.of(rows, arguments), keys, partials);
  }

  /** The whole aggregate's columns, from rows that have those of the first stage. */
  Plan second(Plan groups) {
    return Compute.of(
        new Aggregate(Compute.of(groups, addends), whole.sets(), whole.carried(), totals), results);
  }

  private @Nullable RexNode result(AggregateCall call) {
    if (MINIMUM.holdsFor(call) || MAXIMUM.holdsFor(call)) {
      return total(call.getAggregation(), place(call, partials));
    } else if (COUNTS.holdsFor(call) && !call.isDistinct()) {
      return orZero(total(SUM, place(call, partials)));
    } else if (!isSum(call, MAX_SUMMED_DIGITS)) {
      return null;
    }
    RexNode value = planning.ref(call.getArgList().get(0));
    Supplier<RexNode> count = () -> total(SUM, partial(COUNT, call, value));
    if (SqlTypeUtil.isApproximateNumeric(value.getType())) {
      RexNode mean = planning.call(DIVIDE, partial(AVG, call, value), number(HEADROOM));
      RexNode scaled = planning.call(MULTIPLY, mean, asDouble(partial(COUNT, call, value)));
      return ofDoubles(call, total(SUM, partial(SUM, call, value)), total(SUM, scaled), count);
    }
    // A sum of BIGINT has 38 digits, and one of narrower integers only 19.
    RexNode wide =
        SqlTypeUtil.isDecimal(value.getType())
            ? summand(call, value)
            : cast(value, planning.type(SqlTypeName.BIGINT));
    return ofExact(call, total(SUM, partial(SUM, call, wide)), count);
  }

  private boolean isSum(AggregateCall call, int maxDigits) {
    if (call.isDistinct()
        || !call.getAggregation().getKind().belongsTo(List.of(SqlKind.SUM, SqlKind.AVG))) {
      return false;
    }
    RelDataType type = planning.ref(call.getArgList().get(0)).getType();
    return SqlTypeUtil.isApproximateNumeric(type)
        || (SqlTypeUtil.isExactNumeric(type)
            && type.getPrecision() <= maxDigits
            && type.getPrecision() + droppedScale(call) < MAX_DIGITS);
  }

  /** AVG sums decimals without their points, and the two stages must round as it does. */
  private int droppedScale(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.AVG
        ? planning.ref(call.getArgList().get(0)).getType().getScale()
        : 0;
  }

  private RexNode summand(AggregateCall call, RexNode exact) {
    int scale = droppedScale(call);
    if (scale == 0) {
      return exact;
    }
    RexNode unit =
        planning.rex().makeExactLiteral(BigDecimal.TEN.pow(scale), decimal(scale + 1, 0));
    return cast(planning.call(MULTIPLY, exact, unit), decimal(exact.getType().getPrecision(), 0));
  }

  private RexNode ofExact(AggregateCall call, RexNode sum, Supplier<RexNode> count) {
    int scale = droppedScale(call);
    return finish(
        call,
        sum,
        scale == 0
            ? count
            : () -> planning.call(MULTIPLY, asDouble(count.get()), number(Math.pow(10, scale))));
  }

  /** Where a part of a sum has overflowed, the result comes from the sum that was scaled down. */
  private RexNode ofDoubles(
      AggregateCall call, RexNode sum, RexNode scaled, Supplier<RexNode> count) {
    return planning.call(
        CASE,
        planning.call(EQUALS, planning.call(MINUS, sum, sum), number(0)),
        finish(call, sum, count),
        planning.call(MULTIPLY, finish(call, scaled, count), number(HEADROOM)));
  }

  private RexNode finish(AggregateCall call, RexNode sum, Supplier<RexNode> count) {
    return call.getAggregation().getKind() == SqlKind.SUM
        ? sum
        : planning.onlyIf(
            planning.call(IS_NOT_NULL, sum),
            planning.call(DIVIDE, asDouble(sum), asDouble(count.get())));
  }

  /** The rows of a group of the first stage. A row that an outer join has padded counts once. */
  private RexNode weight() {
    RelDataType type = planning.type(SqlTypeName.BIGINT);
    return planning.coalesce(
        place(Calls.of(COUNT, type), partials),
        planning.rex().makeExactLiteral(BigDecimal.ONE, type));
  }

  private RexNode weighed(AggregateCall call, RexNode value, RexNode weight) {
    return filteredSum(call, planning.call(MULTIPLY, value, weight));
  }

  private RexNode weighedCount(AggregateCall call) {
    List<RexNode> present =
        planning.refs(call.getArgList()).stream()
            .map(value -> planning.call(IS_NOT_NULL, value))
            .toList();
    return filteredSum(
        call, present.isEmpty() ? weight() : planning.onlyIf(planning.and(present), weight()));
  }

  private RexNode filteredSum(AggregateCall model, RexNode value) {
    return place(
        Calls.of(SUM, typeOf(SUM, value), planning.columnFor(value, addends))
            .withFilter(model.filterArg),
        totals);
  }

  private RexNode orZero(RexNode count) {
    return planning.coalesce(count, planning.rex().makeZeroLiteral(count.getType()));
  }

  private RexNode asDecimal(RexNode value) {
    return cast(value, decimal(value.getType().getPrecision(), value.getType().getScale()));
  }

  private RelDataType decimal(int precision, int scale) {
    return planning.cluster().getTypeFactory().createSqlType(SqlTypeName.DECIMAL, precision, scale);
  }

  private RexNode partial(SqlAggFunction function, AggregateCall model, RexNode argument) {
    RelDataType type = typeOf(function, argument);
    return place(
        Calls.of(function, type, planning.columnFor(argument, arguments))
            .withFilter(model.filterArg),
        partials);
  }

  private RexNode total(SqlAggFunction function, RexNode partial) {
    RelDataType type = function.equals(SUM) ? typeOf(SUM, partial) : partial.getType();
    return place(Calls.of(function, type, planning.columnFor(partial, addends)), totals);
  }

  private RexNode place(AggregateCall call, Map<Integer, AggregateCall> calls) {
    int column =
        calls.keySet().stream()
            .filter(known -> call.equals(calls.get(known)))
            .findAny()
            .orElseGet(
                () ->
                    planning.newColumn(
                        call.getAggregation().getName().toLowerCase(Locale.ROOT), call.getType()));
    calls.put(column, call);
    return planning.ref(column);
  }

  private RelDataType typeOf(SqlAggFunction function, RexNode argument) {
    return function.inferReturnType(
        planning.cluster().getTypeFactory(), List.of(argument.getType()));
  }

  private RexNode number(double value) {
    return planning.rex().makeApproxLiteral(value, planning.type(SqlTypeName.DOUBLE));
  }

  private RexNode asDouble(RexNode value) {
    return cast(value, planning.type(SqlTypeName.DOUBLE));
  }

  private RexNode cast(RexNode value, RelDataType type) {
    return planning
        .simplifier()
        .simplify(planning.rex().makeAbstractCast(planning.nullable(type), value, false));
  }
}
