package io.rangefold.engine.typing;

import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.type.DataType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.jspecify.annotations.Nullable;

/** The aggregate functions, each with what it takes, what it gives and its other names. */
@SuppressWarnings("ImmutableEnumChecker") // Neither an operator nor these lists ever change.
public enum AggregateKind {
  COUNT(SqlStdOperatorTable.COUNT, Takes.ANY),
  SUM(SqlStdOperatorTable.SUM, Takes.AMOUNT),
  AVG(SqlStdOperatorTable.AVG, Takes.AMOUNT, "mean"),
  MIN(SqlStdOperatorTable.MIN, Takes.ANY),
  MAX(SqlStdOperatorTable.MAX, Takes.ANY),
  GROUPING(SqlStdOperatorTable.GROUPING, Takes.ANY, "grouping_id"),
  PRODUCT(Gives.PRODUCT, List.of(Takes.NUMBER)),
  BOOL_AND(Gives.SAME, List.of(Takes.BOOLEAN), "every"),
  BOOL_OR(Gives.SAME, List.of(Takes.BOOLEAN)),
  BIT_AND(Gives.SAME, List.of(Takes.INTEGER)),
  BIT_OR(Gives.SAME, List.of(Takes.INTEGER)),
  BIT_XOR(Gives.SAME, List.of(Takes.INTEGER)),
  ANY_VALUE(Gives.SAME, List.of(Takes.ANY)),
  FIRST(Gives.SAME, List.of(Takes.ANY), "arbitrary"),
  LAST(Gives.SAME, List.of(Takes.ANY)),
  MODE(Gives.SAME, List.of(Takes.ANY)),
  ARG_MIN(Gives.SAME, List.of(Takes.ANY, Takes.ANY), "min_by", "argmin"),
  ARG_MAX(Gives.SAME, List.of(Takes.ANY, Takes.ANY), "max_by", "argmax"),
  STRING_AGG(Gives.SAME, List.of(Takes.TEXT, Takes.TEXT), "listagg", "group_concat"),
  MEDIAN(Gives.BETWEEN, List.of(Takes.MEASURE)),
  QUANTILE_CONT(Gives.BETWEEN, List.of(Takes.MEASURE, Takes.FRACTION), "percentile_cont"),
  QUANTILE_DISC(
      Gives.SAME,
      List.of(Takes.ANY, Takes.FRACTION),
      "percentile_disc",
      "quantile",
      "approx_quantile"),
  VAR_POP(1),
  VAR_SAMP(1, "variance"),
  STDDEV_POP(1),
  STDDEV_SAMP(1, "stddev"),
  CORR(2),
  COVAR_POP(2),
  COVAR_SAMP(2),
  REGR_AVGX(2),
  REGR_AVGY(2),
  REGR_SXX(2),
  REGR_SYY(2),
  REGR_SXY(2),
  REGR_SLOPE(2),
  REGR_INTERCEPT(2),
  REGR_R2(2),
  /** Becomes an exact COUNT(DISTINCT). */
  APPROX_COUNT_DISTINCT(Gives.SAME, List.of(Takes.ANY)),
  /** Becomes a filtered COUNT. */
  REGR_COUNT(2),
  /** Becomes a filtered COUNT. */
  COUNT_IF(Gives.SAME, List.of(Takes.BOOLEAN), "countif");

  /** What an argument may be. */
  enum Takes {
    ANY("a value"),
    NUMBER("a number"),
    AMOUNT("a number or an INTERVAL"),
    MEASURE("a number, date, time or INTERVAL"),
    INTEGER("an integer"),
    BOOLEAN("a BOOLEAN"),
    TEXT("text"),
    FRACTION("a fraction");

    final String description;

    Takes(String description) {
      this.description = description;
    }

    /** The type that an argument is cast to; null if it will not do. */
    @Nullable DataType coerce(RexNode argument) {
      DataType type = Casts.ownType(argument);
      boolean untyped = Casts.isUntyped(argument);
      boolean number = Coercion.isNumber(type);
      return switch (this) {
        case ANY -> type;
        case TEXT -> DataType.VARCHAR;
        case BOOLEAN -> untyped || type.equals(DataType.BOOLEAN) ? DataType.BOOLEAN : null;
        case INTEGER -> type.kind().isInteger() ? type : untyped ? DataType.BIGINT : null;
        case FRACTION -> untyped || number ? DataType.DOUBLE : null;
        case NUMBER -> number ? type : untyped ? DataType.DOUBLE : null;
        case AMOUNT ->
            switch (type.kind()) {
              case INTERVAL -> type;
              case BOOLEAN -> DataType.INTEGER;
              default -> NUMBER.coerce(argument);
            };
        case MEASURE ->
            Coercion.isDated(type) || type.equals(DataType.TIME) ? type : AMOUNT.coerce(argument);
      };
    }
  }

  /** How the result's type follows from the first argument's. */
  private enum Gives {
    SAME,
    DOUBLE,
    PRODUCT,
    /** That of a value between two of the argument's. */
    BETWEEN;

    DataType from(DataType type) {
      return switch (this) {
        case SAME -> type;
        case DOUBLE -> DataType.DOUBLE;
        case PRODUCT -> type.kind().isInteger() ? DataType.BIGINT : DataType.DOUBLE;
        case BETWEEN ->
            Coercion.isNumber(type)
                ? DataType.DOUBLE
                : type.equals(DataType.DATE) ? DataType.TIMESTAMP : type;
      };
    }
  }

  private static final Map<String, AggregateKind> BY_NAME = new HashMap<>();

  static {
    for (AggregateKind kind : values()) {
      BY_NAME.put(kind.name().toLowerCase(Locale.ROOT), kind);
      kind.aliases.forEach(alias -> BY_NAME.put(alias, kind));
    }
  }

  final SqlAggFunction operator;
  final List<Takes> parameters;
  private final List<String> aliases;

  /** One of Calcite's, which its rules know; our type system types it. */
  AggregateKind(SqlAggFunction operator, Takes parameter, String... aliases) {
    this.operator = operator;
    this.parameters = List.of(parameter);
    this.aliases = List.of(aliases);
  }

  /** A statistic of one or two numbers. */
  AggregateKind(int numbers, String... aliases) {
    this(Gives.DOUBLE, Collections.nCopies(numbers, Takes.NUMBER), aliases);
  }

  AggregateKind(Gives result, List<Takes> parameters, String... aliases) {
    this.operator = declare(name(), SqlKind.OTHER_FUNCTION, result::from);
    this.parameters = parameters;
    this.aliases = List.of(aliases);
  }

  public static @Nullable AggregateKind named(String lowerCaseName) {
    return BY_NAME.get(lowerCaseName);
  }

  static Set<String> names() {
    return BY_NAME.keySet();
  }

  /** An operator whose result may always be NULL, typed from its first argument. */
  static SqlAggFunction declare(String name, SqlKind kind, UnaryOperator<DataType> result) {
    return SqlBasicAggFunction.create(
        name,
        kind,
        call ->
            Types.toRelType(
                call.getTypeFactory(),
                result.apply(Types.toDataType(call.getOperandType(0))),
                true),
        OperandTypes.VARIADIC);
  }
}
