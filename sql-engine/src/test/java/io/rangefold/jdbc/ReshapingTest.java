package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** PIVOT and UNNEST in prepared statements, whose columns or types are known only when they run. */
class ReshapingTest {
  private Connection connection;

  @BeforeEach
  void create() throws SQLException {
    connection = DriverManager.getConnection("jdbc:rangefold:");
    update("CREATE TABLE t AS FROM VALUES ('a', 1), ('b', 2) v(k, n)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aPreparedPivotFindsItsValuesEachTimeItRuns() throws SQLException {
    PreparedStatement pivot = connection.prepareStatement("PIVOT t ON k USING sum(n)");
    assertThat(pivot.getMetaData().getColumnCount()).isEqualTo(2);
    assertThat(firstRow(pivot)).isEqualTo("a=1 b=2");

    update("UPDATE t SET k = 'c' WHERE n = 1");

    assertThat(firstRow(pivot)).isEqualTo("b=2 c=1");
  }

  @Test
  void aPivotFindsItsValuesUnderTheParametersGiven() throws SQLException {
    PreparedStatement pivot =
        connection.prepareStatement("PIVOT (FROM t WHERE n >= ?) ON k USING sum(n) + ?");

    assertThat(firstRow(pivot, 1, 10)).isEqualTo("a=11 b=12");
    assertThat(firstRow(pivot, 2, 20)).isEqualTo("b=22");
  }

  @Test
  void aListedValueMayBeAParameter() throws SQLException {
    PreparedStatement pivot = connection.prepareStatement("PIVOT t ON k IN (?) USING sum(n)");

    assertThat(firstRow(pivot, "a")).isEqualTo("a=1");
    assertThat(firstRow(pivot, "b")).isEqualTo("b=2");
  }

  @Test
  void aListParameterIsUnnestedInItsOwnType() throws SQLException {
    PreparedStatement sum = connection.prepareStatement("SELECT sum(x) AS s FROM unnest(?) u(x)");

    assertThat(firstRow(sum, List.of(1, 2))).isEqualTo("s=3");
    assertThat(firstRow(sum, List.of(0.5, 2.0))).isEqualTo("s=2.5");
  }

  @Test
  void aSeriesTakesParametersBesideColumns() throws SQLException {
    PreparedStatement sum =
        connection.prepareStatement("SELECT sum(i) AS s FROM t, generate_series(n, ?, ?) g(i)");

    assertThat(firstRow(sum, 3, 1)).isEqualTo("s=11");
    assertThat(firstRow(sum, 4, 2)).isEqualTo("s=10");
  }

  private void update(String sql) throws SQLException {
    connection.createStatement().executeUpdate(sql);
  }

  private static String firstRow(PreparedStatement query, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      query.setObject(i + 1, values[i]);
    }
    try (ResultSet rows = query.executeQuery()) {
      assertThat(rows.next()).isTrue();
      StringJoiner text = new StringJoiner(" ");
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        text.add(rows.getMetaData().getColumnLabel(i) + "=" + rows.getString(i));
      }
      return text.toString();
    }
  }
}
