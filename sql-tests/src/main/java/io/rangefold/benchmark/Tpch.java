package io.rangefold.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * TPC-H's tables, as CSV and Parquet files that DuckDB wrote, and its queries.
 *
 * @param folder holds the files
 */
public record Tpch(Path folder) {
  public static final int QUERIES = 22;

  /** Generates the files, unless an earlier call has made the folder. */
  public static Tpch generate(Path folder, double scale) throws IOException, SQLException {
    Path whole = folder.toAbsolutePath();
    if (!Files.exists(whole)) {
      Tpch draft =
          new Tpch(Files.createTempDirectory(Files.createDirectories(whole.getParent()), "tpch"));
      for (TpchTable<?> table : TpchTable.getTables()) {
        draft.write(table, scale);
      }
      Files.move(draft.folder, whole);
    }
    return new Tpch(whole);
  }

  /** Statements that make the tables and fill them from the CSV files. */
  public List<String> tables() {
    return names().flatMap(name -> Stream.of(create(name), load(name))).toList();
  }

  /** Statements that make a view of each Parquet file. */
  public List<String> views() {
    return names()
        .map(name -> "CREATE VIEW " + name + " AS FROM read_parquet(" + file(name, "parquet") + ")")
        .toList();
  }

  /** The query of this number, from 1. */
  public static String query(int number) throws IOException {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(text.readAllBytes(), UTF_8)
          .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)");
    }
  }

  static String create(String table) {
    return TpchTable.getTable(table).getColumns().stream()
        .map(Tpch::declare)
        .collect(joining(", ", "CREATE OR REPLACE TABLE " + table + " (", ")"));
  }

  String load(String table) {
    return "INSERT INTO " + table + " SELECT * FROM read_csv(" + file(table, "csv") + ")";
  }

  private void write(TpchTable<?> table, double scale) throws IOException, SQLException {
    String name = table.getTableName();
    Path generated = folder.resolve(name + ".tbl");
    try (Writer out = Files.newBufferedWriter(generated)) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        String line = row.toLine();
        out.append(line, 0, line.length() - 1).append('\n');
      }
    }
    try (Contender duck = new Contender(Contender.DUCKDB, List.of(create(name)))) {
      duck.execute(
          "COPY " + name + " FROM " + file(name, "tbl") + " (DELIMITER '|', HEADER false)");
      duck.execute("COPY " + name + " TO " + file(name, "csv"));
      duck.execute("COPY " + name + " TO " + file(name, "parquet"));
    }
    Files.delete(generated);
  }

  /** A file's name as a literal. */
  private String file(String table, String extension) {
    return "'" + folder.resolve(table + "." + extension).toString().replace("'", "''") + "'";
  }

  private static Stream<String> names() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName);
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
