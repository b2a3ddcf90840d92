package io.rangefold.conformance;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Results as text that is the same whichever engine gave them. */
final class Answers {
  private static final MathContext COMPARED_DIGITS = new MathContext(11);

  private Answers() {}

  /** A query's rows, sorted. */
  static List<String> of(Connection connection, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      int width = results.getMetaData().getColumnCount();
      while (results.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          cells.add(cell(results.getObject(column)));
        }
        rows.add(String.join("|", cells));
      }
    }
    Collections.sort(rows);
    return rows;
  }

  private static String cell(Object value) {
    return value instanceof Number
        ? new BigDecimal(value.toString(), COMPARED_DIGITS).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }

  static void execute(String sql, Connection... connections) throws SQLException {
    for (Connection connection : connections) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }
}
