package io.rangefold.engine.typing;

import io.rangefold.engine.type.NestedIntervals;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.Extreme;
import io.rangefold.runtime.aggregate.Leaders;
import io.rangefold.runtime.aggregate.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.calcite.rex.RexNode;

/** Makes an aggregate compare {@link NestedIntervals} as {@code =} does, or else refuses them. */
record ComparedArguments(NestedCalls calls) {
  private static final AggregateDeclaration HISTOGRAM =
      Objects.requireNonNull(Aggregates.named("HISTOGRAM"));

  Aggregation apply(Aggregation call, String name) {
    if (call.argumentsAndKeys().stream().map(Types::of).noneMatch(NestedIntervals::occurIn)) {
      return call;
    }
    AggregateDeclaration function = call.function();
    List<RexNode> arguments = new ArrayList<>(call.arguments());
    if (function == Extreme.MIN || function == Extreme.MAX) {
      function = function == Extreme.MIN ? Choice.ARG_MIN : Choice.ARG_MAX;
      arguments.add(arguments.get(0));
    }
    boolean distinct = call.distinct() && !function.is(Trait.IDEMPOTENT);
    for (int i = 0; i < arguments.size(); i++) {
      if (onlyCompares(function, i)) {
        arguments.set(i, calls.comparable(arguments.get(i)));
      } else if (distinct || returnsWhatItCompares(function)) {
        String use = name.toUpperCase(Locale.ROOT) + (distinct ? " with DISTINCT" : "");
        NestedIntervals.refuse(Types.of(arguments.get(i)), use);
      }
    }
    List<SortKey> order =
        call.order().stream().map(key -> key.with(calls.comparable(key.value()))).toList();
    return new Aggregation(function, distinct, arguments, order, call.filter());
  }

  private static boolean onlyCompares(AggregateDeclaration function, int argument) {
    return function.is(Trait.COUNTS)
        || (RowChoices.isRanked(function) && argument == 1)
        || (isKeyedLeaders(function) && argument == 0);
  }

  private static boolean returnsWhatItCompares(AggregateDeclaration function) {
    return function == HISTOGRAM
        || function.is(Trait.ORDERED_SET)
        || (function.is(Trait.QUANTILE) && !isKeyedLeaders(function));
  }

  private static boolean isKeyedLeaders(AggregateDeclaration function) {
    return function == Leaders.MIN_BY || function == Leaders.MAX_BY;
  }
}
