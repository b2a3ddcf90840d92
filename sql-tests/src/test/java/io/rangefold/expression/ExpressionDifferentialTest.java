package io.rangefold.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Evaluates each expression of {@code expressions.txt} on every combination of edge values, here
 * and on DuckDB. In an expression, each {@code {name}} is a column of the table of that name.
 */
class ExpressionDifferentialTest {
  private static final Pattern COLUMN = Pattern.compile("\\{([a-z]+)(\\d?)}");
  private static final String ERROR = "error";

  private static Connection rangefold;
  private static Connection duckdb;

  @BeforeAll
  static void createEdgeValues() throws SQLException, IOException {
    rangefold = DriverManager.getConnection("jdbc:rangefold:");
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    execute(duckdb, "SET integer_division = true; SET ieee_floating_point_ops = false");
    for (String line : lines("edge-values.txt").toList()) {
      String[] nameTypeValues = line.split(" \\| ", -1);
      for (Connection connection : List.of(rangefold, duckdb)) {
        execute(
            connection,
            "CREATE TABLE %s_edges (id INTEGER, v %s)"
                .formatted(nameTypeValues[0], nameTypeValues[1]));
        List<String> rows = new ArrayList<>(List.of("(0, NULL)"));
        for (String value : nameTypeValues[2].split(";", -1)) {
          rows.add("(%d, CAST('%s' AS %s))".formatted(rows.size(), value, nameTypeValues[1]));
        }
        execute(
            connection,
            "INSERT INTO " + nameTypeValues[0] + "_edges VALUES " + String.join(", ", rows));
      }
    }
  }

  @AfterAll
  static void close() throws SQLException {
    rangefold.close();
    duckdb.close();
  }

  static Stream<String> expressions() throws IOException {
    return lines("expressions.txt");
  }

  /** A line may give DuckDB's spelling of the same thing after {@code <=>}. */
  @ParameterizedTest
  @MethodSource("expressions")
  void givesDuckDbsValueOrError(String line) throws SQLException {
    String[] spellings = line.split(" <=> ", -1);
    Combinations rows = Combinations.of(line);
    String guarded =
        "coalesce(TRY(coalesce(%s, 'null')), '%s')"
            .formatted(asText(spellings[spellings.length - 1]), ERROR);
    List<String> expected = query(duckdb, rows.select(guarded));
    List<String> actual = ourValues(asText(spellings[0]), rows);
    assertThat(actual).as(line).hasSameSizeAs(expected).anyMatch(value -> !value.equals(ERROR));
    List<String> differences = new ArrayList<>();
    for (int row = 0; row < expected.size() && differences.size() < 3; row++) {
      if (!same(actual.get(row), expected.get(row))) {
        String operands = query(duckdb, rows.select(rows.operands())).get(row);
        differences.add(
            "(%s) gives %s, not %s".formatted(operands, actual.get(row), expected.get(row)));
      }
    }
    assertThat(differences).as(line).isEmpty();
  }

  /** The cross product of the tables that an expression names, with a number for each row. */
  private record Combinations(String from, String id, String operands) {
    static Combinations of(String expression) {
      List<String> tables = new ArrayList<>();
      List<String> values = new ArrayList<>();
      String id = "0";
      for (String column :
          COLUMN.matcher(expression).results().map(MatchResult::group).distinct().toList()) {
        tables.add(COLUMN.matcher(column).replaceAll("$1_edges $1_$2"));
        values.add(asText(column));
        id = "(" + id + ") * 100 + " + COLUMN.matcher(column).replaceAll("$1_$2.id");
      }
      return new Combinations(
          " FROM " + String.join(", ", tables),
          id,
          "concat_ws(' , ', " + String.join(", ", values) + ")");
    }

    String select(String value) {
      return "SELECT " + value + from + " ORDER BY " + id;
    }
  }

  private static String asText(String expression) {
    return "CAST(" + COLUMN.matcher(expression).replaceAll("$1_$2.v") + " AS VARCHAR)";
  }

  /** A query that fails is run again for each row, to learn which rows fail. */
  private static List<String> ourValues(String value, Combinations rows) throws SQLException {
    try {
      return query(rangefold, rows.select(value));
    } catch (SQLException e) {
      List<String> values = new ArrayList<>();
      String sql = "SELECT max(CASE WHEN " + rows.id + " = ? THEN " + value + " END)" + rows.from;
      try (PreparedStatement one = rangefold.prepareStatement(sql)) {
        for (String row : query(rangefold, rows.select(rows.id))) {
          one.setInt(1, Integer.parseInt(row));
          values.add(valueOrError(one));
        }
      }
      return values;
    }
  }

  private static String valueOrError(PreparedStatement statement) {
    try (ResultSet result = statement.executeQuery()) {
      result.next();
      return String.valueOf(result.getString(1));
    } catch (SQLException e) {
      return e.getSQLState().startsWith("22") ? ERROR : e.toString();
    }
  }

  private static boolean same(String actual, String expected) {
    String respelt =
        expected
            .replaceAll("^-?nan$", "NaN")
            .replaceAll("^(-?)inf$", "$1Infinity")
            .replace("(BC)", "BC");
    if (actual.equals(respelt)) {
      return true;
    }
    try {
      BigDecimal ours = new BigDecimal(actual);
      BigDecimal theirs = new BigDecimal(expected);
      boolean floating =
          (actual + expected).matches(".*[.e].*")
              && Math.max(ours.precision(), theirs.precision()) <= 17;
      BigDecimal tolerance = floating ? theirs.abs().movePointLeft(15) : BigDecimal.ZERO;
      return ours.subtract(theirs).abs().compareTo(tolerance) <= 0;
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (result.next()) {
        values.add(String.valueOf(result.getString(1)));
      }
      return values;
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static Stream<String> lines(String name) throws IOException {
    try (InputStream in =
        ExpressionDifferentialTest.class.getResourceAsStream("/expression/" + name)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"));
    }
  }
}
