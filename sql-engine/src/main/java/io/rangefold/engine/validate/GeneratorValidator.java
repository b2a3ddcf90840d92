package io.rangefold.engine.validate;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.Generators;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Functions;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.SeriesCall;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Progression;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Validates UNNEST, {@code generate_subscripts} and the series, within an expression.
 *
 * <p>A series gives rows where it is a select item, perhaps under casts and operators, as in
 * PostgreSQL. As a function's argument it is a list, as in DuckDB, and so is any {@code range}.
 */
record GeneratorValidator(ExpressionValidator expressions) {
  private static final String UNNEST = "unnest";
  private static final String SUBSCRIPTS = "generate_subscripts";

  /** The one value of a call. */
  RexNode validate(FunctionCall call) {
    if (SeriesCall.isNamed(call.name())) {
      return series(call).list(expressions.casts);
    } else if (call.name().equals(SUBSCRIPTS)) {
      return subscripts(call);
    }
    List<Column> columns = unnest(call, UNNEST);
    if (columns.size() > 1) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          "UNNEST of a STRUCT gives several columns, so it must be a whole select item");
    }
    return columns.get(0).value();
  }

  /** The columns of a select item. */
  List<Column> item(SqlNode item, String label) {
    try {
      return isCall(item, UNNEST::equals) && isPlain(FunctionCall.from(item))
          ? unnest(FunctionCall.from(item), label)
          : List.of(Column.computed(label, expressions.validate(withSeriesAsRows(item))));
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, item.getParserPosition());
    }
  }

  RexNode ordinality(SqlParserPos place) {
    GeneratorOperator operator = new GeneratorOperator(GeneratorOperator.Kind.ORDINALITY, place);
    return expressions.casts.call(DataType.BIGINT, operator, List.of());
  }

  /** The same expression, in which each series that stands for rows is unnested. */
  SqlNode withSeriesAsRows(SqlNode node) {
    if (isCall(node, Progression.name(true)::equals)) {
      return Generators.unnest(node);
    }
    if (!(node instanceof SqlCall call)
        || !(Construct.CAST.matches(call) || call.isA(SqlKind.BINARY_ARITHMETIC))) {
      return node;
    }
    List<SqlNode> operands = call.getOperandList().stream().map(this::withSeriesAsRows).toList();
    return new SqlBasicCall(call.getOperator(), operands, call.getParserPosition());
  }

  private List<Column> unnest(FunctionCall call, String label) {
    List<SqlNode> values = new ArrayList<>();
    int depth = 1;
    for (SqlNode argument : call.arguments()) {
      if (argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        depth = depth((SqlCall) argument, depth);
      } else {
        values.add(argument);
      }
    }
    if (values.size() != 1) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_FUNCTION, "UNNEST takes one list or STRUCT, or in FROM several lists");
    }
    SqlNode written = values.get(0);
    if (isCall(written, SeriesCall::isNamed) && isPlain(FunctionCall.from(written))) {
      SeriesCall series = series(FunctionCall.from(written));
      return List.of(Column.computed(label, series.rows(call.place(), expressions.casts)));
    }
    RexNode value = nested(written);
    TypeKind kind = Types.of(value).kind();
    if (kind != TypeKind.LIST && kind != TypeKind.STRUCT) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "UNNEST takes a list or a STRUCT, not "
              + Casts.describe(value)
              + (kind == TypeKind.MAP ? "; use map_entries" : ""));
    }
    GeneratorOperator operator = new GeneratorOperator(GeneratorOperator.Kind.UNNEST, call.place());
    for (; depth > 0 && Types.of(value).kind() == TypeKind.LIST; depth--) {
      value = expressions.casts.call(Types.of(value).element(), operator, List.of(value));
    }
    return fields(Column.computed(label, value), depth).toList();
  }

  /** The fields of a STRUCT down to a depth. Lists within it stay lists. */
  private Stream<Column> fields(Column column, int depth) {
    DataType type = Types.of(column.value());
    if (depth == 0 || type.kind() != TypeKind.STRUCT) {
      return Stream.of(column);
    }
    expressions.validator.analysis.namespace.noteAllColumns();
    NestedCalls calls = new NestedCalls(expressions.casts);
    return IntStream.range(0, type.fields().size())
        .mapToObj(i -> Column.computed(type.fields().get(i).name(), calls.field(column.value(), i)))
        .flatMap(field -> fields(field, depth - 1));
  }

  /** The levels to unnest after an option. {@code max_depth} wins over {@code recursive}. */
  private int depth(SqlCall option, int before) {
    String name = option.<SqlIdentifier>operand(1).getSimple().toLowerCase(Locale.ROOT);
    Object value = constant(option.operand(0));
    if (name.equals("recursive") && value instanceof Boolean recursive) {
      return recursive && before == 1 ? Integer.MAX_VALUE : before;
    } else if (name.equals("max_depth") && value instanceof Integer levels && levels > 0) {
      return levels;
    }
    throw SqlErrors.at(
        option,
        ErrorCode.INVALID_ARGUMENT,
        "The options of UNNEST are recursive := true or false, and max_depth := a positive integer");
  }

  private RexNode subscripts(FunctionCall call) {
    List<SqlNode> arguments = call.arguments();
    RexNode list = arguments.size() == 2 ? nested(arguments.get(0)) : null;
    if (list == null
        || Types.of(list).kind() != TypeKind.LIST
        || !Objects.equals(constant(arguments.get(1)), 1)) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_FUNCTION, SUBSCRIPTS + " takes a list and the dimension 1");
    }
    Casts casts = expressions.casts;
    RexNode length = Functions.builtIn(casts).call("len", List.of(list));
    return SeriesCall.of(
            Progression.name(true), List.of(casts.constant(DataType.INTEGER, 1), length), casts)
        .rows(call.place(), casts);
  }

  /** NULL is taken for a list of integers, and text or a parameter for a list of texts. */
  private RexNode nested(SqlNode written) {
    RexNode value = expressions.validate(written);
    if (value instanceof RexDynamicParam && Casts.isUntyped(value)) {
      expressions.validator.analysis.needParameterValues();
    }
    return value.getType().getSqlTypeName() == SqlTypeName.NULL
        ? expressions.casts.to(value, DataType.list(Casts.ownType(value)))
        : expressions.casts.typed(value);
  }

  private SeriesCall series(FunctionCall call) {
    return SeriesCall.of(call.name(), expressions.validateAll(call.arguments()), expressions.casts);
  }

  private @Nullable Object constant(SqlNode written) {
    RexNode value = expressions.validate(written);
    return Constants.isConstant(value) ? Constants.value(value) : null;
  }

  /**
   * Whether a node calls one of our functions, and not an application's or a macro of that name.
   */
  private boolean isCall(SqlNode node, Predicate<String> name) {
    if (!Construct.CALL.matches(node)) {
      return false;
    }
    FunctionCall call = FunctionCall.from(node);
    Analysis analysis = expressions.validator.analysis;
    return name.test(call.name())
        && (call.builtIn()
            || !(analysis.functions.catalog().isRegistered(call.name())
                || analysis.macro(node, false) != null));
  }

  /** Any other call is left to {@link CallValidator}, which refuses it. */
  private static boolean isPlain(FunctionCall call) {
    return !(call.distinct() || call.ignoreNulls())
        && call.order().isEmpty()
        && call.filter() == null
        && call.window() == null;
  }
}
