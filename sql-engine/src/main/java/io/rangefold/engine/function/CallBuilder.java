package io.rangefold.engine.function;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.function.Scalar;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds the calls of one {@link FunctionCatalog#call}, some of them out of other functions. */
record CallBuilder(RexBuilder builder, BiFunction<RexNode, DataType, RexNode> cast) {
  static final List<String> COMPOSED =
      Stream.concat(
              DateCalls.PARTS.stream(),
              Stream.of(
                  "concat", "concat_ws", "greatest", "least", "regexp_substr", "try_strptime"))
          .toList();

  RexNode user(UserFunction registered, List<RexNode> operands) {
    UserFunction function = registered.forOperands(operands.stream().map(Types::of).toList());
    List<RexNode> typed = new ArrayList<>();
    for (DataType parameter : function.signature().parameters()) {
      typed.add(cast.apply(operands.get(typed.size()), parameter));
    }
    return builder.makeCall(
        new ScalarOperator(function.name(), function, function.signature().result(), false), typed);
  }

  @Nullable RexNode builtIn(String name, List<RexNode> operands) {
    DateCalls dates = new DateCalls(this);
    if (DateCalls.PARTS.contains(name) && operands.size() == 1) {
      return dates.namedPart(name, List.of(text(name), operands.get(0)));
    }
    return switch (name) {
      case "date_part", "datepart" -> dates.datePart(operands);
      case "time_bucket" -> routine(DateCalls.hasOrigin(operands) ? "date_bin" : name, operands);
      case "isinf" -> dates.isInfinite(operands);
      case "greatest" -> extreme(Intrinsic.GREATEST, operands);
      case "least" -> extreme(Intrinsic.LEAST, operands);
      case "concat" -> operands.isEmpty() ? null : concat(null, operands);
      case "concat_ws" -> operands.size() < 2 ? null : concatWithSeparator(operands);
      case "regexp_substr" -> guarded("regexp_matches", "regexp_extract", operands);
      case "substring" ->
          operands.size() == 2 && Types.of(operands.get(1)).kind() == TypeKind.VARCHAR
              ? guarded("regexp_matches", "regexp_capture", operands)
              : routine(name, operands);
      case "strptime" -> routine(FormatCalls.strptime(operands), operands);
      case "try_strptime" -> guarded("strptime_matches", FormatCalls.strptime(operands), operands);
      case "to_timestamp" -> routine(FormatCalls.toTimestamp(operands), operands);
      case "strftime" -> routine(name, FormatCalls.formatLast(operands));
      case "to_char" -> routine(name, FormatCalls.timeByDefault(operands, cast));
      default -> routine(name, operands);
    };
  }

  @Nullable RexNode routine(String name, List<RexNode> operands) {
    Routine routine = Overloads.best(name, operands);
    if (routine == null) {
      return null;
    }
    List<RexNode> typed = new ArrayList<>();
    for (DataType parameter : routine.operandTypes()) {
      RexNode operand = operands.get(typed.size());
      typed.add(
          Overloads.isUntyped(operand)
              ? cast.apply(operand, Constants.typeFor(parameter, operand))
              : operand);
    }
    boolean safe = routine.isTotal(i -> Constants.isConstant(typed.get(i)));
    return builder.makeCall(
        new ScalarOperator(name, routine, resultType(routine, typed), safe), typed);
  }

  private static DataType resultType(Routine routine, List<RexNode> operands) {
    Scalar.Result rule = routine.method().getAnnotation(Scalar.class).result();
    if (rule == Scalar.Result.DECLARED) {
      return routine.resultType();
    }
    if (rule == Scalar.Result.TEMPLATE_SCALE) {
      return FormatCalls.toNumber(operands, routine.resultType());
    }
    if (rule == Scalar.Result.KEEPS_NANOS) {
      List<TypeKind> times =
          operands.stream().map(each -> Types.of(each).kind()).filter(TypeKind::isDated).toList();
      return DataType.timestamp(routine.resultType().kind().isZoned(), Util.last(times).hasNanos());
    }
    DataType first = Types.of(operands.get(0));
    if (rule == Scalar.Result.WIDEST_OPERAND) {
      return requireNonNull(Coercion.common(first, Types.of(operands.get(operands.size() - 1))));
    }
    if (rule == Scalar.Result.FIRST_OPERAND || first.kind() != TypeKind.DECIMAL) {
      return first;
    }
    long places = 0;
    if (operands.size() > 1) {
      places =
          constant(operands.get(1)) instanceof Number count ? count.longValue() : first.scale();
    }
    return Coercion.decimal(
        Coercion.wholeDigits(first) + 1, (int) Math.max(0, Math.min(places, first.scale())));
  }

  /** A function's result where a test of the same two operands holds, and otherwise NULL. */
  private @Nullable RexNode guarded(String test, String function, List<RexNode> operands) {
    return guarded(values -> requireNonNull(routine(test, values)), function, operands);
  }

  @Nullable RexNode guarded(
      Function<List<RexNode>, RexNode> test, String function, List<RexNode> operands) {
    RexNode result = operands.size() == 2 ? routine(function, operands) : null;
    if (result == null) {
      return null;
    }
    RexNode none = Constants.of(builder, Types.of(result), null);
    return Once.evaluate(
        builder,
        ((RexCall) result).operands,
        values ->
            builder.makeCall(
                none.getType(),
                SqlStdOperatorTable.CASE,
                List.of(test.apply(values), requireNonNull(routine(function, values)), none)));
  }

  private @Nullable RexNode extreme(Intrinsic which, List<RexNode> operands) {
    DataType common = null;
    for (RexNode operand : operands) {
      if (!Overloads.isUntyped(operand)) {
        common = common == null ? Types.of(operand) : Coercion.common(common, Types.of(operand));
        if (common == null) {
          return null;
        }
      }
    }
    DataType type = common == null || common.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : common;
    String name = which.name().toLowerCase(Locale.ROOT);
    return operands.isEmpty()
        ? null
        : builder.makeCall(
            new ScalarOperator(name, which, type, true),
            operands.stream().map(operand -> cast.apply(operand, type)).toList());
  }

  /** Puts the separator before every part, and then drops the first. */
  private RexNode concatWithSeparator(List<RexNode> operands) {
    return Once.evaluate(
        builder,
        List.of(cast.apply(operands.get(0), DataType.VARCHAR)),
        separator -> {
          RexNode joined = concat(separator.get(0), operands.subList(1, operands.size()));
          return requireNonNull(routine("remove_prefix", List.of(joined, separator.get(0))));
        });
  }

  /** Joins the parts that are not NULL, as a balanced tree. */
  private RexNode concat(@Nullable RexNode prefix, List<RexNode> parts) {
    int half = parts.size() / 2;
    if (half > 0) {
      return join(
          concat(prefix, parts.subList(0, half)),
          concat(prefix, parts.subList(half, parts.size())));
    }
    RexNode part = cast.apply(parts.get(0), DataType.VARCHAR);
    return builder.makeCall(
        Types.toRelType(builder.getTypeFactory(), DataType.VARCHAR, false),
        SqlStdOperatorTable.COALESCE,
        List.of(prefix == null ? part : join(prefix, part), text("")));
  }

  private RexNode join(RexNode left, RexNode right) {
    return requireNonNull(routine("||", List.of(left, right)));
  }

  private RexNode text(String value) {
    return Constants.of(builder, DataType.VARCHAR, value);
  }

  static @Nullable Object constant(RexNode operand) {
    return Constants.isConstant(operand) ? Constants.value(operand) : null;
  }
}
