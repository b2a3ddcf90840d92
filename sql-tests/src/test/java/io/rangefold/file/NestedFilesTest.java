package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.Rangefold;
import io.rangefold.TableData;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists, structs, maps, UUIDs and JSON in Parquet and Arrow. */
class NestedFilesTest extends FileFixture {
  /** For DuckDB: NULLs and empty lists at every level, and a few lists longer than a batch. */
  static final String NESTED =
      """
      SELECT n,
        CASE WHEN n % 11 > 0 THEN list_transform(range(CASE WHEN n % 997 = 50 THEN 2500 ELSE n % 5 END),
          lambda i: nullif(i * n, 6)) END AS numbers,
        list_transform(range(n % 3), lambda i: CASE WHEN (n + i) % 7 > 0 THEN
          list_transform(range((n + i) % 4), lambda j: nullif('é' || chr((j % 2)::INT) || n % 50, 'é' || chr(1) || '7')) END) AS words,
        CASE WHEN n % 13 > 0 THEN {'a': nullif(n, 5), 'b': 'k' || n % 9, 'c': CASE WHEN n % 3 > 0 THEN
          {'d': n / 8, 'l': [n % 2 = 0, NULL]} END} END AS s,
        CASE WHEN n % 17 > 0 THEN map_from_entries(list_transform(range(n % 4), lambda i: ('k' || i,
          CASE WHEN i <> 1 THEN {'day': DATE '1960-01-01' + n::INT, 'sum': (n * -1.5)::DECIMAL(30, 2)} END))) END AS m,
        [{'id': md5(n::VARCHAR)::UUID, 'wait': INTERVAL (n) SECOND, 'r': (n / 4)::REAL, 't': (n % 99)::TINYINT}, NULL] AS records,
        md5(n::VARCHAR)::UUID AS id, ('{"n": ' || n || '}')::JSON AS doc
      """;

  private static final String FILE = " FROM '@/a.parquet' ";

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET_VERSION v1", "PARQUET_VERSION v2, ROW_GROUP_SIZE 2048"})
  void duckDbReadsBackWhatWeMakeOfItsFile(String options) throws SQLException {
    try (Connection duck = duckDb();
        Connection smallBatches = connect("&threads=3&debug.batch_rows=7")) {
      run(duck, "COPY (" + NESTED + " FROM range(3000) r(n)) TO '@/a.parquet' (" + options + ")");
      String show = "SELECT COLUMNS(*)::VARCHAR ";
      for (String where : List.of("", "WHERE n % 3 = 1", "WHERE n % 1500 > 1400 AND s.b <> 'k1'")) {
        run(smallBatches, "COPY (SELECT *" + FILE + where + ") TO '@/b.arrow'");
        run("COPY (SELECT * FROM '@/b.arrow') TO '@/c.parquet' (ROW_GROUP_SIZE 1700)");
        run("COPY (SELECT *" + FILE + where + ") TO '@/d.parquet'");

        assertThat(rows(duck, show + "FROM '@/c.parquet'"))
            .isNotEmpty()
            .isEqualTo(rows(duck, show + FILE + where))
            .isEqualTo(rows(duck, show + "FROM '@/d.parquet'"));
      }
      assertThat(rows(duck, "DESCRIBE FROM '@/c.parquet'"))
          .isEqualTo(rows(duck, "DESCRIBE" + FILE));
    }
  }

