package io.rangefold.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.benchmark.Tpch;
import java.io.IOException;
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

  private static Connection fromMemory;
  private static Connection overParquet;
  private static Connection duckdb;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException, SQLException {
    Tpch data = Tpch.generate(folder.resolve("tpch"), SCALE);
    Properties settings = new Properties();
    settings.setProperty("files", folder.toString());
    fromMemory = DriverManager.getConnection("jdbc:rangefold:", settings);
    overParquet = DriverManager.getConnection("jdbc:rangefold:", settings);
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    for (String sql : data.tables()) {
      Answers.execute(sql, fromMemory, duckdb);
    }
    for (String sql : data.views()) {
      Answers.execute(sql, overParquet);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    fromMemory.close();
    overParquet.close();
    duckdb.close();
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesDuckDbsAnswer(int number) throws IOException, SQLException {
    String sql = Tpch.query(number);
    assertThat(Answers.of(fromMemory, sql))
        .isEqualTo(Answers.of(duckdb, sql))
        .isEqualTo(Answers.of(overParquet, sql));
  }
}
