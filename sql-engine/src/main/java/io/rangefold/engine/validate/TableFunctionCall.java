package io.rangefold.engine.validate;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.Generators;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.SeriesCall;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.flow.ConstantRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A function in FROM. Its arguments are evaluated while planning, since they decide its columns.
 */
record TableFunctionCall(FunctionCall call, Analysis analysis) {
  /** The function's rows, or null if they are found by expanding the rows before it. */
  @Nullable Table table() {
    if (Generators.NAMES.contains(call.name())) {
      return SeriesCall.isNamed(call.name()) ? constantSeries() : null;
    }
    List<@Nullable Object> arguments = new ArrayList<>();
    Map<String, Object> options = new LinkedHashMap<>();
    for (SqlNode argument : call.arguments()) {
      if (argument instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        Object value = value(named.operand(0));
        if (value != null) {
          options.put(named.<SqlIdentifier>operand(1).getSimple().toLowerCase(Locale.ROOT), value);
        }
      } else {
        arguments.add(value(argument));
      }
    }
    Table table = analysis.namespace.tableFunction(call.name(), arguments, options);
    if (table == null) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_FUNCTION,
          "Unknown table function \""
              + call.name()
              + '"'
              + NearMatch.hint(call.name(), Namespace.TABLE_FUNCTIONS));
    }
    return table;
  }

  private @Nullable Table constantSeries() {
    List<RexNode> written = new ArrayList<>();
    for (SqlNode argument : call.arguments()) {
      RexNode value = constant(argument);
      if (value == null) {
        return null;
      }
      written.add(value);
    }
    SeriesCall series = SeriesCall.of(call.name(), written, analysis.casts);
    List<RexNode> arguments = series.arguments();
    if (series.type().kind().isFloating()
        || !arguments.stream()
            .allMatch(each -> Constants.isConstant(each) && Constants.value(each) != null)) {
      return null;
    }
    ConstantRows row =
        ConstantRows.of(
            arguments.stream().map(Types::of).toList(),
            1,
            (unused, column) -> Constants.value(arguments.get(column)));
    return analysis.namespace.series(row, series.inclusive(), analysis.cancellation);
  }

  private @Nullable RexNode constant(SqlNode argument) {
    try {
      RexNode value = analysis.argument(argument);
      return Constants.isConstant(value) ? value : null;
    } catch (RangefoldException e) {
      // Out of its scope, an argument that names a column cannot be validated.
      if (e.code() == ErrorCode.UNKNOWN_COLUMN || e.code() == ErrorCode.UNKNOWN_TABLE) {
        return null;
      }
      throw e;
    }
  }

  private @Nullable Object value(SqlNode argument) {
    RexNode constant = analysis.argument(argument);
    if (!Constants.isConstant(constant)) {
      throw SqlErrors.unsupported(argument.getParserPosition(), "An argument that is not constant");
    }
    return Constants.value(constant);
  }
}
