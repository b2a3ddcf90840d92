package io.rangefold.engine.typing;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.SeriesLists;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Progression;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A call of {@code generate_series([start,] stop [, step])}, which includes the stop, or of {@code
 * range}, which does not.
 *
 * @param arguments the start, the stop and the step, in the types that a {@link Progression} takes
 */
public record SeriesCall(boolean inclusive, List<RexNode> arguments) {
  public static boolean isNamed(String name) {
    return name.equals(Progression.name(true)) || name.equals(Progression.name(false));
  }

  /** Integers give BIGINT. Dates and timestamps with an INTERVAL step give timestamps. */
  public static SeriesCall of(String name, List<RexNode> written, Casts casts) {
    if (written.isEmpty() || written.size() > 3) {
      throw misuse(name);
    }
    boolean inclusive = name.equals(Progression.name(true));
    RexNode start = written.size() == 1 ? casts.constant(DataType.INTEGER, 0) : written.get(0);
    RexNode stop = written.get(written.size() == 1 ? 0 : 1);
    RexNode step = written.size() == 3 ? written.get(2) : casts.constant(DataType.INTEGER, 1);
    DataType type = termType(name, start, stop, step);
    if (type.equals(DataType.BIGINT) && Types.of(stop).kind().isFloating()) {
      stop = wholeStop(stop, casts.to(step, type), inclusive, casts);
    }
    DataType stepType =
        type.kind().isTimestamp()
            ? DataType.INTERVAL
            : type.equals(DataType.DATE) ? DataType.BIGINT : type;
    return new SeriesCall(
        inclusive, List.of(casts.to(start, type), casts.to(stop, type), casts.to(step, stepType)));
  }

  public DataType type() {
    return Types.of(arguments.get(0));
  }

  /** Each term in turn. */
  public RexNode rows(SqlParserPos place, Casts casts) {
    GeneratorOperator.Kind kind =
        inclusive ? GeneratorOperator.Kind.GENERATE_SERIES : GeneratorOperator.Kind.RANGE;
    return casts.call(type(), new GeneratorOperator(kind, place), arguments);
  }

  /** All the terms in a list, which is NULL if an argument is. */
  public RexNode list(Casts casts) {
    NestedCalls calls = new NestedCalls(casts);
    Predicates predicates = new Predicates(casts);
    return Once.evaluate(
        casts.builder(),
        arguments,
        once -> {
          List<RexNode> tests =
              once.stream()
                  .map(each -> casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, each))
                  .toList();
          return calls.routine(
              SeriesLists.class,
              "terms",
              DataType.list(type()),
              predicates.choose(
                  List.of(predicates.combine(SqlStdOperatorTable.AND, tests)),
                  List.of(calls.tuple(once), casts.untypedNull()),
                  "A series"),
              casts.constant(DataType.BOOLEAN, inclusive));
        });
  }

  private static DataType termType(String name, RexNode start, RexNode stop, RexNode step) {
    List<DataType> ends = givenTypes(start, stop);
    List<DataType> steps = givenTypes(step);
    List<DataType> all = givenTypes(start, stop, step);
    if (!all.isEmpty() && all.stream().allMatch(Coercion::isNumber)) {
      return numberType(name, givenTypes(start, step), all);
    } else if (ends.stream().allMatch(Coercion::isDated)
        && steps.stream().allMatch(DataType.INTERVAL::equals)) {
      return DataType.timestamp(
          ends.stream().anyMatch(end -> end.kind().isZoned()),
          Stream.of(start, stop).anyMatch(SeriesCall::hasNanos));
    } else if (ends.stream().allMatch(DataType.DATE::equals)
        && steps.stream().allMatch(days -> days.kind().isInteger())) {
      return DataType.DATE;
    }
    throw misuse(name);
  }

  private static DataType numberType(String name, List<DataType> startAndStep, List<DataType> all) {
    if (all.stream().anyMatch(type -> type.kind().isFloating())) {
      boolean whole = startAndStep.stream().allMatch(type -> type.kind().isInteger());
      return whole ? DataType.BIGINT : DataType.DOUBLE;
    }
    int scale = all.stream().mapToInt(DataType::scale).max().orElseThrow();
    if (scale > DataType.MAX_WORD_DIGITS) {
      throw new RangefoldException(
          ErrorCode.NUMBER_OUT_OF_RANGE,
          "The decimals of " + name + " have at most " + DataType.MAX_WORD_DIGITS + " digits");
    }
    return scale == 0 ? DataType.BIGINT : DataType.decimal(DataType.MAX_WORD_DIGITS, scale);
  }

  /** The whole number at which a series of integers has the same terms as at an inexact stop. */
  private static RexNode wholeStop(RexNode stop, RexNode step, boolean inclusive, Casts casts) {
    Predicates predicates = new Predicates(casts);
    RexNode rising =
        predicates.compare(
            SqlStdOperatorTable.GREATER_THAN, step, casts.constant(DataType.BIGINT, 0L));
    List<RexNode> stops =
        (inclusive ? Stream.of("floor", "ceil") : Stream.of("ceil", "floor"))
            .map(rounding -> Functions.builtIn(casts).call(rounding, List.of(stop)))
            .toList();
    return predicates.choose(List.of(rising), stops, "A series");
  }

  private static List<DataType> givenTypes(RexNode... values) {
    return Stream.of(values).filter(value -> !Casts.isUntyped(value)).map(Types::of).toList();
  }

  private static boolean hasNanos(RexNode end) {
    DataType type =
        Casts.isUntyped(end) ? Constants.typeFor(DataType.TIMESTAMP, end) : Types.of(end);
    return type.kind().hasNanos();
  }

  private static RangefoldException misuse(String name) {
    return new RangefoldException(
        ErrorCode.UNKNOWN_FUNCTION,
        name
            + " takes ([start,] stop [, step]) as numbers, or two dates or timestamps and an"
            + " interval");
  }
}
