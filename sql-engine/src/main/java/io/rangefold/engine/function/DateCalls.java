package io.rangefold.engine.function;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.type.Types;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.runtime.function.DateDifferences;
import io.rangefold.runtime.function.DatePart;
import io.rangefold.runtime.function.DateParts;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Values;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The calls on dates and times whose routine depends on more than their operands' types. */
record DateCalls(CallBuilder calls) {
  /** Functions that read the part of a date after which they are named. */
  static final List<String> PARTS =
      List.of(
          ("era millennium century decade year quarter month week weekofyear day dayofmonth dayofweek"
                  + " weekday isodow dayofyear isoyear hour minute second millisecond microsecond"
                  + " nanosecond yearweek epoch julian timezone timezone_hour timezone_minute")
              .split(" ", -1));

  @Nullable RexNode namedPart(String name, List<RexNode> partAndTime) {
    return DatePart.named(name).isContinuous()
        ? datePart(partAndTime)
        : calls.routine("whole_date_part", partAndTime);
  }

  /** The result is an integer where the part is known to be one. */
  @Nullable RexNode datePart(List<RexNode> operands) {
    DatePart part =
        !operands.isEmpty() && CallBuilder.constant(operands.get(0)) instanceof String name
            ? DatePart.named(name)
            : null;
    if (part != null && !part.hasFraction()) {
      return calls.routine("whole_date_part", operands);
    }
    RexNode call = calls.routine("date_part", operands);
    if (call == null) {
      return null;
    }
    RexNode time = ((RexCall) call).operands.get(1);
    if (part == DatePart.EPOCH && TimeDifferences.isRounded(time)) {
      return Routine.of(DateDifferences.class, "secondsBetween")
          .call(
              calls.builder(),
              "seconds_between",
              DataType.DOUBLE,
              ((RexCall) time).operands.toArray(RexNode[]::new));
    }
    if (!Types.of(time).kind().isDated() || (part != null && part.isContinuous())) {
      return call;
    }
    return calls.guarded(part == null ? this::hasPart : this::isFinite, "date_part", operands);
  }

  /** Whether a third operand of {@code time_bucket} that has no type is a time, and not a zone. */
  static boolean hasOrigin(List<RexNode> operands) {
    if (operands.size() != 3 || !Overloads.isUntyped(operands.get(2))) {
      return false;
    }
    if (CallBuilder.constant(operands.get(2)) instanceof String text) {
      byte[] bytes = Values.bytes(text);
      return new TextParser(DataType.TIMESTAMP, ZoneOffset.UTC).parse(bytes, 0, bytes.length);
    }
    return !Types.of(operands.get(1)).kind().isZoned();
  }

  private RexNode isFinite(List<RexNode> partAndTime) {
    return requireNonNull(calls.routine("isfinite", partAndTime.subList(1, 2)));
  }

  private RexNode hasPart(List<RexNode> operands) {
    return Routine.of(DateParts.class, "hasPart")
        .call(calls.builder(), "has_date_part", DataType.BOOLEAN, operands.toArray(RexNode[]::new));
  }

  /** A date that is not finite is infinite, whereas a number may be NaN. */
  @Nullable RexNode isInfinite(List<RexNode> operands) {
    return operands.size() == 1 && Types.of(operands.get(0)).kind().isDated()
        ? calls
            .builder()
            .makeCall(SqlStdOperatorTable.NOT, requireNonNull(calls.routine("isfinite", operands)))
        : calls.routine("isinf", operands);
  }
}
