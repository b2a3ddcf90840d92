package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends FileFixture {
  static final String COLUMNS =
      """
      (a BOOLEAN, b TINYINT, c SMALLINT, d INTEGER, e BIGINT, f REAL, g DOUBLE, h DECIMAL(9, 2),
       i DECIMAL(18, 4), j DECIMAL(38, 10), k VARCHAR, l VARBINARY, m DATE, n TIME, o TIMESTAMP,
       p TIMESTAMPTZ, q INTERVAL)
      """;

  static final String ROWS =
      """
      VALUES (true, 127, 32767, 2147483647, 9223372036854775807, '0.1', '1e308', 9999999.99,
        '99999999999999.9999', '9999999999999999999999999999.9999999999', ' "é",\n😀', '\\x00',
        '9999-12-31', '23:59:59.999999', '9999-12-31 23:59:59.999999', '2026-04-03 10:00:00+02',
        '14 months 3 days 04:05:06.007'),
       (false, -128, -32768, -2147483648, '-9223372036854775808', 'NaN', '-Infinity', -0.01, -0.0001,
        '-9999999999999999999999999999.9999999999', 'NULL', '\\xff', '0001-01-01', '00:00:00',
        '1969-12-31 23:59:59.999999', '1900-01-01 00:00:00+00', '0 days'),
       (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
        NULL, NULL)
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.csv'",
        "a.tsv.gz'",
        "a.txt' (DELIMITER ';', HEADER false, NULL '-', ENCODING 'utf-16')",
        "a.csv' (DELIMITER '§', QUOTE 'é')",
        "a.csv' (DELIMITER '-')",
        "a.parquet'",
        "a.data' (FORMAT parquet)",
        "a.arrow'",
        "a.arrows'"
      })
  void everyTypeComesBack(String target) throws SQLException {
    run("CREATE TABLE t " + COLUMNS);
    run("INSERT INTO t " + ROWS);
    run("INSERT INTO t (g, k, l) VALUES ('-0.0', '', ''), (0, '-', NULL)");
    run("INSERT INTO t SELECT t.* FROM t, generate_series(1, 700)");
    run("CREATE TABLE u " + COLUMNS);
    run("COPY t TO '@/" + target);
    run("COPY u FROM '@/" + target);

    assertThat(rows("SELECT * FROM u")).hasSize(3505).isEqualTo(rows("SELECT * FROM t"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.csv'",
        "a.parquet'",
        "a.parquet' (COMPRESSION zstd, ROW_GROUP_SIZE 2)",
        "a.parquet' (COMPRESSION gzip)",
        "a.parquet' (COMPRESSION lz4)",
        "a.parquet' (COMPRESSION uncompressed)"
      })
  void duckDbReadsWhatIsWritten(String target) throws SQLException {
    try (Connection duck = duckDb()) {
      for (Connection each : new Connection[] {connection, duck}) {
        run(each, "CREATE TABLE t " + COLUMNS);
        run(each, "INSERT INTO t " + ROWS);
        run(each, "INSERT INTO t SELECT t.* FROM t, generate_series(1, 20)");
      }
      run("COPY t TO '@/" + target);
      run(duck, "CREATE TABLE u " + COLUMNS);
      run(duck, "COPY u FROM '@/" + target.substring(0, target.indexOf('\'') + 1));

      assertThat(rows(duck, "FROM u ORDER BY b")).isEqualTo(rows(duck, "FROM t ORDER BY b"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "VALUES ('x'), (NULL), (NULL)",
        "VALUES (NULL), ('a;b'), (','), (' '), (NULL)",
        "VALUES (CAST(NULL AS VARCHAR))",
        "VALUES ('a'), (NULL)",
        "VALUES ('a\n\n'), (NULL), (NULL)",
        "VALUES (1), (NULL), (2), (NULL), (NULL), (NULL)",
        "VALUES ('x', 1), (NULL, NULL), (NULL, NULL), (NULL, NULL)",
        "VALUES (' x', ' y'), ('#', NULL)"
      })
  void rowsThatLookLikeLayoutComeBackFromCsv(String query) throws SQLException {
    run("COPY (" + query + ") TO '@/a.csv'");

    assertThat(rows("SELECT * FROM '@/a.csv'")).isEqualTo(rows(query));
    try (Connection duck = duckDb()) {
      assertThat(rows(duck, "SELECT * FROM '@/a.csv'")).isEqualTo(rows(query));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet", "arrow", "arrows"})
  void aResultWithNoRowsKeepsItsColumns(String ending) throws SQLException {
    run("COPY (SELECT 'x' AS a, 'y' AS a WHERE false) TO '@/a." + ending + "'");

    assertThat(columns("SELECT * FROM '@/a." + ending + "'")).isEqualTo("a VARCHAR, a_1 VARCHAR");
    assertThat(rows("SELECT * FROM '@/a." + ending + "'")).isEmpty();
  }

  @Test
  void aValueThatAFormatCannotHoldIsAnError() {
    assertThat(error("COPY (SELECT INTERVAL '1 microsecond' AS i) TO '@/a.parquet'"))
        .contains("22008", "\"i\"");
    assertThat(error("COPY (SELECT INTERVAL '-1 day' AS i) TO '@/a.parquet'")).contains("22008");
    assertThat(error("COPY (SELECT INTERVAL '3000000 hours' AS i) TO '@/a.arrow'"))
        .contains("22008");
    assertThat(error("COPY (SELECT '€' AS s) TO '@/a.csv' (ENCODING 'latin-1')")).contains("22021");
    assertThat(error("COPY (SELECT 1) TO '@/a.orc'")).contains("not supported");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.parquet", "a.arrow"})
  void aFailedExportLeavesTheOldFile(String name) throws IOException {
    Path old = write(name, "old");

    assertThat(
            error(
                "COPY (SELECT 1 / (n - 200000) FROM generate_series(1, 200000) s(n)) TO '@/"
                    + name
                    + "'"))
        .startsWith("22012");
    assertThat(old).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly(name);
  }

  @Test
  void aFileMayBeRewrittenFromItselfAndStaysPrivate() throws IOException, SQLException {
    Path file = write("a.csv", "n\n1\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    run("COPY (SELECT n + 1 AS n FROM '@/a.csv') TO '@/a.csv'");

    assertThat(file).hasContent("n\n2\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rw-rw-rw-", "rwxrwx---"})
  void aReplacedFileKeepsItsModeAndItsLinks(String mode) throws IOException, SQLException {
    Path file = write("a.csv", "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    Path link = Files.createSymbolicLink(folder.resolve("link.csv"), file);
    run("COPY (SELECT 1 AS n) TO '@/link.csv'");

    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent("n\n1\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file))).isEqualTo(mode);
  }

  @Test
  void aReplacedFileKeepsItsOwners() throws IOException, SQLException {
    Path file = write("a.csv", "old");
    assumeTrue(Files.getAttribute(file, "unix:uid").equals(0), "only root may give a file away");
    Files.setAttribute(file, "unix:uid", 4321);
    Files.setAttribute(file, "unix:gid", 4322);
    run("COPY (SELECT 1) TO '@/a.csv'");

    assertThat(Files.readAttributes(file, "unix:uid,gid")).containsValues(4321, 4322);
  }

  @Test
  void aNewFileHasTheUsualMode() throws IOException, SQLException {
    run("COPY (SELECT 1) TO '@/a.csv'");

    assertThat(Files.getPosixFilePermissions(folder.resolve("a.csv")))
        .isEqualTo(Files.getPosixFilePermissions(write("b.csv", "")));
  }

  @Test
  void aNullInOneColumnIsAnEmptyLine() throws IOException, SQLException {
    run("COPY (SELECT * FROM (VALUES ('\\.'), ('a'), (NULL)) t(s)) TO '@/a.csv'");

    assertThat(Files.readString(folder.resolve("a.csv"))).isEqualTo("s\n\"\\.\"\na\n\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anyRunsOfNullsComeBackFromOneColumn(boolean header) throws SQLException {
    try (Connection smallBatches = connect("&threads=2&debug.batch_rows=1")) {
      for (String kept : List.of("false", "n = 1", "n = 50", "n < 99", "n < 100", "n % 7 = 0")) {
        String query =
            "SELECT CASE WHEN " + kept + " THEN n END AS v FROM generate_series(1, 100) s(n)";
        run(smallBatches, "COPY (" + query + ") TO '@/a.csv' (HEADER " + header + ")");

        assertThat(rows(smallBatches, "SELECT * FROM '@/a.csv'")).as(kept).isEqualTo(rows(query));
      }
    }
  }

  @Test
  void nanosecondsAndInfinityComeBackFromCsv() throws SQLException {
    run("CREATE TABLE t (a DATE, b TIMESTAMP, c TIMESTAMP_NS, d TIMESTAMP(9) WITH TIME ZONE)");
    run(
        """
        INSERT INTO t VALUES ('infinity', '-infinity', 'infinity', '-infinity'),
          ('2026-04-03', '2026-04-03', '1969-12-31 23:59:59.999999999', '2026-04-03 10:00:00.0000001+02')
        """);
    run("COPY t TO '@/a.csv'");

    assertThat(columns("SELECT * FROM '@/a.csv'")).isEqualTo(columns("SELECT * FROM t"));
    assertThat(rows("SELECT * FROM '@/a.csv'")).isEqualTo(rows("SELECT * FROM t"));
  }

  @Test
  void aFailedImportLeavesTheTable() throws IOException, SQLException {
    run("CREATE TABLE t (n INTEGER, s VARCHAR(2))");
    write("a.csv", "n,s\n" + "1,a\n".repeat(5000) + "x,b\n");
    write("b.csv", "n,s\n1,long\n");

    assertThat(error("COPY t FROM '@/a.csv'")).contains("a.csv", "line 5002", "\"n\"");
    assertThat(error("COPY t FROM '@/b.csv'")).startsWith("22001");
    assertThat(rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void anImportFillsTheListedColumnsAndCountsItsRows() throws IOException, SQLException {
    run("CREATE TABLE t (a VARCHAR, n INTEGER DEFAULT 7, b VARCHAR)");
    write("named.csv", "b,a\n007,y\n");
    write("bare.csv", "p,q\nr,s\n");

    try (Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(expand("COPY t (b, a) FROM '@/named.csv'"))).isEqualTo(1);
      assertThat(statement.executeUpdate(expand("COPY t (b, a) FROM '@/bare.csv'"))).isEqualTo(2);
    }
    assertThat(rows("SELECT * FROM t")).containsExactly("y|7|007", "q|7|p", "s|7|r");
  }
}
