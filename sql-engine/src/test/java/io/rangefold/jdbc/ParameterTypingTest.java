package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A parameter gives the answer that its value would give as a literal. */
class ParameterTypingTest {
  private Connection connection;

  @BeforeEach
  void createTable() throws SQLException {
    connection = DriverManager.getConnection("jdbc:rangefold:");
    connection
        .createStatement()
        .execute("CREATE TABLE t AS SELECT 2 AS n, 100.50 AS price, DATE '2026-01-31' AS day");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void typesFollowFromTheirPlaces() throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement(
            "SELECT ?, day + ? FROM t WHERE ? AND day > ? AND n IN (?, 1) AND 'a' LIKE ? LIMIT ?");
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= 7; i++) {
      types.add(statement.getParameterMetaData().getParameterTypeName(i));
    }
    assertThat(types)
        .containsExactly("VARCHAR", "INTEGER", "BOOLEAN", "DATE", "INTEGER", "VARCHAR", "BIGINT");
  }

  @Test
  void valuesDecideBetweenIntegerAndFractionalDivision() throws SQLException {
    assertThat(answer("SELECT ? / ?", 7, 2)).isEqualTo("3");
    assertThat(answer("SELECT ? / ?", 7, 2.0)).isEqualTo("3.5");
  }

  @Test
  void valuesAreNotRoundedToTheColumnsType() throws SQLException {
    assertThat(answer("SELECT n > ? FROM t", new BigDecimal("1.5"))).isEqualTo("true");
    assertThat(answer("SELECT price > ? FROM t", "100.499")).isEqualTo("true");
  }

  @Test
  void aParameterMayBeAColumnOfAWithItem() throws SQLException {
    assertThat(answer("WITH p AS (SELECT ? AS least) SELECT n - least FROM t, p", 5))
        .isEqualTo("-3");
  }

  @Test
  void aNumberedParameterHasOneType() throws SQLException {
    assertThat(answer("SELECT $1 IS NULL OR n = $1 FROM t", 2)).isEqualTo("true");
  }

  @Test
  void aDefaultCannotHoldOne() {
    assertThatThrownBy(() -> connection.prepareStatement("CREATE TABLE u (a INT DEFAULT ?)"))
        .hasMessageContaining("DEFAULT cannot have parameters");
  }

  private String answer(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      ResultSet rows = statement.executeQuery();
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }
}
