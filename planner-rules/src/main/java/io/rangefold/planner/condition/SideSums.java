package io.rangefold.planner.condition;

import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum as the difference of one sum for each side, in a type that holds them both. {@code
 * a.s - b.e + a.e - b.s} is {@code (a.s + a.e) - (b.e + b.s)}.
 *
 * @param own the addends that read one side
 * @param rest the other addends, negated
 */
public record SideSums(RexNode own, RexNode rest) {
  /**
   * Returns null if an addend reads both sides or is no exact number, or no type is wide enough.
   */
  public static @Nullable SideSums of(JoinScope scope, JoinSide side, List<Addend> addends) {
    List<RelDataType> types = addends.stream().map(addend -> addend.value().getType()).toList();
    if (addends.stream().map(Addend::value).anyMatch(scope::isMixed)
        || !types.stream().allMatch(SqlTypeUtil::isExactNumeric)) {
      return null;
    }
    int scale = types.stream().mapToInt(Addend::scale).max().orElse(0);
    int whole =
        types.stream().mapToInt(type -> type.getPrecision() - Addend.scale(type)).max().orElse(0);
    int digits = whole + Integer.toString(addends.size()).length() + scale;
    if (digits > scope.maxDigits()) {
      return null;
    }
    RelDataType type = scope.decimal(digits, scale);
    RexNode own = scope.rex().makeExactLiteral(BigDecimal.ZERO.setScale(scale), type);
    RexNode rest = own;
    for (Addend addend : addends) {
      if (scope.reads(addend.value(), side)) {
        own =
            scope.arithmetic(
                type, addend.negated() ? SqlKind.MINUS : SqlKind.PLUS, own, addend.value());
      } else {
        rest =
            scope.arithmetic(
                type, addend.negated() ? SqlKind.PLUS : SqlKind.MINUS, rest, addend.value());
      }
    }
    return new SideSums(own, rest);
  }
}
