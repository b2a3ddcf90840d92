package io.rangefold.planner.order;

import static io.rangefold.planner.plan.AggregateTrait.COUNTS;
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
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate as a first stage, which groups any part of the rows, and a second, which puts those
 * groups together. A partial sum must not overflow where the whole would not.
 */
final class TwoStages {
  /** No join has enough pairs for a sum of such decimals to exceed 38 digits. */
  private static final int MAX_SUMMED_DIGITS = 24;

  /** Scaled down by this, the sum of any doubles is finite. */
  private static final double HEADROOM = 0x1p64;

  private final Aggregate whole;
  private final Planning planning;
  private final Map<Integer, RexNode> arguments = new HashMap<>();
  private final Map<Integer, AggregateCall> partials = new TreeMap<>();
  private final Map<Integer, RexNode> addends = new HashMap<>();
  private final Map<Integer, AggregateCall> totals = new TreeMap<>();
  private final Map<Integer, RexNode> results = new HashMap<>();

  private TwoStages(Aggregate whole, Planning planning) {
    this.whole = whole;
    this.planning = planning;
  }

  /** Returns null unless every call is a count, an extreme, or a sum or average of numbers. */
  static @Nullable TwoStages of(Aggregate whole, Planning planning) {
    TwoStages stages = new TwoStages(whole, planning);
    for (Map.Entry<Integer, AggregateCall> call : whole.calls().entrySet()) {
      RexNode result = stages.result(call.getValue());
      if (result == null) {
        return null;
      }
      stages.results.put(call.getKey(), stages.cast(result, planning.ref(call.getKey()).getType()));
    }
    return stages;
  }

  /** The first stage, over the whole aggregate's input. */
  Aggregate first() {
    return new Aggregate(Compute.of(whole.input(), arguments), whole.keys(), partials);
  }

  /** The whole aggregate's columns, from rows that have those of the first stage. */
  Plan second(Plan groups) {
    return Compute.of(
        new Aggregate(Compute.of(groups, addends), whole.sets(), whole.carried(), totals), results);
  }

  private @Nullable RexNode result(AggregateCall call) {
    SqlAggFunction function = call.getAggregation();
    if (MINIMUM.holdsFor(call) || MAXIMUM.holdsFor(call)) {
      return total(function, place(call, partials));
    } else if (call.isDistinct()) {
      return null;
    } else if (COUNTS.holdsFor(call)) {
      RexNode count = total(SUM, place(call, partials));
      return planning.coalesce(count, planning.rex().makeZeroLiteral(count.getType()));
    } else if (function.getKind() != SqlKind.SUM && function.getKind() != SqlKind.AVG) {
      return null;
    }
    RexNode argument = planning.ref(call.getArgList().get(0));
    if (SqlTypeUtil.isApproximateNumeric(argument.getType())) {
      return ofDoubles(call, argument);
    }
    return SqlTypeUtil.isExactNumeric(argument.getType())
            && argument.getType().getPrecision() <= MAX_SUMMED_DIGITS
        ? finish(call, total(SUM, partial(SUM, call, wide(argument))))
        : null;
  }

  /** A sum of BIGINT has 38 digits, and one of narrower integers only 19. */
  private RexNode wide(RexNode argument) {
    return SqlTypeUtil.isDecimal(argument.getType())
        ? argument
        : cast(argument, planning.type(SqlTypeName.BIGINT));
  }

  /** Where a partial sum is infinite, the total comes from the averages, which do not overflow. */
  private RexNode ofDoubles(AggregateCall call, RexNode argument) {
    RexNode sum = total(SUM, partial(SUM, call, argument));
    RexNode mean = planning.call(DIVIDE, partial(AVG, call, argument), number(HEADROOM));
    RexNode scaled =
        total(SUM, planning.call(MULTIPLY, mean, asDouble(partial(COUNT, call, argument))));
    return planning.call(
        CASE,
        planning.call(EQUALS, planning.call(MINUS, sum, sum), number(0)),
        finish(call, sum),
        planning.call(MULTIPLY, finish(call, scaled), number(HEADROOM)));
  }

  private RexNode finish(AggregateCall call, RexNode sum) {
    if (call.getAggregation().getKind() == SqlKind.SUM) {
      return sum;
    }
    RexNode count = total(SUM, partial(COUNT, call, planning.ref(call.getArgList().get(0))));
    RexNode any = planning.call(IS_NOT_NULL, sum);
    return planning.onlyIf(any, planning.call(DIVIDE, asDouble(sum), asDouble(count)));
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
