package io.rangefold.engine.validate;

import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.translate.AggregateOperator;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Equal expressions of a SELECT are computed once, so each written call of a function such as
 * {@code random()} is made unequal to the others. As in PostgreSQL, a key of GROUP BY or ORDER BY
 * still means the same as an expression that is spelt like it.
 */
final class Draws {
  private Draws() {}

  static RexNode distinguish(RexNode value, SqlParserPos place, Analysis analysis) {
    return value instanceof RexCall call
            && call.op instanceof ScalarOperator operator
            && operator.isRandom()
        ? analysis
            .casts
            .builder()
            .makeCall(
                call.getType(),
                operator.writtenAt(place, analysis.environment().number()),
                call.operands)
        : value;
  }

  /** The first of some expressions that differs from a value only in its draws; else the value. */
  static RexNode among(List<RexNode> candidates, RexNode value) {
    return !occurIn(value) || candidates.contains(value)
        ? value
        : candidates.stream()
            .filter(each -> each.toString().equals(value.toString()))
            .findFirst()
            .orElse(value);
  }

  /** An expression over groups, in which whatever is spelt like a key is that key. */
  static RexNode overGroups(List<RexNode> keys, RexNode value) {
    if (keys.stream().noneMatch(Draws::occurIn)) {
      return value;
    }
    return value.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            RexNode key = among(keys, call);
            return keys.contains(key) || call.op instanceof AggregateOperator
                ? key
                : super.visitCall(call);
          }
        });
  }

  static boolean occurIn(RexNode value) {
    return value instanceof RexCall call
        && ((call.op instanceof ScalarOperator operator && operator.isRandom())
            || call.operands.stream().anyMatch(Draws::occurIn));
  }
}
