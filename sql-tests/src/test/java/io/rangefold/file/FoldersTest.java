package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders and lists of paths as sources, and the columns that paths give. */
class FoldersTest extends FileFixture {
  @Test
  void hivesCompressedFilesAreNotPassedOver() throws IOException, SQLException {
    write("t/000000_0", "n\n1\n");
    write("t/backup.zip", "no data");
    run("COPY (SELECT 2 AS n) TO '@/t/000001_0.gz' (COMPRESSION gzip)");
    assertThat(rows("FROM read_csv('@/t')")).containsExactly("1", "2");

    write("t/000002_0.snappy", "unreadable");
    assertThat(error("FROM read_csv('@/t')")).contains("compression of '000002_0.snappy'");
  }

  @Test
  void aKeyWithLeadingZerosIsExplainedWhereItIsTakenForANumber() throws IOException, SQLException {
    write("t/month=01/a.csv", "n\n1\n");
    write("t/month=10/a.csv", "n\n2\n");

    assertThat(error("SELECT n FROM '@/t' WHERE month > 9"))
        .contains("zeros of 01", "hive_types = {'month': 'BIGINT'}");
    assertThat(rows("FROM read_csv('@/t', hive_types = {'month': 'BIGINT'}) WHERE month > 9"))
        .containsExactly("2|10");
  }

  @Test
  void aFolderThatAPathLeavesAgainGivesNoKey() throws IOException, SQLException {
    write("t/day=1/a.csv", "n\n1\n");
    write("t/b.csv", "n\n2\n");

    assertThat(rows("FROM '@/t/day=1/../b.csv'")).containsExactly("2");
  }

  @Test
  void aFolderMeansItsDataFilesAtAnyDepth() throws IOException, SQLException {
    write("t/b.csv", "n\n2\n");
    write("t/a/deep/c.csv", "n\n1\n");
    for (String other :
        List.of(
            "_SUCCESS", "_temporary/0/x.csv", "_x.csv", ".b.csv.crc", ".git/x.csv", "notes.md")) {
      write("t/" + other, "n\n9\n");
    }

    assertThat(rows("SELECT * FROM read_csv('@/t')")).containsExactly("1", "2");
    assertThat(rows("SELECT * FROM '@/t/'")).containsExactly("1", "2");
    assertThat(rows("SELECT * FROM '@/t/_temporary'")).containsExactly("9");
    assertThat(rows("SELECT * FROM '@/t/**/[bcx].csv'")).containsExactly("1", "2");
    assertThat(rows("SELECT * FROM '@/t/*/*/*.csv'")).containsExactly("1");
    assertThat(rows("SELECT * FROM read_csv('@/t/*[Sv]')")).containsExactly("9", "2");
    assertThat(error("SELECT * FROM read_parquet('@/t')")).startsWith("58P01");
  }

  @Test
  void aFolderOfTwoFormatsMustBeToldWhichToRead() throws IOException, SQLException {
    write("t/a.csv", "n\n1\n");
    run("COPY (SELECT 2 AS n) TO '@/t/b.parquet'");

    assertThat(error("SELECT * FROM '@/t'")).contains("b.parquet", "read_parquet");
    assertThat(rows("SELECT * FROM read_parquet('@/t')")).containsExactly("2");
  }

  @Test
  void dataInAnUnknownCompressionIsNotPassedOver() throws IOException {
    write("t/a.csv", "n\n1\n");
    write("t/b.csv.bz2", "BZh");

    assertThat(error("SELECT * FROM read_csv('@/t')")).contains("compression", "b.csv.bz2");
  }

  @Test
  void aListOfPathsIsReadInItsOrder() throws IOException, SQLException {
    write("a.csv", "n\n1\n");
    write("t/b.csv", "n\n2\n");

    assertThat(rows("SELECT * FROM read_csv(['@/t', '@/a.csv'], filename = true)"))
        .containsExactly(expand("2|@/t/b.csv"), expand("1|@/a.csv"));
    assertThat(columns("SELECT * FROM read_csv('@/t', filename = 'src')")).endsWith("src VARCHAR");
    assertThat(error("SELECT * FROM read_csv('@/t', filename = 'n')")).contains("already");
    assertThat(error("SELECT * FROM read_csv(['@/t', NULL])")).startsWith("22023");
  }

