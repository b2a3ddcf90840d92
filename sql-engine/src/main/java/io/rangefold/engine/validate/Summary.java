package io.rangefold.engine.validate;

import io.rangefold.engine.catalog.Macro;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.Queries;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * SUMMARIZE, as a query with one branch for each column. The quartiles are read from the running
 * count of the distinct values, since that spills where a quantile must hold all of its input.
 */
final class Summary {
  private static final String QUERY =
      """
      SELECT column_name, column_type, min, max, approx_unique, avg, std, q25, q50, q75, count,
             (100e0 * (count - present) / nullif(count, 0))::DECIMAL(9, 2) AS null_percentage
      FROM (%s) ORDER BY place
      """;
  private static final String MOMENTS = "avg(v)::VARCHAR AS avg, stddev(v)::VARCHAR AS std";
  private static final String NO_MOMENTS = "NULL::VARCHAR AS avg, NULL::VARCHAR AS std";
  private static final String QUARTILES =
      """
      (min(v) FILTER (4 * reached >= total))::VARCHAR AS q25,
      (min(v) FILTER (2 * reached >= total))::VARCHAR AS q50,
      (min(v) FILTER (4 * reached >= 3 * total))::VARCHAR AS q75
      FROM (SELECT v, (sum(n) OVER (w ROWS UNBOUNDED PRECEDING))::BIGINT AS reached,
                   (sum(n) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))::BIGINT AS total
            FROM counts WINDOW w AS (ORDER BY v))
      """;
  private static final String NO_QUARTILES =
      "NULL::VARCHAR AS q25, NULL::VARCHAR AS q50, NULL::VARCHAR AS q75 FROM counts";

  private Summary() {}

  /** The summary of some rows, which are computed once. */
  static Validated of(Validated rows, Analysis analysis, SqlParserPos place) {
    SqlNodeList columns = new SqlNodeList(place);
    StringJoiner branches = new StringJoiner(" UNION ALL ");
    for (Field field : rows.fields()) {
      branches.add(branch(columns.size(), field));
      columns.add(new SqlIdentifier("c" + columns.size(), place));
    }
    Validator validator = new Validator(analysis);
    SqlNode source =
        Queries.withItem(
            new SqlIdentifier("source", place),
            columns,
            Queries.selectAll(validator.tables.register(rows, place)),
            SqlLiteral.createBoolean(false, place),
            false);
    Statement.Query summary =
        (Statement.Query) Parser.parse(QUERY.formatted(branches), analysis.cancellation);
    return analysis.within(
        analysis.environment().ofText(name -> name.orIn(Macro.BUILT_IN)),
        () -> validator.validateStatement(Queries.with(List.of(source), summary.query())));
  }

  private static String branch(int column, Field field) {
    TypeKind kind = field.type().kind();
    return String.format(
        Locale.ROOT,
        """
        SELECT %1$d AS place, %2$s AS column_name, %3$s AS column_type, *
        FROM (SELECT min(v)::VARCHAR AS min, max(v)::VARCHAR AS max, count(*) AS count, count(v) AS present, %4$s
              FROM (SELECT c%1$d AS v FROM source)),
             (WITH counts AS (SELECT c%1$d AS v, count(*) AS n FROM source WHERE c%1$d IS NOT NULL GROUP BY 1)
              SELECT count(*) AS approx_unique, %5$s)
        """,
        column,
        literal(field.name()),
        literal(field.type().toString()),
        kind.isNumber() ? MOMENTS : NO_MOMENTS,
        kind.isNumber() || kind.isDated() || kind == TypeKind.TIME ? QUARTILES : NO_QUARTILES);
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
