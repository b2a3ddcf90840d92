package io.rangefold.engine.function;

import io.rangefold.engine.type.Types;
import io.rangefold.runtime.function.DateFormat;
import io.rangefold.runtime.function.NumberTemplate;
import io.rangefold.runtime.function.TemplateReader;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The types of functions that take a format, where the overloads alone do not settle them. */
final class FormatCalls {
  private FormatCalls() {}

  /** A constant format that reads nanoseconds gives a type that holds them. */
  static String strptime(List<RexNode> operands) {
    String format = format(operands);
    return format != null && DateFormat.ofPercent(format).hasNanos() ? "strptime_ns" : "strptime";
  }

  static String toTimestamp(List<RexNode> operands) {
    String format = format(operands);
    return format != null && new TemplateReader(format).hasNanos()
        ? "to_timestamp_ns"
        : "to_timestamp";
  }

  /** A DECIMAL with the places of a constant format. */
  static DataType toNumber(List<RexNode> operands, DataType otherwise) {
    String format = format(operands);
    return format == null
        ? otherwise
        : DataType.decimal(
            DataType.MAX_DIGITS, Math.min(DataType.MAX_DIGITS, new NumberTemplate(format).scale()));
  }

  /** The format of {@code strftime} may come first, as in DuckDB. */
  static List<RexNode> formatLast(List<RexNode> operands) {
    if (operands.size() != 2) {
      return operands;
    }
    RexNode first = operands.get(0);
    boolean formatFirst =
        Types.of(operands.get(1)).kind().isDated()
            || (!Overloads.isUntyped(first) && Types.of(first).kind() == TypeKind.VARCHAR);
    return formatFirst ? List.of(operands.get(1), first) : operands;
  }

  /** {@code to_char} takes a value without a type for a time, and not for a number. */
  static List<RexNode> timeByDefault(
      List<RexNode> operands, BiFunction<RexNode, DataType, RexNode> cast) {
    return operands.size() == 2 && Overloads.isUntyped(operands.get(0))
        ? List.of(cast.apply(operands.get(0), DataType.TIMESTAMP), operands.get(1))
        : operands;
  }

  private static @Nullable String format(List<RexNode> operands) {
    return operands.size() == 2
            && Constants.isConstant(operands.get(1))
            && Constants.value(operands.get(1)) instanceof String format
        ? format
        : null;
  }
}