  @ParameterizedTest
  @CsvSource({
    "1, -20, BIGINT",
    "1, NULL, BIGINT",
    "2026-01-01, __HIVE_DEFAULT_PARTITION__, DATE",
    "2026-01-01 10%3A00%3A00, 2026-01-02 00%3A00%3A00.5, TIMESTAMP",
    "true, false, BOOLEAN",
    "10, 007, VARCHAR",
    "1.1, 1.10, VARCHAR",
    "1, 99999999999999999999, VARCHAR"
  })
  void aKeyGetsATypeThatKeepsEveryValue(String one, String other, String type)
      throws IOException, SQLException {
    write("t/k=" + one + "/a.csv", "n\n1\n");
    write("t/k=" + other + "/a.csv", "n\n2\n");

    assertThat(columns("SELECT * FROM '@/t'")).isEqualTo("n BIGINT, k " + type);
    assertThat(rows("SELECT count(DISTINCT coalesce(CAST(k AS VARCHAR), '')) FROM '@/t'"))
        .containsExactly("2");
  }

  @Test
  void namesAreReadAsSparkWritesThem() throws IOException, SQLException {
    List<String> names =
        List.of("a b+c", "a%2Fb%3Dc", "100%", "NULL", "__HIVE_DEFAULT_PARTITION__");
    for (String name : names) {
      write("t/_k=" + name + "/part-00000-c000.csv", "n\n" + names.indexOf(name) + "\n");
    }

    assertThat(rows("SELECT _k FROM '@/t' ORDER BY n"))
        .containsExactly("a b+c", "a/b=c", "100%", "NULL", "null");
  }

  @Test
  void keysCanBeTypedOrTurnedOff() throws IOException, SQLException {
    write("t/month=01/a.csv", "n\n1\n");

    assertThat(rows("SELECT * FROM '@/t/month=01/a.csv'")).containsExactly("1|01");
    assertThat(rows("SELECT * FROM read_csv('@/t', hive_partitioning = false)"))
        .containsExactly("1");
    assertThat(
            rows(
                "SELECT * FROM read_csv('@/t', hive_types = {'month': 'INTEGER'}) WHERE month = 1"))
        .containsExactly("1|1");
    assertThat(error("SELECT * FROM read_csv('@/t', hive_types = 'month DATE')"))
        .contains("month=01");
    assertThat(error("SELECT * FROM read_csv('@/t', hive_types = 'monht INTEGER')"))
        .contains("monht", "month");
  }

  @Test
  void aFileOutsideThePartitionsLacksTheirKey() throws IOException, SQLException {
    write("t/k=1/a.csv", "n\n1\n");
    write("t/z=2.csv", "n\n2\n");

    assertThat(rows("SELECT sum(n) FROM '@/t'")).containsExactly("3");
    assertThat(error("SELECT n FROM '@/t' WHERE k = 1")).contains("z=2.csv", "union_by_name");
    assertThat(rows("SELECT * FROM read_csv('@/t', union_by_name = true)"))
        .containsExactly("1|1", "2|null");
  }

  /** Every file but those of the second day is damaged, so opening it would be an error. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "day = '2026-01-02'",
        "day > DATE '2026-01-01' AND day < DATE '2026-01-03' AND n > 0",
        "day IN ('2026-01-02', '2027-01-01')",
        "extract(day FROM day) = 2",
        "(day = '2026-01-02' AND n > 0) OR (day = '2027-01-01' AND n < 0)",
        "filename LIKE '%01-02%'"
      })
  void filtersOnPathsSkipFilesUnopened(String filter) throws IOException, SQLException {
    writeOneSoundDay();

    assertThat(rows("SELECT sum(n) FROM read_parquet('@/t', filename = true) WHERE " + filter))
        .containsExactly("5");
    assertThat(error("SELECT sum(n) FROM '@/t'")).startsWith("22P04").contains("a.parquet");
  }

  @Test
  void filtersSkipFilesWithParametersAndThroughViewsAndJoins() throws IOException, SQLException {
    writeOneSoundDay();
    run("CREATE VIEW v AS SELECT n + 1 AS m, day FROM '@/t/*/*.parquet'");