  @Test
  void arrowFindsOurFilesAndVectorsValidAndAlike() throws IOException, SQLException {
    try (Connection duck = duckDb()) {
      run(duck, "COPY (" + NESTED + " FROM range(3000) r(n)) TO '@/a.parquet'");
    }
    run("COPY (SELECT *" + FILE + ") TO '@/a.arrow'");
    Rangefold db = connection.unwrap(Rangefold.class);
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader file =
            new ArrowFileReader(Files.newByteChannel(folder.resolve("a.arrow")), allocator);
        ArrowReader result = db.query(expand("SELECT *" + FILE)).toArrow(allocator)) {
      for (ArrowReader reader : List.of(file, result)) {
        assertThat(reader.loadNextBatch()).isTrue();
        ValueVectorUtility.validateFull(reader.getVectorSchemaRoot());
        db.register("vectors", TableData.of(reader.getVectorSchemaRoot()));

        assertThat(rows("SELECT * FROM vectors")).isEqualTo(rows("SELECT *" + FILE));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void filesOfAFolderMayDifferInTheirFields(String format) throws SQLException {
    run("COPY (SELECT {a: 1, b: [1]} AS s) TO '@/1." + format + "'");
    run(
        "COPY (SELECT {b: [5000000000], c: 'x', a: DATE '2026-01-01'} AS s) TO '@/2."
            + format
            + "'");
    String from = " FROM '@/*." + format + "'";

    assertThat(rows("SELECT s.b, s.c" + from)).containsExactly("[1]|null", "[5000000000]|x");
    assertThat(error("SELECT s.a" + from)).contains("42804", "\"s.a\"", "2." + format);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void fieldsThatAreReadAloneGiveWhatWholeStructsDo(String format) throws SQLException {
    try (Connection duck = duckDb()) {
      run(duck, "COPY (" + NESTED + " FROM range(60) r(n)) TO '@/duck.parquet'");
    }
    run("CREATE TABLE t AS SELECT * FROM '@/duck.parquet'");
    run("COPY t TO '@/a." + format + "'");
    for (String sql :
        """
        SELECT s.a, s.c.d, s.c IS NULL, s.c.l[1], s::VARCHAR FROM # WHERE s.b > 'k3' OR s.a IS NULL
        SELECT s.b, SUM(s.c.d), COUNT(s.c) FROM # GROUP BY 1
        SELECT s.a, k FROM (SELECT s, s.a AS k FROM # GROUP BY CUBE (s, s.a)) g
        SELECT s.b FROM (SELECT DISTINCT s FROM # UNION ALL SELECT s FROM # WHERE s.a < 9) u
        SELECT x.s.b, COUNT(y.s.c.d) FROM # x LEFT JOIN # y ON y.s.a < x.s.a - 20 GROUP BY 1
        SELECT x.s.a, y.s.b FROM # x FULL JOIN # y ON x.s.a = y.s.a + 30 AND EXISTS (SELECT 1 FROM # z WHERE z.s.a = x.s.a - y.s.a + x.n % 9)
        SELECT x.s.a, y.s.c.d FROM # x ASOF LEFT JOIN # y ON x.s.b = y.s.b AND x.s.a > y.s.a
        SELECT (SELECT MAX(y.s.a) FROM # y WHERE y.s.b = x.s.b AND y.n < x.s.c.d * 8) FROM # x
        SELECT (SELECT COUNT(*) FROM # y WHERE y.n < g.s.a) FROM (SELECT s FROM # GROUP BY s) g
        WITH w AS (SELECT s, n FROM # WHERE n > 9) SELECT x.s.c.d, y.s::VARCHAR FROM w x JOIN w y ON x.s.a = y.n + 1
        SELECT s.c.d, RANK() OVER (PARTITION BY s.b ORDER BY s.a) FROM (SELECT * FROM # ORDER BY n LIMIT 40) f
        SELECT list_transform(numbers, i -> i + s.a)::VARCHAR, COALESCE(s.c, x.s.c).d FROM # x
        """
            .lines()
            .toList()) {
      assertThat(rows(sql.replace("#", "'@/a." + format + "'")))
          .as(sql)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(rows(sql.replace("#", "t")));
    }
  }

  @Test
  void onlyTheFieldsAndRowGroupsNeededAreRead() throws IOException, SQLException {
    run(
        """
        COPY (SELECT {a: n, b: {c: 'v' || n, d: [n]}} AS s FROM generate_series(1000, 3999) g(n))
        TO '@/a.parquet' (ROW_GROUP_SIZE 1000)
        """);
    ParquetFooter.edit(
        folder.resolve("a.parquet"),
        footer -> {
          footer.getRow_groups().get(0).getColumns().forEach(NestedFilesTest::damage);
          footer.getRow_groups().forEach(group -> damage(group.getColumns().get(2)));
        });
    String sql = "SELECT COUNT(s.b.c)" + FILE + "WHERE s.a >= 2000";

    assertThat(rows(sql)).containsExactly("2000");
    assertThat(rows("EXPLAIN " + sql)).last().asString().endsWith("fields=[s.a, s.b.c]");
    assertThat(rows("SELECT s.a" + FILE + "WHERE s.b.c = 'v3000'")).containsExactly("3000");
    assertThat(error("SELECT SUM(s.a)" + FILE)).contains("22P04", "a.parquet");
    assertThat(error("SELECT s.b" + FILE + "WHERE s.a >= 2000")).contains("22P04", "a.parquet");
  }

  @Test
  void aFieldIsNullWithItsStructThoughStatisticsCountNoNull() throws IOException, SQLException {
    run("COPY (SELECT * FROM (VALUES ({a: 1}), (NULL)) v(s)) TO '@/a.parquet'");
    ParquetFooter.edit(
        folder.resolve("a.parquet"),
        footer ->
            footer
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .getStatistics()
                .setNull_count(0));

    assertThat(rows("SELECT s.a" + FILE)).containsExactly("1", "null");
  }

  @Test
  void eitherEngineFindsAUuidByTheOthersStatistics() throws SQLException {
    try (Connection duck = duckDb()) {
      run(
          duck,
          "COPY (SELECT n, md5(n::VARCHAR)::UUID AS id FROM range(5000) r(n) ORDER BY id) TO '@/a.parquet' (ROW_GROUP_SIZE 2048)");
      run("COPY (SELECT *" + FILE + ") TO '@/b.parquet' (ROW_GROUP_SIZE 700)");
      for (int n = 0; n < 8; n++) {
        String where = "WHERE id = CAST(md5('%d') AS UUID)".formatted(n);

        assertThat(rows("SELECT n" + FILE + where))
            .containsExactly("" + n)
            .isEqualTo(rows(duck, "SELECT n FROM '@/b.parquet' " + where));
      }
    }
  }

  @Test
  void rowsThatADictionaryMakesLargeAreReadAFewAtATime() throws SQLException {
    run("COPY (SELECT [repeat('x', 30000)] AS v FROM generate_series(1, 1024)) TO '@/a.parquet'");

    try (Connection small = connect("&memory_limit=16MB")) {
      assertThat(rows(small, "SELECT SUM(length(v[1]))" + FILE)).containsExactly("30720000");
      assertThat(rows(small, "SELECT SUM(length(v[-1]))" + FILE)).containsExactly("30720000");
    }
  }

  @Test
  void textThatIsMarkedAsJsonMustBeJson() throws IOException, SQLException {
    run("COPY (SELECT ['{}', '{oops'] AS docs) TO '@/a.parquet'");
    ParquetFooter.edit(
        folder.resolve("a.parquet"),
        footer -> footer.getSchema().get(3).setConverted_type(ConvertedType.JSON));

    assertThat(error("SELECT *" + FILE)).contains("a.parquet", "docs", "not valid JSON");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void theDeepestTypeComesBack(String format) throws SQLException {
    String value = "[".repeat(63) + "[1, NULL], NULL, []" + "]".repeat(63);
    run("COPY (SELECT '%s'::INT%s AS v) TO '@/a.%s'".formatted(value, "[]".repeat(64), format));

    assertThat(rows("SELECT v::VARCHAR FROM '@/a." + format + "'")).containsExactly(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void nanosecondsAreFlooredAtAnyDepth(String format) throws SQLException {
    run(
        "COPY (SELECT {t: [TIMESTAMP_NS '2026-01-01 00:00:00.123456789']} AS s) TO '@/a."
            + format
            + "'");
    String sql = "SELECT s.t[1]::VARCHAR FROM read_%s('@/a.%1$s', floor_nanoseconds = %s)";

    assertThat(rows(sql.formatted(format, false))).containsExactly("2026-01-01 00:00:00.123456789");
    assertThat(rows(sql.formatted(format, true))).containsExactly("2026-01-01 00:00:00.123456");
  }

  private static void damage(ColumnChunk chunk) {
    chunk.getMeta_data().setData_page_offset(1).unsetDictionary_page_offset();
  }
}
