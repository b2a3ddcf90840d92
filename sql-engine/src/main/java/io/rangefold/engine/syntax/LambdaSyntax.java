package io.rangefold.engine.syntax;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The argument {@code lambda x, i: body}, also written {@code (x, i) -> body}. */
public record LambdaSyntax(List<String> parameters, SqlNode body) {
  public static final List<String> TRANSFORMS =
      List.of(
          "list_transform", "array_transform", "list_apply", "array_apply", "apply", "transform");
  public static final List<String> FILTERS = List.of("list_filter", "array_filter", "filter");
  public static final List<String> REDUCTIONS = List.of("list_reduce", "array_reduce", "reduce");

  public static LambdaSyntax from(SqlNode node) {
    SqlCall call = (SqlCall) node;
    return new LambdaSyntax(
        SqlIdentifier.simpleNames(call.<SqlNodeList>operand(0)), call.operand(1));
  }

  /** Whether a function's second argument is a lambda, so that its arrow is no JSON operator. */
  public static boolean isTakenBy(String function) {
    return Stream.of(TRANSFORMS, FILTERS, REDUCTIONS)
        .anyMatch(names -> names.contains(function.toLowerCase(Locale.ROOT)));
  }

  static SqlNode of(List<SqlNode> parameters, SqlNode body) {
    SqlParserPos place = parameters.get(0).getParserPosition();
    return Construct.LAMBDA.call(place, new SqlNodeList(parameters, place), body);
  }

  /** {@code [value FOR element [, position] IN list IF condition]} */
  static SqlNode comprehension(
      SqlNode value, List<SqlNode> names, SqlNode list, @Nullable SqlNode condition) {
    if (condition == null) {
      return FunctionCall.of("list_transform", list, of(names, value));
    } else if (names.size() == 1) {
      SqlNode kept = FunctionCall.of("list_filter", list, of(names, condition));
      return comprehension(value, names, kept, null);
    }
    // Filtering first would change the positions.
    SqlNode oneOrNone =
        FunctionCall.of(
            "if",
            condition,
            FunctionCall.of("list_value", value),
            SqlLiteral.createNull(value.getParserPosition()));
    return FunctionCall.of("flatten", comprehension(oneOrNone, names, list, null));
  }
}
