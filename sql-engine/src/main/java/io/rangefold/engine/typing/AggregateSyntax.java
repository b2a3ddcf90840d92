package io.rangefold.engine.typing;

import io.rangefold.engine.type.Types;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.aggregate.Argument;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.Count;
import io.rangefold.runtime.aggregate.Extreme;
import io.rangefold.runtime.aggregate.Leaders;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** What is written as an aggregate but has no function of its own, or is computed by another's. */
public final class AggregateSyntax {
  /** Its value follows from the grouping set alone. */
  public static final AggregateDeclaration GROUPING =
      AggregateDeclaration.named("GROUPING", "GROUPING_ID").takesMany(Argument.ANY).rewritten();

  private static final AggregateDeclaration COUNT_IF =
      AggregateDeclaration.named("COUNT_IF", "COUNTIF").takes(Argument.BOOLEAN).rewritten();
  private static final AggregateDeclaration REGR_COUNT =
      AggregateDeclaration.named("REGR_COUNT").takes(Argument.NUMBER, Argument.NUMBER).rewritten();
  private static final AggregateDeclaration APPROX_COUNT_DISTINCT =
      AggregateDeclaration.named("APPROX_COUNT_DISTINCT").rewritten();
  private static final List<AggregateDeclaration> ALL =
      List.of(GROUPING, COUNT_IF, REGR_COUNT, APPROX_COUNT_DISTINCT);

  /** What an aggregate means if it is given a count as one more argument. */
  private static final Map<AggregateDeclaration, AggregateDeclaration> WITH_COUNT =
      Map.of(
          Extreme.MIN,
          Leaders.MIN,
          Extreme.MAX,
          Leaders.MAX,
          Choice.ARG_MIN,
          Leaders.MIN_BY,
          Choice.ARG_MAX,
          Leaders.MAX_BY);

  private AggregateSyntax() {}

  /** One of these, or a built-in aggregate. */
  public static @Nullable AggregateDeclaration named(String name) {
    String upperCase = name.toUpperCase(Locale.ROOT);
    return ALL.stream()
        .filter(each -> each.names().contains(upperCase))
        .findAny()
        .orElse(Aggregates.named(name));
  }

  /** The form of an aggregate that takes so many arguments, if it has several. */
  public static AggregateDeclaration overload(AggregateDeclaration function, int arguments) {
    return arguments > function.arguments().size()
        ? WITH_COUNT.getOrDefault(function, function)
        : function;
  }

  /** All that {@link #named} finds, in lower case. */
  static List<String> names() {
    return Stream.concat(ALL.stream(), Aggregates.ALL.stream())
        .flatMap(each -> each.names().stream())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** The call that computes one whose arguments have been coerced. */
  static Aggregation rewrite(Aggregation call, Casts casts) {
    AggregateDeclaration function = call.function();
    if (function == COUNT_IF || function == REGR_COUNT || countsNestedValues(call)) {
      return asFilteredCount(call, casts);
    } else if (function == APPROX_COUNT_DISTINCT) {
      return new Aggregation(Count.COUNT, true, call.arguments(), call.order(), call.filter());
    } else if (function == Leaders.MIN_BY || function == Leaders.MAX_BY) {
      return withKeyFirst(call, casts);
    }
    return call;
  }

  /** Only whether they are NULL matters, which a file can tell without reading them. */
  private static boolean countsNestedValues(Aggregation call) {
    return call.function() == Count.COUNT
        && !call.distinct()
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof RexInputRef column
        && Types.of(column).isNested();
  }

  /** The function skips the rows without a key, and a filter skips those without a value. */
  private static Aggregation withKeyFirst(Aggregation call, Casts casts) {
    RexNode value = call.arguments().get(0);
    if (!call.order().isEmpty()) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "MIN_BY and MAX_BY with a count take no ORDER BY; to break ties, give a row of keys, as in MAX_BY(x, (y, z), 3)");
    }
    // Testing the operands of a strict expression lets each side of a join be tested by itself.
    List<RexNode> present =
        JoinScope.nullSources(value).stream().map(each -> isNotNull(each, casts)).toList();
    return new Aggregation(
        call.function(),
        call.distinct(),
        List.of(call.arguments().get(1), value, call.arguments().get(2)),
        List.of(),
        filterAnd(call, present, casts));
  }

  /** The planner knows that COUNT of no rows is 0, and folds it over ranges. */
  private static Aggregation asFilteredCount(Aggregation call, Casts casts) {
    List<RexNode> tests =
        call.function() == COUNT_IF
            ? call.arguments()
            : call.arguments().stream().map(each -> isNotNull(each, casts)).toList();
    List<RexNode> counted = call.distinct() ? call.arguments() : List.of();
    return new Aggregation(
        Count.COUNT, call.distinct(), counted, List.of(), filterAnd(call, tests, casts));
  }

  /** A call's filter, and then some tests of its arguments. Null if there are neither. */
  private static @Nullable RexNode filterAnd(Aggregation call, List<RexNode> tests, Casts casts) {
    List<RexNode> conditions = new ArrayList<>();
    RexNode filter = call.filter();
    if (filter != null) {
      // AND goes on to its next operand after an unknown one.
      conditions.add(
          Risk.of(call.arguments()) == Risk.NONE
              ? filter
              : casts.builder().makeCall(SqlStdOperatorTable.IS_TRUE, filter));
    }
    conditions.addAll(tests);
    return conditions.isEmpty()
        ? null
        : new Predicates(casts).combine(SqlStdOperatorTable.AND, conditions);
  }

  private static RexNode isNotNull(RexNode value, Casts casts) {
    return casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, value);
  }
}
