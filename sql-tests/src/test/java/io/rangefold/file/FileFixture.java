package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A connection that may touch one empty folder, which SQL calls {@code @}. */
abstract class FileFixture {
  @TempDir Path folder;
  Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = connect("");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  Connection connect(String moreSettings) throws SQLException {
    return DriverManager.getConnection("jdbc:rangefold:?files=" + folder + moreSettings);
  }

  static Connection duckDb() throws SQLException {
    Connection duck = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duck.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
    }
    return duck;
  }

  Path write(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  /** Puts a file that another library wrote into the folder. */
  void copyResource(String name) throws IOException {
    try (InputStream in = FileFixture.class.getResourceAsStream("/files/" + name)) {
      Files.copy(in, folder.resolve(name));
    }
  }

  void run(String sql) throws SQLException {
    run(connection, sql);
  }

  void run(Connection on, String sql) throws SQLException {
    try (Statement statement = on.createStatement()) {
      statement.execute(expand(sql));
    }
  }

  /** Each row as its values with bars between. */
  List<String> rows(String sql) throws SQLException {
    return rows(connection, sql);
  }

  List<String> rows(Connection on, String sql) throws SQLException {
    try (Statement statement = on.createStatement();
        ResultSet result = statement.executeQuery(expand(sql))) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** The result's names and types, as in {@code a BIGINT, b DATE}. */
  String columns(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(expand(sql))) {
      ResultSetMetaData metadata = result.getMetaData();
      StringJoiner columns = new StringJoiner(", ");
      for (int i = 1; i <= metadata.getColumnCount(); i++) {
        columns.add(metadata.getColumnLabel(i) + " " + metadata.getColumnTypeName(i));
      }
      return columns.toString();
    }
  }

  /** The SQLSTATE and message with which a statement, or the reading of its rows, fails. */
  String error(String sql) {
    return error(connection, sql);
  }

  String error(Connection on, String sql) {
    SQLException failure =
        catchThrowableOfType(
            SQLException.class,
            () -> {
              if (sql.startsWith("SELECT")) {
                rows(on, sql);
              } else {
                run(on, sql);
              }
            });
    assertThat((Throwable) failure).as("the failure of %s", sql).isNotNull();
    return failure.getSQLState() + " " + failure.getMessage();
  }

  String expand(String sql) {
    return sql.replace("@", folder.toString());
  }
}
