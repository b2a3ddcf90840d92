package io.rangefold.engine.typing;

import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.aggregate.Argument;
import io.rangefold.runtime.aggregate.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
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

  private AggregateSyntax() {}

  /** One of these, or a built-in aggregate. */
  public static @Nullable AggregateDeclaration named(String name) {
    String upperCase = name.toUpperCase(Locale.ROOT);
    return ALL.stream()
        .filter(each -> each.names().contains(upperCase))
        .findAny()
        .orElse(Aggregates.named(name));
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
    if (function == COUNT_IF || function == REGR_COUNT) {
      return asFilteredCount(call, casts);
    } else if (function == APPROX_COUNT_DISTINCT) {
      return new Aggregation(Count.COUNT, true, call.arguments(), call.order(), call.filter());
    }
    return call;
  }

  /** The planner knows that COUNT of no rows is 0, and folds it over ranges. */
  private static Aggregation asFilteredCount(Aggregation call, Casts casts) {
    List<RexNode> conditions = new ArrayList<>();
    RexNode filter = call.filter();
    if (filter != null) {
      // AND goes on to its next operand after an unknown one.
      conditions.add(
          Risk.of(call.arguments()) == Risk.NONE
              ? filter
              : casts.builder().makeCall(SqlStdOperatorTable.IS_TRUE, filter));
    }
    for (RexNode argument : call.arguments()) {
      conditions.add(
          call.function() == COUNT_IF
              ? argument
              : casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, argument));
    }
    RexNode all = new Predicates(casts).combine(SqlStdOperatorTable.AND, conditions);
    List<RexNode> counted = call.distinct() ? call.arguments() : List.of();
    return new Aggregation(Count.COUNT, call.distinct(), counted, List.of(), all);
  }
}
