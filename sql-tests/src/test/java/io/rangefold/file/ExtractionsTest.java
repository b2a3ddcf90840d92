package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Elements, lengths and NULL tests that a Parquet scan gives without the whole nested values. */
class ExtractionsTest extends FileFixture {
  private static final String NOTE = "parts of nested values";

  private static final String MORE =
      """
      , list_transform(range(n % 6), lambda i: nullif(md5((n * 7 + i)::VARCHAR), md5('15'))) AS hashes,
      MAP {n % 3: 'k' || n % 4, 7: NULL} AS by_number,
      map_from_entries(list_transform(range(n % 3), lambda i: (md5((n + i)::VARCHAR), n))) AS by_hash
      """;

  private static final String QUERIES =
      """
      SELECT n, numbers[1], numbers[2400], len(words), words IS NULL FROM #
      SELECT n, len(numbers), numbers IS NULL, len(hashes), records IS NULL FROM #
      SELECT n, s IS NULL, len(numbers) FROM # WHERE n % 1400 > 1390
      SELECT n, hashes[1], hashes[5], by_number[2], by_number[7], by_hash[md5('1500')] FROM #
      SELECT n, m['k0'].sum, m['k1'].day, m['k2'].day, m['k'].sum, m IS NOT NULL FROM #
      SELECT n, records[1].id, records[1].wait, records[2].r, s.c.l[1], len(s.c.l), s.c IS NULL FROM #
      SELECT n, hashes[2], m['k2'].sum, len(words) FROM # WHERE n % 700 > 650 OR n % 97 = 1
      SELECT n, s.a, numbers[3] FROM # WHERE s IS NOT NULL AND by_number[1] = 'k2' AND len(numbers) > 2
      SELECT x.n, y.n FROM # x JOIN (SELECT n, numbers[2] AS k FROM #) y ON y.k = x.n WHERE x.n < 40
      SELECT numbers[2], COUNT(*) FROM # WHERE numbers[2] < 50 AND len(numbers[2:]) > 1 GROUP BY 1
      """;

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET_VERSION v1", "PARQUET_VERSION v2, ROW_GROUP_SIZE 2048"})
  void theyGiveWhatWholeValuesDo(String options) throws SQLException {
    try (Connection duck = duckDb();
        Connection smallBatches = connect("&threads=3&debug.batch_rows=7")) {
      String rows = NestedFilesTest.NESTED + MORE + " FROM range(3000) r(n)";
      run(duck, "COPY (" + rows + ") TO '@/a.parquet' (" + options + ")");
      run("CREATE TABLE t AS SELECT * FROM '@/a.parquet'");
      for (String sql : QUERIES.lines().toList()) {
        List<String> expected = rows(sql.replace("#", "t") + " ORDER BY 1, 2");
        String onFile = sql.replace("#", "'@/a.parquet'") + " ORDER BY 1, 2";

        assertThat(rows(onFile)).as(sql).isNotEmpty().isEqualTo(expected);
        assertThat(rows(smallBatches, onFile)).as(sql).isEqualTo(expected);
      }
    }
  }

  @Test
  void aColumnThatIsNeededWholeIsReadOnce() throws SQLException {
    run("COPY (SELECT [1, 2, 3] AS l, MAP {'k': {a: 1}} AS m, {a: 1} AS s) TO '@/a.parquet'");

    for (String value : List.of("l[1], l[2]", "len(l)", "m['k'].a", "s IS NOT NULL", "COUNT(l)")) {
      assertThat(analysisOf(value)).as(value).contains(NOTE);
    }
    for (String value : List.of("l, l[1]", "l[1], l[2], l[3]", "l[-1]", "m['k']")) {
      assertThat(analysisOf(value)).as(value).doesNotContain(NOTE);
    }
  }

  @Test
  void aCountSkipsTheNestedValuesThatAreNull() throws SQLException {
    run(
        "COPY (FROM (VALUES (1, [], {a: NULL}), (2, NULL, NULL), (3, [NULL], NULL)) v(n, l, s)) TO '@/a.parquet'");
    String from = " FROM '@/a.parquet' ";

    assertThat(rows("SELECT COUNT(l), COUNT(s), COUNT(l) FILTER (WHERE n > 1)" + from))
        .containsExactly("2|1|1");
    assertThat(rows("SELECT COUNT(l) OVER (ORDER BY n)" + from)).containsExactly("1", "1", "2");
    assertThat(
            rows(
                "SELECT COUNT(y.l)"
                    + from
                    + "x LEFT JOIN '@/a.parquet' y ON y.n < x.n GROUP BY x.n ORDER BY x.n"))
        .containsExactly("0", "1", "1");
  }

  @Test
  void filesOfOtherTypesComputeThemFromWholeValues() throws SQLException {
    run("COPY (SELECT 1 AS n, [1.5, 2.5] AS l, MAP {'k': 5000000000} AS m) TO '@/1.parquet'");
    run("COPY (SELECT 2 AS n, [3, 4, 5] AS l, MAP {'k': 6} AS m) TO '@/2.parquet'");
    run("COPY (SELECT 3 AS n) TO '@/3.parquet'");
    String sql =
        "SELECT l[2], len(l), n, m['k'], m IS NULL FROM read_parquet('@/*.parquet', union_by_name = true)";

    assertThat(rows(sql))
        .containsExactly("2.5|2|1|5000000000|false", "4.0|3|2|6|false", "null|null|3|null|true");
    assertThat(rows(sql + " WHERE l[1] > 2 AND n > 0")).containsExactly("4.0|3|2|6|false");
  }

  private String analysisOf(String values) throws SQLException {
    return String.join("\n", rows("EXPLAIN ANALYZE SELECT " + values + " FROM '@/a.parquet'"));
  }
}
