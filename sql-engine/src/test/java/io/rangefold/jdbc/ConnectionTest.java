package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.Properties;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends JdbcTest {
  @Test
  void anUnnamedDatabaseIsPrivate() throws SQLException {
    statement.execute("CREATE TABLE t (x INTEGER)");
    try (Connection other = DriverManager.getConnection("jdbc:rangefold:")) {
      assertFails("42P01", () -> other.createStatement().executeQuery("SELECT * FROM t"));
    }
  }

  @Test
  void aNamedDatabaseOutlivesItsConnectionsUntilShutdown() throws SQLException {
    DataSource source = new RangefoldDataSource("jdbc:rangefold:outlives");
    try (Connection first = source.getConnection()) {
      first.createStatement().execute("CREATE TABLE t AS SELECT 7 AS x");
    }
    try (Connection second = source.getConnection("anyone", "anything");
        Connection bystander = source.getConnection()) {
      assertThat(rows(second.createStatement().executeQuery("SELECT x FROM t")))
          .containsExactly("7");
      second.createStatement().execute("SHUTDOWN");
      assertThat(bystander.isValid(1)).isFalse();
      assertFails("08003", bystander::createStatement);
    }
    try (Connection third = source.getConnection()) {
      assertFails("42P01", () -> third.createStatement().executeQuery("SELECT x FROM t"));
      third.createStatement().execute("SHUTDOWN");
    }
  }

  @Test
  void theUrlOverridesProperties() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("time_zone", "Asia/Tokyo");
    properties.setProperty("user", "ignored");
    properties.put("threads", 1);
    assertThat(noon("jdbc:rangefold:", properties)).isEqualTo("2026-01-01 21:00:00+09");
    assertThat(noon("jdbc:rangefold:?threads=2&time_zone=Europe%2FParis", properties))
        .isEqualTo("2026-01-01 13:00:00+01");
  }

  private static String noon(String url, Properties properties) throws SQLException {
    try (Connection opened = DriverManager.getConnection(url, properties)) {
      return rows(opened
              .createStatement()
              .executeQuery("SELECT TIMESTAMPTZ '2026-01-01 12:00:00+00'"))
          .get(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"?thread=2", "?threads", "?threads=many", "db;threads=2", "?files=100%"})
  void aBadUrlIsRefused(String rest) {
    assertFails("22023", () -> DriverManager.getConnection("jdbc:rangefold:" + rest));
  }

  @Test
  void otherUrlsAreLeftToOtherDrivers() throws SQLException {
    assertThat(new RangefoldDriver().connect("jdbc:other:", new Properties())).isNull();
  }

  @Test
  void rollbackUndoesWhatWasNotCommitted() throws SQLException {
    statement.execute("CREATE TABLE t (x INTEGER)");
    connection.setAutoCommit(false);
    statement.execute("INSERT INTO t VALUES (1)");
    connection.commit();
    statement.execute("INSERT INTO t VALUES (2)");
    assertThat(rows("SELECT x FROM t")).containsExactly("1", "2");
    connection.rollback();
    assertThat(rows("SELECT x FROM t")).containsExactly("1");
  }

  @Test
  void rollbackUnderAutoCommitIsAnError() {
    assertFails("25000", connection::rollback);
  }

  @Test
  void ofTwoWritersOfOneRowTheSecondFails() throws SQLException {
    DataSource source = new RangefoldDataSource("jdbc:rangefold:conflict");
    try (Connection first = source.getConnection();
        Connection second = source.getConnection()) {
      first.createStatement().execute("CREATE TABLE t AS SELECT 1 AS x");
      second.setAutoCommit(false);
      second.createStatement().execute("UPDATE t SET x = x + 10");
      first.createStatement().execute("UPDATE t SET x = x + 1");
      assertThatThrownBy(second::commit).isInstanceOf(SQLTransactionRollbackException.class);
      assertThat(rows(second.createStatement().executeQuery("SELECT x FROM t")))
          .containsExactly("2");
      first.createStatement().execute("SHUTDOWN");
    }
  }

  @Test
  void closingAConnectionClosesItsStatementsAndResults() throws SQLException {
    ResultSet result = first("SELECT * FROM generate_series(1, 1000000)");
    connection.close();
    assertThat(statement.isClosed()).isTrue();
    assertThat(result.isClosed()).isTrue();
    assertFails("08003", result::next);
    assertFails("08003", connection::commit);
  }

  @Test
  void missingFeaturesDoNotUseTheStateThatPoolsTakeForABrokenConnection() {
    assertFails("HYC00", connection::setSavepoint);
    assertFails(
        "HYC00", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
    assertFails(
        "HYC00",
        () ->
            connection.createStatement(
                ResultSet.TYPE_SCROLL_SENSITIVE, ResultSet.CONCUR_READ_ONLY));
  }

  @Test
  void theUrlsOfOtherEnginesAreNotTakenForNames() throws SQLException {
    try (Connection one = DriverManager.getConnection("jdbc:rangefold::memory:");
        Connection other = DriverManager.getConnection("jdbc:rangefold::memory:")) {
      one.createStatement().execute("CREATE TABLE mine (n INTEGER)");
      assertThat(other.createStatement().executeQuery("SHOW TABLES").next()).isFalse();
    }
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:rangefold:/data/sales"))
        .hasMessageContaining("lives in memory");
  }
}
