package io.rangefold.engine.typing;

import static io.rangefold.runtime.error.ErrorCode.TYPE_MISMATCH;

import io.rangefold.engine.function.Castability;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.JsonDecoder;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLambdaRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCastFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Gives expressions the types that their places need, for one statement.
 *
 * <p>As in PostgreSQL, NULL, a parameter and a text literal are <em>untyped</em>: they take
 * whatever type they are first cast to. The casts of constants are done at once.
 */
public final class Casts {
  /** Calcite has this operator only in a library of hundreds, which is slow to load. */
  private static final SqlOperator SAFE_CAST = new SqlCastFunction("TRY_CAST", SqlKind.SAFE_CAST);

  private final RexBuilder builder;
  private final ZoneId zone;
  private final List<@Nullable Object> parameterValues;
  private final ParameterGuesses guesses;
  private final Map<Integer, DataType> parameterTypes = new HashMap<>();
  private final Set<RexNode> rounded = Collections.newSetFromMap(new IdentityHashMap<>());
  private int parameterCount;
  private int lambdaParameters;

  /**
   * Starts a statement.
   *
   * @param parameterValues the values, if known: one that is not text gives its parameter a type
   */
  public Casts(
      RexBuilder builder,
      ZoneId zone,
      List<@Nullable Object> parameterValues,
      ParameterGuesses guesses) {
    this.builder = builder;
    this.zone = zone;
    this.parameterValues = parameterValues;
    this.guesses = guesses;
  }

  public RexBuilder builder() {
    return builder;
  }

  ParameterGuesses guesses() {
    return guesses;
  }

  public static boolean isUntyped(RexNode value) {
    return value.getType().getSqlTypeName() == SqlTypeName.NULL
        || (Constants.isConstant(value) && Types.of(value).kind() == TypeKind.VARCHAR);
  }

  /** The type of a value that nothing has given one: text, or INTEGER for NULL. */
  public static DataType ownType(RexNode value) {
    return value instanceof RexDynamicParam && isUntyped(value)
        ? DataType.VARCHAR
        : Types.of(value).settled();
  }

  /** The name of a value's type in a message. */
  public static String describe(RexNode value) {
    return RexLiteral.isNullLiteral(value) && isUntyped(value) ? "NULL" : describe(ownType(value));
  }

  static String describe(DataType type) {
    return type.isNested() ? type.toString() : type.kind().name();
  }

  public RexNode constant(DataType type, @Nullable Object value) {
    return Constants.of(builder, type, value);
  }

  public RexNode untypedNull() {
    return builder.makeNullLiteral(builder.getTypeFactory().createSqlType(SqlTypeName.NULL));
  }

  /** An integer is the narrower of INTEGER and BIGINT that holds it; past 38 digits is DOUBLE. */
  public RexNode number(BigDecimal number) {
    BigDecimal plain = number.setScale(Math.max(0, number.scale()));
    int digits = Math.max(plain.precision(), plain.scale());
    int bits = plain.scale() == 0 ? plain.unscaledValue().bitLength() : Long.SIZE;
    DataType type;
    if (bits < Long.SIZE) {
      type = bits < Integer.SIZE ? DataType.INTEGER : DataType.BIGINT;
    } else {
      type =
          digits > DataType.MAX_DIGITS ? DataType.DOUBLE : DataType.decimal(digits, plain.scale());
    }
    return constant(type, Conversions.convert(plain, type, zone));
  }

  /**
   * A number that is written without an exponent. Only its fraction may be rounded, as in a pasted
   * pi.
   */
  public RexNode numberLiteral(BigDecimal written) {
    RexNode value = number(written);
    if (Constants.value(value) instanceof Double nearest
        && written.compareTo(BigDecimal.valueOf(nearest)) != 0) {
      if (written.precision() - written.scale() > DataType.MAX_DIGITS) {
        throw tooManyDigits();
      }
      rounded.add(value);
    }
    return value;
  }

  /** Refuses a comparison of exact numbers that the rounding of a literal could decide. */
  void checkExact(List<RexNode> compared) {
    if (compared.stream().anyMatch(rounded::contains)
        && compared.stream()
            .noneMatch(value -> Types.of(value).kind().isFloating() && !rounded.contains(value))) {
      throw tooManyDigits();
    }
  }

  private static RangefoldException tooManyDigits() {
    return new RangefoldException(
        ErrorCode.NUMBER_OUT_OF_RANGE,
        "An exact number has at most %d digits; write e0 after it for the nearest DOUBLE"
            .formatted(DataType.MAX_DIGITS));
  }

  public RexNode parameter(int index) {
    Object value = index < parameterValues.size() ? parameterValues.get(index) : null;
    RexNode untyped = builder.makeDynamicParam(untypedNull().getType(), index);
    parameterCount = Math.max(parameterCount, index + 1);
    if (value == null || value instanceof String) {
      return untyped;
    }
    return to(
        untyped,
        value instanceof BigDecimal number
            ? decimalFor(number)
            : Conversions.typeOf(value, DataType.VARCHAR));
  }

  /** A DECIMAL even for a whole number, so that it divides as one; past 38 digits, DOUBLE. */
  private static DataType decimalFor(BigDecimal number) {
    int scale = Math.max(0, number.scale());
    long digits = Math.max(scale, (long) number.precision() - number.scale() + scale);
    return digits > DataType.MAX_DIGITS ? DataType.DOUBLE : DataType.decimal((int) digits, scale);
  }

  /** The type of each parameter; text for one that the statement skips or never evaluates. */
  public List<DataType> parameterTypes() {
    return IntStream.range(0, parameterCount)
        .mapToObj(index -> parameterTypes.getOrDefault(index, DataType.VARCHAR))
        .toList();
  }

