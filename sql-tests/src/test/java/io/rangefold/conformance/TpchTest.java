package io.rangefold.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The TPC-H queries beside DuckDB, at a small scale unless {@code -Dtpch.scale} gives another. */
class TpchTest {
  private static final double SCALE = Double.parseDouble(System.getProperty("tpch.scale", "0.01"));

  private static Connection rangefold;
  private static Connection duckdb;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException, SQLException {
    Properties settings = new Properties();
    settings.setProperty("files", folder.toString());
    rangefold = DriverManager.getConnection("jdbc:rangefold:", settings);
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    for (TpchTable<?> table : TpchTable.getTables()) {
      String name = table.getTableName();
      Path file = folder.resolve(name + ".csv");
      try (Writer out = Files.newBufferedWriter(file)) {
        for (TpchEntity row : table.createGenerator(SCALE, 1, 1)) {
          String line = row.toLine();
          out.append(line, 0, line.length() - 1).append('\n');
        }
      }
      String columns = table.getColumns().stream().map(TpchTest::declare).collect(joining(", "));
      Answers.execute("CREATE TABLE %s (%s)".formatted(name, columns), rangefold, duckdb);
      Answers.execute(
          "COPY %s FROM '%s' (DELIMITER '|', HEADER false)"
              .formatted(name, file.toString().replace("'", "''")),
          rangefold,
          duckdb);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    rangefold.close();
    duckdb.close();
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, 22);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesDuckDbsAnswer(int number) throws IOException, SQLException {
    String sql = query(number);
    assertThat(Answers.of(rangefold, sql)).isEqualTo(Answers.of(duckdb, sql));
  }

  private static String query(int number) throws IOException {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(text.readAllBytes(), UTF_8)
          .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)");
    }
  }

  private static String declare(TpchColumn<?> column) {
    String type =
        switch (column.getType().getBase()) {
          case IDENTIFIER -> "BIGINT";
          case DOUBLE -> "DECIMAL(15, 2)";
          case INTEGER, DATE, VARCHAR -> column.getType().getBase().name();
        };
    return column.getColumnName() + " " + type;
  }
}
