package io.rangefold.engine.typing;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.RowChoice;
import io.rangefold.planner.plan.RowChoice.Pick;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.EndOfRun;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The aggregates that return a value of one chosen row, as calls of a {@link RowChoice}. */
public final class RowChoices {
  private RowChoices() {}

  /** Whether this is ARG_MIN or ARG_MAX. */
  public static boolean isRanked(@Nullable AggregateDeclaration function) {
    return function == Choice.ARG_MIN || function == Choice.ARG_MAX;
  }

  /** Whether this is FIRST or LAST. */
  static boolean isEnd(AggregateDeclaration function) {
    return function == EndOfRun.FIRST || function == EndOfRun.LAST;
  }

  /** Whether IGNORE NULLS may be written with an aggregate. */
  public static boolean takesIgnoreNulls(@Nullable AggregateDeclaration function) {
    return function != null && (isEnd(function) || function == Choice.ANY_VALUE);
  }

  /** ARG_MIN or ARG_MAX by a row of keys, in which NULL is greater than any value. */
  public static Aggregation byRow(Aggregation call, List<RexNode> row, Casts casts) {
    boolean greatest = call.function() == Choice.ARG_MAX;
    List<SortKey> keys =
        row.stream().map(key -> new SortKey(casts.typed(key), greatest, greatest)).toList();
    return new Aggregation(
        Choice.ANY_VALUE,
        call.distinct(),
        call.arguments(),
        Expressions.concat(keys, call.order()),
        call.filter());
  }

  /**
   * Applies IGNORE NULLS, or the lack of it, to a checked call. A {@link RowChoice} skips the rows
   * whose first argument is NULL, so FIRST and LAST keep them by having TRUE in that place.
   */
  public static Aggregation treatingNulls(Aggregation call, boolean ignoreNulls, Casts casts) {
    if (!isEnd(call.function())) {
      return call;
    } else if (!call.order().isEmpty()) {
      return ignoreNulls ? call : keepingNulls(call, casts);
    } else if (!ignoreNulls) {
      return call;
    }
    RexNode filter = call.filter();
    RexNode present =
        casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, call.arguments().get(0));
    return new Aggregation(
        call.function(),
        call.distinct(),
        call.arguments(),
        List.of(),
        filter == null ? present : new Predicates(casts).onlyIf(filter, present));
  }

  static Aggregation keepingNulls(Aggregation call, Casts casts) {
    List<RexNode> arguments =
        List.of(casts.constant(DataType.BOOLEAN, true), call.arguments().get(0));
    return new Aggregation(
        call.function(), call.distinct(), arguments, call.order(), call.filter());
  }

  /** The operator whose operands are a call's arguments and then its keys, if it has one. */
  static @Nullable RowChoice operatorOf(Aggregation call) {
    AggregateDeclaration function = call.function();
    int arguments = call.arguments().size();
    boolean ordered = !call.order().isEmpty();
    if (isEnd(function) && (ordered || arguments > 1)) {
      Pick pick = function == EndOfRun.LAST ? Pick.LAST : Pick.FIRST;
      return new RowChoice(function.name(), 1, arguments - 1, call.keysAmongOperands(), pick);
    } else if (!isRanked(function) && function != Choice.ANY_VALUE) {
      return null;
    }
    List<RelFieldCollation> keys = new ArrayList<>(call.keysAmongOperands());
    if (isRanked(function)) {
      keys.add(0, new SortKey(call.arguments().get(1), function == Choice.ARG_MAX, false).on(1));
    }
    return new RowChoice(
        function.name(), arguments, 0, keys, ordered ? Pick.FIRST : Pick.ANY_FIRST);
  }
}
