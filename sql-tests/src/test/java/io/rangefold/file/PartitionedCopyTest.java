package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** COPY TO with PARTITION_BY. */
class PartitionedCopyTest extends FileFixture {
  private static final String AWKWARD =
      """
      SELECT * FROM (VALUES (1, NULL), (2, ''), (3, '..'), (4, '../../x'), (5, '/'), (6, 'a\\b'), (7, 'NULL'),
        (8, '__HIVE_DEFAULT_PARTITION__'), (9, '__hive_default_partition__'), (10, 'ab'), (11, 'Ab'), (12, 'AB'),
        (13, '%41B'), (14, 'é +*?='), (15, 'a.'), (16, 'a' || chr(10)), (17, 'null')) AS t(i, k)""";

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet", "arrow"})
  void everyTextReadsBackAsItWas(String format) throws IOException, SQLException {
    run("COPY (" + AWKWARD + ") TO '@/t' (PARTITION_BY k, FORMAT " + format + ")");

    assertThat(rows("SELECT i, k, k IS NULL FROM '@/t' ORDER BY i"))
        .isEqualTo(rows("SELECT *, k IS NULL FROM (" + AWKWARD + ")"));
    assertThat(files())
        .hasSize(17)
        .allMatch(name -> name.matches("t/k=[\\w%.]*/data_0\\." + format));
    assertThat(files().stream().map(name -> name.toLowerCase(Locale.ROOT))).doesNotHaveDuplicates();
  }

  @Test
  void duckDbAndRangefoldReadEachOthersFolders() throws SQLException {
    String copy =
        "COPY (SELECT *, DATE '2026-01-01' + i %% 2 AS day FROM (%s)) TO '@/%s' (FORMAT parquet, PARTITION_BY (k, day))";
    try (Connection duck = duckDb()) {
      run(copy.formatted(AWKWARD, "ours"));
      run(duck, copy.formatted(AWKWARD, "theirs"));

      String read = "SELECT *, k IS NULL FROM '@/%s/**/*.parquet' ORDER BY i";
      List<String> expected = rows(duck, read.formatted("theirs"));
      assertThat(rows(duck, read.formatted("ours"))).hasSize(17).isEqualTo(expected);
      assertThat(rows(read.formatted("theirs"))).isEqualTo(expected);
    }
  }

  @Test
  void valuesThatDifferInCaseStayApartAcrossStatements() throws IOException, SQLException {
    for (String row : List.of("1, 'a'", "2, 'A'", "3, 'A'")) {
      run(
          "COPY (SELECT * FROM (VALUES ("
              + row
              + ")) t(n, k)) TO '@/t' (PARTITION_BY k, OVERWRITE_PARTITIONS)");
    }

    assertThat(files()).containsExactly("t/k=%41/data_0.csv", "t/k=a/data_0.csv");
    assertThat(rows("SELECT * FROM '@/t' ORDER BY n")).containsExactly("1|a", "3|A");
  }

