package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a connection to a private database. */
abstract class JdbcTest {
  Connection connection;
  Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:rangefold:");
    statement = connection.createStatement();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  /** A result that is on the query's first row. */
  ResultSet first(String sql) throws SQLException {
    ResultSet result = statement.executeQuery(sql);
    assertThat(result.next()).isTrue();
    return result;
  }

  List<String> rows(String sql) throws SQLException {
    return rows(statement.executeQuery(sql));
  }

  /** Each row's text, from the given columns or else from all. */
  static List<String> rows(ResultSet result, String... labels) throws SQLException {
    List<String> rows = new ArrayList<>();
    int width = labels.length > 0 ? labels.length : result.getMetaData().getColumnCount();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 0; i < width; i++) {
        row.add(labels.length > 0 ? result.getString(labels[i]) : result.getString(i + 1));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  static SQLException assertFails(String sqlState, ThrowingCallable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) failure).isNotNull();
    assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(sqlState);
    return failure;
  }
}