    assertThat(rows("SELECT a.m FROM v a JOIN v b USING (day) WHERE a.day = '2026-01-02'"))
        .containsExactly("6");
    try (PreparedStatement query = connection.prepareStatement("SELECT m FROM v WHERE day = ?")) {
      query.setObject(1, LocalDate.of(2026, 1, 2));
      assertThat(query.executeQuery().next()).isTrue();
      query.setObject(1, LocalDate.of(2030, 1, 1));
      assertThat(query.executeQuery().next()).isFalse();
      query.setObject(1, LocalDate.of(2026, 1, 3));
      assertThatThrownBy(query::executeQuery).hasMessageContaining("2026-01-03");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"README", "notes.txt", "day=1/README"})
  void notesBesideCsvFilesAreNotCountedAsRows(String name) throws IOException, SQLException {
    write("t/day=1/a.csv", "id,n\n1,2\n");
    write("t/day=1/b", "id,n\n3,4\n");
    assertThat(rows("SELECT count(*) FROM read_csv('@/t')")).containsExactly("2");

    write("t/" + name, "Exports of the shop\nOne file a day\nAsk before deleting\n");

    assertThat(error("SELECT count(*) FROM read_csv('@/t')")).contains(name);
    assertThat(rows("SELECT count(*) FROM read_csv('@/t/**/*.csv')")).containsExactly("1");
  }

  @Test
  void explainAnalyzeCountsTheFilesThatAreRead() throws IOException, SQLException {
    writeOneSoundDay();

    assertThat(rows("EXPLAIN ANALYZE SELECT n FROM '@/t' WHERE day = '2026-01-02'"))
        .anyMatch(line -> line.contains("1 file"));
  }

  @Test
  void aFilterThatFailsOnAKeyFailsOnlyIfARowReachesIt() throws IOException, SQLException {
    write("t/k=0/a.csv", "n\n0\n");
    write("t/k=2/a.csv", "n\n1\n");

    assertThat(rows("SELECT k FROM '@/t' WHERE n > 0 AND 4 / k = 2")).containsExactly("2");
    assertThat(error("SELECT k FROM '@/t' WHERE 4 / k = 2")).startsWith("22012");
  }

  @Test
  void aCachedPlanNoticesThatAKeyHasBecomeAStoredColumn() throws IOException, SQLException {
    Path old = write("t/k=1/a.csv", "n\n1\n");
    assertThat(rows("SELECT n FROM '@/t' WHERE k = 1")).containsExactly("1");

    Files.delete(old);
    write("t/a.csv", "n,k\n2,1\n3,2\n");
    assertThat(rows("SELECT n FROM '@/t' WHERE k = 1")).containsExactly("2");
  }

  @Test
  void copyFillsColumnsFromKeysOfTheSameName() throws IOException, SQLException {
    write("t/k=07/a.csv", "a,b\n1,x\n");
    run("CREATE TABLE t (a INTEGER, k INTEGER, b VARCHAR)");
    run("CREATE TABLE u (a INTEGER, b VARCHAR)");
    run("COPY t FROM '@/t'");
    run("COPY u FROM '@/t'");

    assertThat(rows("SELECT * FROM t, u")).containsExactly("1|7|x|1|x");
  }

  @Test
  void copyFillsAKeyThatJsonRecordsLack() throws IOException, SQLException {
    write("t/k=7/a.json", "{\"a\": 1, \"other\": 2}");
    run("CREATE TABLE t (k INTEGER, a INTEGER)");
    run("COPY t FROM '@/t' (IGNORE_UNKNOWN)");

    assertThat(rows("SELECT * FROM t")).containsExactly("7|1");
  }

  @Test
  void aKeyThatIsAlsoStoredKeepsItsType() throws SQLException {
    run(
        "COPY (SELECT {'a': i, 'b': 'x/y'} AS s FROM range(3) t(i)) TO '@/t' (FORMAT parquet, PARTITION_BY s, WRITE_PARTITION_COLUMNS)");

    assertThat(rows("SELECT s.b, s FROM '@/t' WHERE s.a = 2"))
        .containsExactly("x/y|{'a': 2, 'b': x/y}");
  }

  private void writeOneSoundDay() throws IOException, SQLException {
    run(
        "COPY (SELECT 5 AS n, DATE '2026-01-02' AS day) TO '@/t' (FORMAT parquet, PARTITION_BY day)");
    write("t/day=2026-01-01/a.parquet", "damaged");
    write("t/day=2026-01-03/a.parquet", "damaged");
  }
}
