package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;

/**
 * {@code generate_series} and {@code range} with arguments that are known only when the query runs,
 * such as columns, subqueries and {@code current_date}. Such a series is a recursion, a row a
 * round.
 */
final class VaryingSeries {
  /** CASE gives the first term the type of the later ones: a DATE becomes a TIMESTAMP. */
  private static final String QUERY =
      """
      WITH RECURSIVE series(term, stop, step, rising) AS (
        SELECT CASE WHEN false THEN start + step ELSE start END, stop, step, step > step - step
        FROM (SELECT $1 AS start, $2 AS stop, $3 AS step)
        WHERE ends_series(start) AND ends_series(stop)
          AND CASE WHEN step > step - step THEN start <%2$s stop WHEN step < step - step THEN start >%2$s stop END
        UNION ALL
        SELECT term + step, stop, step, rising FROM series
        WHERE CASE WHEN rising THEN term + step <%2$s stop ELSE term + step >%2$s stop END)
      SELECT term AS %1$s FROM series
      """;

  private VaryingSeries() {}

  static boolean canReplace(FunctionCall call) {
    return (call.name().equals("generate_series") || call.name().equals("range"))
        && call.arguments().size() <= 3;
  }

  static SqlNode query(FunctionCall call) {
    List<SqlNode> arguments = new ArrayList<>(call.arguments());
    if (arguments.size() == 1) {
      arguments.add(0, SqlLiteral.createExactNumeric("0", call.place()));
    }
    if (arguments.size() == 2) {
      arguments.add(SqlLiteral.createExactNumeric("1", call.place()));
    }
    String sql = QUERY.formatted(call.name(), call.name().equals("range") ? "" : "=");
    SqlNode template = ((Statement.Query) Parser.parse(sql)).query();
    return Objects.requireNonNull(
        template.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlDynamicParam parameter) {
                return arguments.get(parameter.getIndex());
              }
            }));
  }
}
