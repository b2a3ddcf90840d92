package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.Product;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest extends FileFixture {
  /** Values that repeat and values that do not, with and without NULLs, in most of the types. */
  static final String VARIED =
      """
      SELECT n, n % 3 = 0 AS flag, (n % 200)::UTINYINT AS tiny, (4294967295 - n)::UINTEGER AS large,
        hash(n) AS huge, CASE WHEN hash(n) % 4 > 0 THEN (hash(n) >> 1)::BIGINT END AS sparse,
        (n / 4)::REAL AS single, n % 9 / 8 AS fraction, (n % 50 / 7)::DECIMAL(4, 2) AS small,
        (hash(n) * -1.5)::DECIMAL(30, 2) AS wide, 'é' || n AS name, nullif('k' || n % 7, 'k3') AS kind,
        md5(n::VARCHAR)::UUID AS id, DATE '1960-01-01' + n::INTEGER AS day,
        (TIMESTAMP '1969-12-31' + n * INTERVAL 61 SECOND)::TIMESTAMP_MS AS moment
      """;

  private static final String FILE = " FROM '@/a.parquet' ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION snappy",
        "COMPRESSION zstd, PARQUET_VERSION v2",
        "COMPRESSION gzip, ROW_GROUP_SIZE 2048",
        "COMPRESSION lz4_raw, PARQUET_VERSION v2, ROW_GROUP_SIZE 2048"
      })
  void readsWhatDuckDbWrites(String options) throws SQLException {
    try (Connection duck = duckDb();
        Connection smallBatches = connect("&debug.batch_rows=7")) {
      run(duck, "COPY (" + VARIED + " FROM range(5000) r(n)) TO '@/a.parquet' (" + options + ")");
      String sql = "SELECT * EXCLUDE (moment), CAST(moment AS VARCHAR)" + FILE;

      assertThat(rows(sql)).isEqualTo(rows(duck, sql)).isEqualTo(rows(smallBatches, sql));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void filtersThinEveryEncodingBeforeItIsDecoded(String version) throws SQLException {
    try (Connection duck = duckDb();
        Connection smallBatches = connect("&debug.batch_rows=7")) {
      run(
          duck,
          "COPY (%s FROM range(5000) r(n)) TO '@/a.parquet' (PARQUET_VERSION %s)"
              .formatted(VARIED, version));
      for (String rest :
          List.of(
              "WHERE n % 11 = 3",
              "WHERE n % 2500 > 2400 AND sparse IS NOT NULL",
              "WHERE kind <> 'k1' AND name LIKE '%7%' AND sparse % 2 = 0",
              "WHERE flag AND sparse > 0 AND n IN (SELECT 50 * m FROM generate_series(1, 90) g(m))")) {
        String sql = "SELECT * EXCLUDE (moment)" + FILE + rest + " ORDER BY n";

        assertThat(rows(sql))
            .isNotEmpty()
            .isEqualTo(rows(duck, sql))
            .isEqualTo(rows(smallBatches, sql));
      }
    }
  }

  @Test
  void threadsShareOneLongRowGroupAndKeepItsOrder() throws SQLException {
    run(
        "CREATE TABLE t AS SELECT n, nullif(n % 9, 4) AS k, 's' || n AS s FROM generate_series(1, 70000) g(n)");
    run("COPY t TO '@/a.parquet'");

    try (Connection parts = connect("&threads=3&debug.batch_rows=50")) {
      assertThat(rows(parts, "SELECT *" + FILE)).isEqualTo(rows("SELECT * FROM t"));
      assertThat(rows(parts, "SELECT s, k" + FILE + "WHERE n % 45000 = 1"))
          .containsExactly("s1|1", "s45001|1");
    }
  }

  @Test
  void onlyTheColumnsAndRowGroupsNeededAreRead() throws IOException, SQLException {
    run(
        "COPY (SELECT n, 'v' || n AS s FROM generate_series(1000, 3999) g(n)) TO '@/a.parquet' (ROW_GROUP_SIZE 1000)");
    editFooter(
        footer -> {
          chunk(footer, 0, 0).setData_page_offset(1);
          chunk(footer, 0, 1).setData_page_offset(1);
          chunk(footer, 1, 1).setData_page_offset(1);
        });

    assertThat(error("SELECT SUM(n)" + FILE)).contains("22P04", "a.parquet");
    assertThat(rows("SELECT COUNT(n)" + FILE + "WHERE n >= 2000")).containsExactly("2000");
    assertThat(rows("SELECT n" + FILE + "WHERE s = 'v3000'")).containsExactly("3000");
  }

  @Test
  void aJoinFindsEveryPartnerThoughItNarrowsTheScan() throws SQLException {
    run("CREATE TABLE t AS SELECT n, nullif(n % 500, 7) AS k FROM generate_series(1, 50000) g(n)");
    run("COPY t TO '@/a.parquet' (ROW_GROUP_SIZE 9000)");
    String join =
        "JOIN (VALUES (0, 500), (7, 7), (9, 20009), (9, 1)) v(k, n) USING (k, n) ORDER BY n";

    assertThat(rows("SELECT n" + FILE + join)).containsExactly("500", "20009");
  }

  @Test
  void nanIsFoundThoughStatisticsLeaveItOut() throws IOException, SQLException {
    run("COPY (SELECT CAST(x AS DOUBLE) AS x FROM (VALUES ('1'), ('NaN')) v(x)) TO '@/a.parquet'");
    byte[] one = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putDouble(1).array();
    setStatistics(new Statistics().setMin_value(one).setMax_value(one));

    assertThat(rows("SELECT x" + FILE + "WHERE x > 5")).containsExactly("NaN");
    assertThat(rows("SELECT x" + FILE + "WHERE x = CAST('NaN' AS DOUBLE)")).containsExactly("NaN");
  }

  @Test
  void textIsFoundThoughStatisticsAreCutOrInTheOldOrder() throws IOException, SQLException {
    run("COPY (SELECT * FROM (VALUES ('apple'), ('éclair')) v(s)) TO '@/a.parquet'");

    setStatistics(new Statistics().setMin_value(utf8("a")).setMax_value(utf8("éc")));
    assertThat(rows("SELECT s" + FILE + "WHERE s = 'éclair'")).hasSize(1);
    setStatistics(new Statistics().setMin(utf8("éclair")).setMax(utf8("apple")));
    assertThat(rows("SELECT s" + FILE + "WHERE s = 'éclair'")).hasSize(1);
  }

  @Test
  void unsignedNumbersAreFoundThoughStatisticsAreInSignedOrder() throws IOException, SQLException {
    try (Connection duck = duckDb()) {
      run(duck, "COPY (SELECT unnest([1, 4294967295])::UINTEGER AS u) TO '@/a.parquet'");
    }
    assertThat(rows("SELECT u" + FILE + "WHERE u > 5")).containsExactly("4294967295");

    setStatistics(
        new Statistics().setMin(new byte[] {-1, -1, -1, -1}).setMax(new byte[] {1, 0, 0, 0}));
    assertThat(rows("SELECT u" + FILE + "WHERE u > 5")).containsExactly("4294967295");
  }

  /** The footer is given the bounds of the file's second row group for its first. */
  @ParameterizedTest
  @CsvSource({
    "Polars, DOUBLE, true",
    "Polars, REAL, true",
    "Polars, 'DECIMAL(30, 2)', true",
    "Polars, VARCHAR, true",
    "Polars, BIGINT, false",
    "Polars, 'DECIMAL(9, 2)', false",
    "Arrow2 - Native Rust implementation of Arrow, BIGINT, true",
    "parquet-cpp version 1.5.1-SNAPSHOT, 'DECIMAL(30, 2)', true",
    "parquet-cpp-arrow version 14.0.2, 'DECIMAL(30, 2)', false",
    "parquet-mr version 1.8.2 (build c652278), DOUBLE, true",
    "parquet-mr version 1.13.1 (build db41831), DOUBLE, false",
    "DuckDB version v1.4.0 (build b8a06e4), VARCHAR, false",
    "Rangefold, DOUBLE, false",
    ", DOUBLE, true"
  })
  void boundsAreIgnoredWhereTheirWriterMayHaveGotThemWrong(
      String writer, String type, boolean ignored) throws IOException, SQLException {
    run(
        "COPY (SELECT CAST(n AS %s) AS v FROM generate_series(1, 2) g(n)) TO '@/a.parquet' (ROW_GROUP_SIZE 1)"
            .formatted(type));
    editFooter(
        footer ->
            chunk(footer.setCreated_by(writer), 0, 0)
                .setStatistics(chunk(footer, 1, 0).getStatistics()));

    assertThat(rows("SELECT v" + FILE + "WHERE v <= CAST(1 AS " + type + ")"))
        .hasSize(ignored ? 1 : 0);
  }

  @Test
  void decimalsAreFoundThoughParquetCppOrderedTheirBytesAsSigned()
      throws IOException, SQLException {
    copyResource("old_decimal_bounds.parquet");

    assertThat(rows("SELECT v FROM '@/old_decimal_bounds.parquet' WHERE v < 1.50")).hasSize(1);
  }

  @Test
  void theFooterNamesItsWriterInTheFormThatReadersParse() throws SQLException {
    run("COPY (SELECT 1) TO '@/a.parquet'");

    try (Connection duck = duckDb()) {
      assertThat(rows(duck, "SELECT created_by FROM parquet_file_metadata('@/a.parquet')").get(0))
          .matches("Rangefold version " + Product.VERSION + " \\(build \\w+\\)");
    }
  }

  @Test
  void theRefusalOfAnIntervalShowsExpressionsThatWork() throws SQLException {
    String copy =
        "COPY (SELECT %s FROM (SELECT INTERVAL '1.000001 seconds' AS wait) t) TO '@/a.parquet'";
    List<String> fixes = List.of("epoch(\"wait\")", "CAST(\"wait\" AS VARCHAR)");

    assertThat(error(copy.formatted("wait"))).contains("22008").contains(fixes);
    for (String fix : fixes) {
      run(copy.formatted(fix));
      assertThat(rows("SELECT *" + FILE).get(0)).endsWith("1.000001");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a long common start "})
  void theBoundsThatAreWrittenAreTheExtremes(String start) throws SQLException {
    run(
        "COPY (SELECT '%s' || ['', 'é', 'z'][i %% 3 + 1] || i * 37 %% 3001 AS s, (i * 37 %% 3001 - 99) / 7e0 AS d FROM range(1, 3000) t(i)) TO '@/a.parquet'"
            .formatted(start));

    try (Connection duck = duckDb()) {
      assertThat(
              rows(
                  duck,
                  "SELECT stats_min_value, stats_max_value FROM parquet_metadata('@/a.parquet')"))
          .isEqualTo(
              rows(
                  "SELECT min(s), max(s) FROM '@/a.parquet' UNION ALL SELECT min(d)::VARCHAR, max(d)::VARCHAR FROM '@/a.parquet'"));
    }
  }

  @Test
  void valuesThatContradictTheStatisticsAreAnError() throws IOException, SQLException {
    run("COPY (SELECT * FROM (VALUES (1), (500)) v(n)) TO '@/a.parquet'");
    setStatistics(new Statistics().setMin_value(new byte[4]).setMax_value(new byte[] {9, 0, 0, 0}));

    assertThat(error("SELECT n, COUNT(*)" + FILE + "GROUP BY n")).contains("22P04", "statistics");
  }

  @Test
  void filesOfAGlobAreMatchedByName() throws SQLException {
    run("COPY (SELECT 1 AS n, 'x' AS s) TO '@/1.parquet'");
    run("COPY (SELECT 'y' AS s, 5000000000 AS n) TO '@/2.parquet'");
    assertThat(rows("SELECT * FROM '@/*.parquet'")).containsExactly("1|x", "5000000000|y");

    run("COPY (SELECT 'z' AS s, 'z' AS n) TO '@/3.parquet'");
    assertThat(error("SELECT * FROM '@/*.parquet'")).contains("42804", "\"n\"", "3.parquet");
  }

  private void setStatistics(Statistics statistics) throws IOException {
    editFooter(footer -> chunk(footer, 0, 0).setStatistics(statistics));
  }

  private void editFooter(Consumer<FileMetaData> edit) throws IOException {
    ParquetFooter.edit(folder.resolve("a.parquet"), edit);
  }

  private static ColumnMetaData chunk(FileMetaData footer, int group, int column) {
    return footer.getRow_groups().get(group).getColumns().get(column).getMeta_data();
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
