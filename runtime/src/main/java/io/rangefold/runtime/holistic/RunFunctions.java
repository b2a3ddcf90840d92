package io.rangefold.runtime.holistic;

import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the aggregates that are functions of a run. */
public final class RunFunctions {
  private RunFunctions() {}

  /** The ORDER BY of a call. */
  public enum Order {
    /** None, or by the first argument. */
    ASCENDING,
    /** By the first argument, so that quantiles and ties of the mode count from the greatest. */
    DESCENDING,
    /** By something else. */
    OTHER
  }

  /**
   * Binds an aggregate to the types of a validated call.
   *
   * @param name in upper case
   * @return null if there is no such aggregate
   */
  public static @Nullable RunFunction find(
      String name, List<DataType> arguments, DataType result, Order order) {
    boolean descending = order == Order.DESCENDING;
    return switch (name) {
      case "FIRST" -> new EndOfRun(result, false, false);
      case "ANY_VALUE" -> new EndOfRun(result, false, true);
      case "LAST" -> new EndOfRun(result, true, false);
      case "STRING_AGG" -> new Concatenation(result);
      case "MODE" -> new Mode(result, order);
      case "MEDIAN", "QUANTILE_CONT" -> new Quantile(arguments.get(0), result, true, descending);
      case "QUANTILE_DISC" -> new Quantile(arguments.get(0), result, false, descending);
      default -> null;
    };
  }
}