  /** What stands for a parameter while a lambda's body is built. It equals no other. */
  RexNode lambdaParameter(DataType type) {
    return new RexLambdaRef(lambdaParameters++, "parameter" + lambdaParameters, nullable(type));
  }

  /** A parameter's value as a constant. */
  public RexNode valueOf(RexDynamicParam parameter) {
    DataType type = Types.of(typed(parameter));
    return constant(
        type, Conversions.convert(parameterValues.get(parameter.getIndex()), type, zone));
  }

  public RelDataType nullable(DataType type) {
    return Types.toRelType(builder.getTypeFactory(), type, true);
  }

  /** A call whose result may be NULL. Translation finds out where it cannot. */
  public RexNode call(DataType type, SqlOperator operator, List<RexNode> operands) {
    return builder.makeCall(nullable(type), operator, operands);
  }

  /** The value with its {@linkplain #ownType own type}. */
  public RexNode typed(RexNode value) {
    return to(value, ownType(value));
  }

  /** Casts a value as storing it would: too long a text, or a field too many, is an error. */
  public RexNode to(RexNode value, DataType type) {
    RexNode cast = narrowed(value, type);
    String dropped = Castability.droppedField(Types.of(value), type);
    if (dropped != null) {
      throw new RangefoldException(
          TYPE_MISMATCH, type + " has no field \"" + dropped + "\"; add a CAST to drop it");
    }
    return cast;
  }

  /** As {@link #to}, but a STRUCT loses the fields that the type lacks. */
  RexNode narrowed(RexNode value, DataType type) {
    if (value instanceof RexDynamicParam parameter && isUntyped(value)) {
      DataType declared = parameterTypes.computeIfAbsent(parameter.getIndex(), index -> type);
      return to(builder.makeDynamicParam(nullable(declared), parameter.getIndex()), type);
    }
    if (value.getType().getSqlTypeName() == SqlTypeName.NULL) {
      return constant(type, null);
    }
    DataType from = Types.of(value);
    if (from.equals(type)) {
      return value;
    }
    checkCast(from, type);
    if (type.contains(part -> part.kind().isZoned())) {
      guesses.noteZoned(value);
    }
    if (Constants.isConstant(value)) {
      try {
        return constant(type, Conversions.convert(Constants.value(value), type, zone));
      } catch (RangefoldException e) {
        // Bad text is a mistake in the statement. Any other failure waits for a row to reach it.
        if (from.kind() == TypeKind.VARCHAR && type.kind() != TypeKind.VARCHAR) {
          throw e;
        }
      }
    }
    if (from.kind() == TypeKind.JSON && !Coercion.isText(type)) {
      return new JsonCalls(this).decode(value, type, JsonDecoder.Mode.STRICT);
    }
    // Rules take a CAST to be NULL only where its operand is, but infinity has no time of day.
    boolean makesNulls = from.kind().isTimestamp() && type.kind() == TypeKind.TIME;
    return call(type, makesNulls ? SAFE_CAST : SqlStdOperatorTable.CAST, List.of(value));
  }

  RexNode tryTo(RexNode value, DataType type) {
    RexNode typed = typed(value);
    if (RexLiteral.isNullLiteral(typed) || Types.of(typed).equals(type)) {
      return to(value, type);
    }
    checkCast(Types.of(typed), type);
    return call(type, SAFE_CAST, List.of(typed));
  }

  /** A value for a place that needs a condition. */
  public RexNode toBoolean(RexNode value, String place) {
    if (!isUntyped(value) && Types.of(value).kind() != TypeKind.BOOLEAN) {
      throw new RangefoldException(
          TYPE_MISMATCH, place + " needs a BOOLEAN, not " + describe(value));
    }
    return to(value, DataType.BOOLEAN);
  }

  /** A count of rows, or the like. */
  public RexNode toCount(RexNode value, String place) {
    if (!isUntyped(value) && !Coercion.isNumber(Types.of(value))) {
      throw new RangefoldException(
          TYPE_MISMATCH, place + " needs a number, not " + describe(value));
    }
    return to(value, DataType.BIGINT);
  }

  /** The type of one column that holds all these values. */
  public static DataType commonType(List<RexNode> values, String place) {
    DataType common = null;
    for (RexNode value : values) {
      if (!isUntyped(value)) {
        DataType type = Types.of(value);
        DataType both = common == null ? type : Coercion.common(common, type);
        if (both == null) {
          throw new RangefoldException(
              TYPE_MISMATCH, place + " cannot mix " + common + " and " + type + "; add a CAST");
        }
        common = both;
      }
    }
    if (common == null) {
      return values.stream().allMatch(RexLiteral::isNullLiteral)
          ? DataType.INTEGER
          : DataType.VARCHAR;
    }
    return common.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : common;
  }

  /** Casts values to their {@linkplain #commonType common type}. */
  List<RexNode> unify(List<RexNode> values, String place) {
    DataType type = commonType(values, place);
    return values.stream().map(value -> new MixedPrecision(this).openEnded(value, type)).toList();
  }

  /** Builds what gives one of the values, such as COALESCE, from them in their common type. */
  RexNode oneOf(List<RexNode> written, String place, Function<List<RexNode>, RexNode> choice) {
    MixedPrecision times = new MixedPrecision(this);
    List<RexNode> values = times.withColumnPrecision(written);
    DataType type = commonType(values, place);
    return times.checked(
        choice.apply(values.stream().map(value -> times.nearest(value, type)).toList()), values);
  }

  private static void checkCast(DataType from, DataType to) {
    if (!Castability.canCast(from, to)) {
      throw new RangefoldException(TYPE_MISMATCH, "Cannot cast " + from + " to " + to);
    }
  }
}
