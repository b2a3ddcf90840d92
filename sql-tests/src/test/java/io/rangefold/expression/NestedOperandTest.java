package io.rangefold.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each construct uses its operand more than once, so copying that would double it at each level.
 */
class NestedOperandTest {
  private static final int DEPTH = 30;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      nullif(@, 1)                                    | 2
      nullif((SELECT @), 1)                           | 2
      CASE @ WHEN 2 THEN 3 WHEN 3 THEN 2 END          | 2
      (@ BETWEEN 1 AND 2)::INT                        | 1
      (@ IN (1, 2, 5))::INT                           | 1
      ((@, i) < (3, 3))::INT                          | 1
      ((@, 3) OVERLAPS (0, i))::INT                   | 1
      (@ IS DISTINCT FROM 0)::INT                     | 1
      try_cast(@::VARCHAR AS INT)                     | 2
      (SELECT count((@, j))::INT FROM range(1) u(j))  | 1
      """)
  void nestingCostsWhatItsTextDoes(String construct, int expected) throws SQLException {
    String expression = "i";
    for (int level = 0; level < DEPTH; level++) {
      expression = construct.replace("@", expression);
    }
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.executeQuery("SELECT " + expression + " FROM range(2, 3) t(i)");
      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(expected);
    }
  }
}
