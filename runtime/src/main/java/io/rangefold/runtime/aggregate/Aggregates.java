package io.rangefold.runtime.aggregate;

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
      case "COUNT", "REGR_COUNT" -> new Count();
      case "COUNT_IF", "COUNTIF" -> new Filtered(new Count());
      case "SUM" -> sum(arguments.get(0), result, false);
      case "AVG" -> sum(arguments.get(0), result, true);
      case "MIN", "BOOL_AND", "EVERY" -> new Extreme(result, false);
      case "MAX", "BOOL_OR", "SOME" -> new Extreme(result, true);
      case "ARG_MIN", "MIN_BY" -> new Choice(arguments, -1);
      case "ARG_MAX", "MAX_BY" -> new Choice(arguments, 1);
      case "ANY_VALUE" -> new Choice(arguments, 0);
      case "SINGLE_VALUE" -> new SingleValue(result);
      default -> null;
    };
  }

  private static AggregateFunction sum(DataType argument, DataType result, boolean average) {
    return argument.kind().isFloating()
        ? new DoubleSum(average)
        : new ExactSum(argument.scale(), result);
  }
}
