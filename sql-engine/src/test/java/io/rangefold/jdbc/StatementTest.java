package io.rangefold.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class StatementTest extends JdbcTest {
  private static final String ENDLESS =
      "SELECT SUM(i % 7) FROM generate_series(1, 9000000000000000) AS g(i)";

  @Test
  void executeSaysWhetherThereIsAResultOrACount() throws SQLException {
    assertThat(statement.execute("CREATE TABLE t (x INTEGER)")).isFalse();
    assertThat(statement.execute("INSERT INTO t VALUES (1), (2)")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getResultSet()).isNull();
    assertThat(statement.execute("SELECT * FROM t")).isTrue();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    ResultSet result = statement.getResultSet();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(result.isClosed()).isTrue();
  }

  @Test
  void theWrongKindOfCallRunsNothing() throws SQLException {
    statement.execute("CREATE TABLE t (x INTEGER)");
    assertFails("HY010", () -> statement.executeQuery("INSERT INTO t VALUES (1)"));
    assertFails("HY010", () -> statement.executeUpdate("SELECT 1"));
    assertThat(rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void severalStatementsRunInOrderAndTheLastGivesTheResult() throws SQLException {
    assertThat(rows("CREATE TABLE t (x VARCHAR); INSERT INTO t VALUES (';'); SELECT * FROM t;"))
        .containsExactly(";");
    assertThat(
            assertFails("42703", () -> statement.execute("DELETE FROM t;\nSELECT y FROM t"))
                .getMessage())
        .contains("line 2, column 8");
  }

  @Test
  void eachClassOfErrorHasItsException() throws SQLException {
    statement.execute("CREATE TABLE t (x INTEGER NOT NULL)");
    assertThatThrownBy(() -> statement.execute("SELEC 1"))
        .isInstanceOf(SQLSyntaxErrorException.class);
    assertThatThrownBy(() -> statement.execute("SELECT 1 / 0"))
        .isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (NULL)"))
        .isInstanceOf(SQLIntegrityConstraintViolationException.class);
  }

  @Test
  void maxRowsStopsAnEndlessResult() throws SQLException {
    statement.setMaxRows(1500);
    assertThat(rows("SELECT * FROM generate_series(1, 9000000000000000)"))
        .hasSize(1500)
        .endsWith("1500");
  }

  @Test
  void aTimeoutStopsTheStatementAndNotTheNext() throws SQLException {
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.executeQuery(ENDLESS))
        .isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(30);
    assertThat(rows("SELECT 1")).containsExactly("1");
  }

  @Test
  void cancelStopsTheStatementAndNotTheNext() throws SQLException {
    assertFails("57014", () -> runEndlessly(ENDLESS, statement::cancel));
    assertThat(rows("SELECT 1")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "j < i AND i * j % 2 = 2 ORDER BY j DESC",
        "i BETWEEN j AND j + 900000 AND i * j % 2 = 2 ORDER BY j % 7",
        "TRUE ORDER BY i * j % 1000003"
      })
  void cancelStopsATopKJoinThatVisitsPairs(String rest) {
    String rows = "generate_series(1::BIGINT, 500000)";
    String sql =
        "SELECT SUM(j) FROM %s a(i), LATERAL (SELECT j FROM %<s b(j) WHERE %s LIMIT 2) t"
            .formatted(rows, rest);
    assertFails("57014", () -> runEndlessly(sql, statement::cancel));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100_000})
  void cancelStopsTheSeriesOfFewRowsOrOfMany(int rows) {
    String sql =
        "SELECT count(*) FROM range(%d) a(i), range(i + 1000000000000000) b(j) WHERE j < 0"
            .formatted(rows);
    assertFails("57014", () -> runEndlessly(sql, statement::cancel));
  }

  @Test
  void closingTheConnectionStopsItsStatement() {
    assertThatThrownBy(() -> runEndlessly(ENDLESS, connection)).isInstanceOf(SQLException.class);
  }

  private void runEndlessly(String sql, AutoCloseable stop) throws SQLException {
    Callable<Void> task =
        () -> {
          stop.close();
          return null;
        };
    CompletableFuture.delayedExecutor(200, MILLISECONDS).execute(new FutureTask<>(task));
    statement.executeQuery(sql);
  }

  @Test
  void aFailedBatchReportsWhatItDid() throws SQLException {
    statement.addBatch("CREATE TABLE t (x INTEGER)");
    statement.addBatch("INSERT INTO t VALUES (1), (2)");
    statement.addBatch("INSERT INTO missing VALUES (3)");
    BatchUpdateException failure =
        catchThrowableOfType(BatchUpdateException.class, statement::executeBatch);
    assertThat(failure.getUpdateCounts()).containsExactly(0, 2);
    assertThat(failure.getSQLState()).isEqualTo("42P01");
    assertThat(statement.executeBatch()).isEmpty();
  }

  @Test
  void closeOnCompletionFollowsTheApplicationsClose() throws SQLException {
    statement.closeOnCompletion();
    statement.executeQuery("SELECT 1");
    ResultSet second = statement.executeQuery("SELECT 2");
    assertThat(statement.isClosed()).isFalse();
    second.close();
    assertFails("HY010", () -> statement.execute("SELECT 3"));
  }
}
