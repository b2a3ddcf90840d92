package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.aggregate.Statistic.Formula;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the aggregates whose states merge. */
public final class Aggregates {
  private Aggregates() {}

  /**
   * Binds an aggregate to the types of a validated call.
   *
   * @param name in upper case
   * @return null if no aggregate of that name merges
   */
  public static @Nullable AggregateFunction find(
      String name, List<DataType> arguments, DataType result) {
    return switch (name) {
      case "COUNT" -> new Count();
      case "SUM" -> sum(arguments.get(0), result, false);
      case "AVG" -> sum(arguments.get(0), result, true);
      case "MIN", "BOOL_AND" -> new Extreme(result, false);
      case "MAX", "BOOL_OR" -> new Extreme(result, true);
      case "ARG_MIN" -> new Choice(arguments, -1);
      case "ARG_MAX" -> new Choice(arguments, 1);
      case "ANY_VALUE" -> anyValue(result);
      case "SINGLE_VALUE" -> new SingleValue(result);
      case "PRODUCT" ->
          arguments.get(0).kind().isInteger()
              ? new ExactProduct()
              : new DoubleProduct(arguments.get(0));
      case "BIT_AND" -> new Bitwise(result, Bitwise.Operation.AND);
      case "BIT_OR" -> new Bitwise(result, Bitwise.Operation.OR);
      case "BIT_XOR" -> new Bitwise(result, Bitwise.Operation.XOR);
      default -> Formula.named(name).map(formula -> new Statistic(formula, arguments)).orElse(null);
    };
  }

  public static AggregateFunction anyValue(DataType type) {
    return new Choice(List.of(type), 0);
  }

  private static AggregateFunction sum(DataType argument, DataType result, boolean average) {
    return switch (argument.kind()) {
      case REAL, DOUBLE -> new DoubleSum(average);
      case INTERVAL -> new IntervalSum(average);
      default -> new ExactSum(argument.scale(), result);
    };
  }
}
