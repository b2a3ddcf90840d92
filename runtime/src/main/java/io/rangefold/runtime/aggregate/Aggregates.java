package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in aggregates. */
public final class Aggregates {
  public static final List<AggregateDeclaration> ALL =
      Stream.of(
              Bitwise.DECLARATIONS,
              Choice.DECLARATIONS,
              Concatenation.DECLARATIONS,
              Count.DECLARATIONS,
              EndOfRun.DECLARATIONS,
              ExactProduct.DECLARATIONS,
              Extreme.DECLARATIONS,
              Histogram.DECLARATIONS,
              ListAggregate.DECLARATIONS,
              MedianDeviation.DECLARATIONS,
              Mode.DECLARATIONS,
              Quantile.DECLARATIONS,
              Shape.DECLARATIONS,
              Statistic.DECLARATIONS,
              Sums.DECLARATIONS)
          .flatMap(List::stream)
          .toList();

  private static final Map<String, AggregateDeclaration> BY_NAME =
      ALL.stream()
          .flatMap(each -> each.names().stream().map(name -> Map.entry(name, each)))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private Aggregates() {}

  /** The aggregate that has a name, in any case. */
  public static @Nullable AggregateDeclaration named(String name) {
    return BY_NAME.get(name.toUpperCase(Locale.ROOT));
  }

  /** Binds an aggregate to the types of a call. Returns null if none of that name merges. */
  public static @Nullable AggregateFunction find(
      String name, List<DataType> arguments, DataType result) {
    AggregateDeclaration declaration = named(name);
    return declaration == null
        ? null
        : declaration.merging(new Call(arguments, result, Order.NONE));
  }
}
