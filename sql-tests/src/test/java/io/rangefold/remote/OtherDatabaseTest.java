package io.rangefold.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.rangefold.Rangefold;
import io.rangefold.Row;
import io.rangefold.TableData;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Databases of which nothing is known but what JDBC tells. */
class OtherDatabaseTest {
  @ParameterizedTest
  @ValueSource(strings = {"jdbc:duckdb:", "jdbc:rangefold:"})
  void onlyExactNumbersAndEqualityOfPlainTextAreSent(String url) throws SQLException {
    try (Connection other = DriverManager.getConnection(url);
        Statement statement = other.createStatement();
        Rangefold db = Rangefold.open()) {
      statement.execute(
          """
          CREATE TABLE t (i BIGINT, n DECIMAL(5, 2), s VARCHAR, d DOUBLE, dt DATE, ts TIMESTAMP, tz TIMESTAMPTZ, b BOOLEAN);
          INSERT INTO t VALUES (1, 1.5, 'a', 'NaN', '2026-01-02', '2026-03-08 02:30:00', '2026-01-02 03:04:05+01', true),
            (2, 1.5, 'é', 0, NULL, NULL, NULL, NULL)""");
      WatchedSource source = new WatchedSource(other);
      db.register("t", TableData.ofTable(source, "t"));

      assertThat(
              db
                  .query(
                      "FROM t WHERE i IN (1, 7) AND n <= 1.5 AND s = ? AND d > 1 AND dt > '2000-01-01'",
                      "a")
                  .stream()
                  .map(Row::toString))
          .containsExactly(
              "[i=1, n=1.50, s=a, d=NaN, dt=2026-01-02, ts=2026-03-08 02:30:00, tz=2026-01-02 02:04:05+00, b=true]");
      assertThat(source.lastStatement())
          .endsWith("WHERE \"i\" IN (?, ?) AND \"n\" <= ? AND \"s\" = ?");
      assertThat(db.query("SELECT i FROM t WHERE s = 'é'").toList(Long.class)).containsExactly(2L);
      assertThat(source.lastStatement()).doesNotContain("WHERE");
      db.register("total", TableData.ofQuery(source, "SELECT SUM(i) AS n FROM t"));
      assertThat(db.query("FROM total").toList(Object.class)).containsExactly(new BigDecimal(3));
      assertThat(source.lent).hasValue(0);
      assertThat(other.getAutoCommit()).isTrue();
    }
  }

  @Test
  void aUrlInADriversMessageIsNotPassedOn() {
    DriverManagerDataSource source = new DriverManagerDataSource("jdbc:nodriver:db?password=hush");
    assertThatThrownBy(source::getConnection).hasMessageContaining("hush");
    Throwable failure = catchThrowable(() -> TableData.ofTable(source, "t"));
    assertThat(Throwables.getStackTraceAsString(failure))
        .contains("Cannot connect")
        .doesNotContain("hush");
  }

  @Test
  void onlyAnotherDatabaseHasAFetchSize() {
    assertThatThrownBy(() -> TableData.of(Long.class, List.of()).fetchSize(10))
        .hasMessageContaining("fetch size");
  }
}