  @ParameterizedTest
  @CsvSource({
    "APPEND, 1 2 3 20 30",
    "OVERWRITE_OR_IGNORE, 1 3 20 30",
    "OVERWRITE_PARTITIONS, 1 20 30",
    "OVERWRITE, 20 30"
  })
  void nothingIsReplacedUnlessTold(String option, String left) throws IOException, SQLException {
    write("t/k=1/data_0.csv", "n\n1\n");
    write("t/k=2/data_0.csv", "n\n2\n");
    write("t/k=2/data_1.csv", "n\n3\n");
    Path notes = write("t/notes.md", "mine");
    String copy = "COPY (SELECT 10 * k AS n, k FROM range(2, 4) t(k)) TO '@/t' (PARTITION_BY k";

    assertThat(error(copy + ")")).startsWith("58P02").contains(option.replace("_OR_IGNORE", ""));
    run(copy + ", " + option + ")");
    assertThat(rows("SELECT n FROM '@/t' ORDER BY n")).containsExactly(left.split(" "));
    assertThat(notes).hasContent("mine");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      a=01/b=x       | 1    | 'x'   | another spelling of the partition 'a=1'
      a=NULL/b=x     | NULL::INTEGER | 'x' | another spelling
      a=1/b=x y      | 1    | 'x y' | another spelling of the partition 'b=x%20y'
      b=x/a=1        | 1    | 'x'   | not partitioned by "a"
      a=1            | 1    | 'x'   | not partitioned by "b"
      """)
  void noOldRowOfAReplacedPartitionIsLeftBehind(String old, String a, String b, String message)
      throws IOException {
    write("t/" + old + "/old.csv", "n\n1\n");
    write("t/a=1/b=x%20y/old.csv", "n\n2\n");
    List<String> before = files();

    assertThat(
            error(
                "COPY (SELECT 3 AS n, %s AS a, %s AS b) TO '@/t' (PARTITION_BY (a, b), OVERWRITE_PARTITIONS)"
                    .formatted(a, b)))
        .contains(message);
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void textKeysAreReplacedOnlyInTheirOwnSpelling() throws IOException, SQLException {
    write("t/k=01/old.csv", "n\n1\n");
    write("t/k=1/old.csv", "n\n2\n");
    run("COPY (SELECT 3 AS n, '01' AS k) TO '@/t' (PARTITION_BY k, OVERWRITE_PARTITIONS)");

    assertThat(rows("SELECT * FROM '@/t'")).containsExactly("3|01", "2|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"APPEND", "OVERWRITE_OR_IGNORE", "OVERWRITE_PARTITIONS"})
  void aForgottenFormatDoesNotMixFormats(String option) throws IOException, SQLException {
    run("COPY (SELECT 1 AS n, 1 AS k) TO '@/t' (PARTITION_BY k, FORMAT parquet)");

    assertThat(error("COPY (SELECT 2 AS n, 2 AS k) TO '@/t' (PARTITION_BY k, " + option + ")"))
        .contains("PARQUET files", "Give FORMAT");
    assertThat(files()).containsExactly("t/k=1/data_0.parquet");
  }

  @Test
  void overwritingRemovesALinkAndNotWhatItLeadsTo() throws IOException, SQLException {
    Path other = write("other/data_0.csv", "n\n1\n");
    write("t/k=1/old.csv", "n\n2\n");
    Files.createSymbolicLink(folder.resolve("t/k=1/data_0.csv"), other);
    Files.createSymbolicLink(folder.resolve("t/k=1/inner"), other.getParent());
    Files.createSymbolicLink(folder.resolve("t/k=2"), other.getParent());
    run("COPY (SELECT 3 AS n, 1 AS k) TO '@/t' (PARTITION_BY k, OVERWRITE)");

    assertThat(files()).containsExactly("other/data_0.csv", "t/k=1/data_0.csv");
    assertThat(other).hasContent("n\n1\n");
  }

  @Test
  void aSingleFileMayBeToldToOverwrite() throws SQLException {
    run("COPY (SELECT 1 AS n) TO '@/t.csv' (OVERWRITE_OR_IGNORE)");
    run("COPY (SELECT 2 AS n) TO '@/t.csv' (OVERWRITE)");

    assertThat(error("COPY (SELECT 3 AS n) TO '@/t.csv' (OVERWRITE false)")).contains("always");
    assertThat(rows("FROM '@/t.csv'")).containsExactly("2");
  }

  @Test
  void aFolderCanBeRewrittenFromItself() throws SQLException {
    run("COPY (SELECT i, i % 2 AS k FROM range(4) t(i)) TO '@/t' (PARTITION_BY k)");
    run("COPY (SELECT i, k + 1 AS k FROM '@/t') TO '@/t' (PARTITION_BY k, OVERWRITE)");

    assertThat(rows("SELECT * FROM '@/t'")).containsExactly("0|1", "2|1", "1|2", "3|2");
  }

  @Test
  void aFailureLeavesTheFolderAsItWas() throws IOException {
    write("t/k=a/data_0.csv", "n\n1\n");
    write("t/k=m", "a file where a folder is needed");
    List<String> before = files();

    for (String target : List.of("t", "new")) {
      String to = " FROM range(26) t(i)) TO '@/" + target + "' (PARTITION_BY k, OVERWRITE)";
      assertThat(error("COPY (SELECT 1 / (i - 20) AS n, i AS k" + to)).startsWith("22012");
      assertThat(error("COPY (SELECT i AS n, repeat('x', 20 * i::INTEGER) AS k" + to))
          .contains("Cannot write");
    }
    assertThat(
            error(
                "COPY (SELECT i AS n, chr(97 + i::INTEGER) AS k FROM range(26) t(i)) TO '@/t' (PARTITION_BY k, OVERWRITE)"))
        .contains("k=m");
    assertThat(files()).isEqualTo(before);
    assertThat(folder.toFile().list()).containsExactly("t");
    assertThat(folder.resolve("t").toFile().list()).hasSize(2);
    assertThat(folder.resolve("t/k=a/data_0.csv")).hasContent("n\n1\n");
  }

  @Test
  void aCancelledCopyLeavesNothing() throws InterruptedException, SQLException {
    try (Statement statement = connection.createStatement()) {
      String copy =
          expand("COPY (SELECT i, i AS k FROM range(100000) t(i)) TO '@/t' (PARTITION_BY k)");
      FutureTask<Boolean> task = new FutureTask<>(() -> statement.execute(copy));
      new Thread(task).start();
      while (!task.isDone()
          && Stream.of(folder.toFile().listFiles())
              .noneMatch(hidden -> new File(hidden, "new/k=1").exists())) {
        Thread.sleep(1);
      }
      statement.cancel();

      assertThatThrownBy(task::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void optionsNameTheFilesAndKeepTheKeys() throws IOException, SQLException {
    run(
        "COPY (SELECT 1.5 AS k, 2 AS n) TO '@/t' (PARTITION_BY (k), WRITE_PARTITION_COLUMNS, FILENAME_PATTERN 'part{i}', COMPRESSION gzip)");

    assertThat(files()).containsExactly("t/k=1.5/part0.csv.gz");
    assertThat(rows("SELECT k + n FROM '@/t'")).containsExactly("3.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      PARTITION_BY (dya) | unknown column
      PARTITION_BY (day, day) | different columns
      PARTITION_BY (day, n) | WRITE_PARTITION_COLUMNS
      PARTITION_BY day, APPEND, OVERWRITE | only one of
      PARTITION_BY day, FILENAME_PATTERN '../x' | no /
      PARTITION_BY day, FILENAME_PATTERN 'x', APPEND | {uuid}
      APPEND | no option append
      """)
  void badOptionsAreRefused(String options, String message) {
    assertThat(error("COPY (SELECT 1 AS day, 2 AS n) TO '@/t' (" + options + ")"))
        .contains(message);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void manyPartitionsNeedLittleMemory() throws SQLException {
    try (Connection small = connect("&memory_limit=16MB")) {
      run(
          small,
          "COPY (SELECT i, 'row ' || i AS s, i % 1000 AS k FROM range(500000) t(i)) TO '@/t' (FORMAT parquet, PARTITION_BY k)");

      assertThat(rows(small, "SELECT count(s), count(DISTINCT k) FROM '@/t' WHERE i % 1000 = k"))
          .containsExactly("500000|1000");
    }
  }

  /** For a longer run, give {@code -Dqueries=N} and {@code -Dseed=N}. */
  @Test
  void randomFoldersAnswerAsTheirTablesDo() throws SQLException {
    Random random = new Random(Long.getLong("seed", 1));
    List<String> filters =
        List.of(
            "a = 2",
            "a <> 1",
            "a IS NULL",
            "b > 'B'",
            "b IS NOT NULL",
            "b IN ('a', 'A')",
            "i % 3 = 0",
            "i > 40",
            "a < i % 4",
            "a IN (SELECT i FROM range(2) r(i))",
            "length(b) = a");
    for (int round = 0; round < Integer.getInteger("queries", 8); round++) {
      String format = List.of("csv", "json", "parquet", "arrow").get(round % 4);
      String keys = List.of("a", "b", "a, b", "b, a").get(random.nextInt(4));
      String settings =
          "&debug.spill=%s&debug.batch_rows=%d&debug.shrink=%d"
              .formatted(random.nextBoolean(), 1 << random.nextInt(11), random.nextInt(1000));
      try (Connection on = connect(settings)) {
        run(
            on,
            "CREATE TEMP TABLE t AS SELECT i, nullif(i * i %% 7, 4) AS a, ['a', 'A', NULL, 'c/d'][i // 3 %% 4 + 1] AS b FROM range(%d) t(i)"
                .formatted(20 + random.nextInt(3000)));
        run(
            on,
            "COPY t TO '@/t' (OVERWRITE, FORMAT %s, PARTITION_BY (%s))".formatted(format, keys));
        String files = "read_" + format + "('@/t')";
        assertThat(rows(on, "SELECT i FROM " + files + " WHERE a = 2 AND b = 'a'"))
            .isEqualTo(rows(on, "SELECT i FROM t WHERE a = 2 AND b = 'a'"));
        for (int query = 0; query < 5; query++) {
          String filter = filters.get(random.nextInt(filters.size()));
          for (int more = random.nextInt(3); more > 0; more--) {
            filter =
                "(%s) %s %s"
                    .formatted(
                        filter,
                        List.of("AND", "OR", "AND NOT").get(random.nextInt(3)),
                        filters.get(random.nextInt(filters.size())));
          }
          String rest = " WHERE " + filter + " GROUP BY a, b ORDER BY a, b";
          assertThat(rows(on, "SELECT a, b, sum(i) FROM " + files + rest))
              .as("%s by %s%s%s", format, keys, settings, rest)
              .isEqualTo(rows(on, "SELECT a, b, sum(i) FROM t" + rest));
        }
      }
    }
  }

  private List<String> files() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(Files::isRegularFile)
          .map(path -> folder.relativize(path).toString())
          .sorted()
          .toList();
    }
  }
}
