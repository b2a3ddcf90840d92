package io.rangefold.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How files of JSON are laid out, cut into blocks, refused and written. */
class JsonFilesTest extends FileFixture {
  private static final String FIRST = "{\"a\": 1, \"b\": {\"c\": [\"é\"]}}";
  private static final String SECOND = "{\"b\": null, \"a\": 2}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1\n2\n",
        "1\n2",
        "\uFEFF1\r\n2\r\n",
        "1\r2\r",
        "\n\n 1\n\t\n2\n\n\n",
        "12",
        "1 2",
        "[1,2]",
        "\uFEFF \n[\r\n1\r\n,\r\n2\r\n]\r\n\r\n"
      })
  void recordsMayBeLaidOutInAnyWay(String layout) throws IOException, SQLException {
    for (boolean pretty : List.of(false, true)) {
      String text =
          layout
              .chars()
              .mapToObj(c -> c == '1' ? FIRST : c == '2' ? SECOND : Character.toString(c))
              .collect(Collectors.joining());
      write("a.json", pretty ? text.replaceAll("[{}\\[\\],:]", "\n $0\n") : text);

      assertThat(rows("SELECT a, b.c[1] FROM '@/a.json'")).containsExactly("1|é", "2|null");
    }
  }

  @Test
  void blocksMayEndAnywhere() throws IOException, SQLException {
    Random random = new Random(1);
    List<String> expected =
        IntStream.range(0, 300)
            .mapToObj(i -> i + "|}\n{\"],[\\" + "é".repeat(i % 7 == 0 ? i : 0))
            .toList();
    try (Connection small = connect("&debug.batch_rows=1")) {
      for (String between : List.of("\n", "", ",", " \n,\n")) {
        String text =
            IntStream.range(0, expected.size())
                .mapToObj(
                    i ->
                        "{~\"i\"~:~%d~,~\"l\":[~{}~,~[~]~]~,\"s\":\"}\\n{\\\"],[\\\\%s\"~}"
                            .formatted(i, "é".repeat(i % 7 == 0 ? i : 0))
                            .replace("~", List.of("", "\n", " \r\n ").get(random.nextInt(3))))
                .collect(Collectors.joining(between));
        write("a.json", between.contains(",") ? "[" + text + "]" + "\n".repeat(600) : text);

        assertThat(rows(small, "SELECT i, s FROM '@/a.json'")).isEqualTo(expected);
      }
    }
  }

  @Test
  void damageIsFoundWhereverABlockEnds() throws IOException, SQLException {
    try (Connection small = connect("&debug.batch_rows=1")) {
      for (int padding = 235; padding < 260; padding++) {
        String record = "{\"a\":\"" + "x".repeat(padding) + "\"}";
        for (String layout :
            List.of(
                "[R,]", "[,R]", "[R,,R]", "[R R]", "[R,R", "[R,", "[R]R", "[R],", "R,R", "R\n]\nR",
                "R\n{\nR")) {
          write("a.json", layout.replace("R", record));

          assertThat(error(small, "SELECT COUNT(*) FROM '@/a.json'"))
              .as(layout)
              .contains("22P04", "a.json", "line ");
        }
      }
    }
  }

  @Test
  void errorsNameTheLineAndTheField() throws IOException {
    String good = "{\"a\": {\"l\": [1]}}\r\n".repeat(30_000);
    String read = "SELECT * FROM read_json('@/a.jsonl', columns = {'a': 'STRUCT(l INTEGER[])'})";

    write("a.jsonl", good + "{\"a\": {\"l\": [1, 2.5]}}\n");
    assertThat(error(read))
        .contains("22018", "a.jsonl", "line 30001, field \"a.l[1]\"", "2.5", "INTEGER");
    write("a.jsonl", good + "{\"a\": {\"l\": [1,\n" + good);
    assertThat(error("SELECT * FROM '@/a.jsonl'"))
        .contains("22P04", "record that begins in line 30001");
    write("a.jsonl", good + "{\"a\": {\"l\": [tru]}}");
    assertThat(error(read)).contains("22P04", "line 30001", "a.l[0]", "'tru'");
    write("a.jsonl", good + "{\"a\": null, \"a\": null}");
    assertThat(error(read)).contains("line 30001", "\"a\" twice");
    write("a.jsonl", good + "7");
    assertThat(error("SELECT * FROM '@/a.jsonl'")).contains("line 30001", "records = false");
    write("a.jsonl", "{\"s\": \"\\ud83d\"}");
    assertThat(error("SELECT * FROM '@/a.jsonl'")).contains("line 1, field \"s\"", "surrogate");
    write("a.jsonl", "[" + "{\"a\":null},".repeat(1000) + "?]");
    assertThat(error(read)).contains("line 1, byte 11002");
  }

  @Test
  void anotherEncodingMustBeNamed() throws IOException, SQLException {
    for (Charset charset : List.of(UTF_16, UTF_16LE, Charset.forName("windows-1252"))) {
      Files.writeString(folder.resolve("a.json"), FIRST + "\r\n" + SECOND, charset);

      assertThat(error("SELECT * FROM '@/a.json'")).contains("22021", "line 1", "encoding = ");
      assertThat(rows("SELECT b.c[1] FROM read_json('@/a.json', encoding = '" + charset + "')"))
          .containsExactly("é", "null");
    }
    Files.writeString(folder.resolve("a.json"), SECOND, UTF_16LE);
    assertThat(error("SELECT * FROM '@/a.json'")).contains("22021", "utf-16le");
  }

  @Test
  void aRecordMayBeOneValue() throws IOException, SQLException {
    write("lists.json", "[1, 2]\n[3]\n");
    write("objects.json", FIRST + SECOND);
    write("empty.json", "");

    assertThat(error("SELECT * FROM '@/lists.json'")).contains("line 2", "newline_delimited");
    assertThat(rows("SELECT json[1] FROM read_ndjson('@/lists.json')")).containsExactly("1", "3");
    assertThat(rows("SELECT json.a FROM read_json('@/objects.json', records = false)"))
        .containsExactly("1", "2");
    assertThat(rows("SELECT json FROM read_json_objects('@/objects.json')"))
        .containsExactly("{\"a\":1,\"b\":{\"c\":[\"é\"]}}", "{\"b\":null,\"a\":2}");
    assertThat(rows("SELECT * FROM '@/empty.json'")).isEmpty();
    assertThat(rows("SELECT a FROM '@/[eo]*.json'")).containsExactly("1", "2");
  }

  @Test
  void limitsAreStated() throws IOException {
    write("deep.json", "{\"a\":".repeat(1001) + "1" + "}".repeat(1001));
    write("open.json", "{\"a\": 1}\n{\"a\": \"" + "x".repeat(65 << 20));

    assertThat(error("SELECT * FROM '@/deep.json'"))
        .contains("54000", "deep.json", "line 1", "1000 levels");
    assertThat(error("SELECT * FROM '@/open.json'"))
        .contains("54000", "open.json", "line 2", "64 MB");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.json'",
        "a.jsonl.gz'",
        "a.json' (ARRAY true)",
        "a.dat' (FORMAT json, COMPRESSION gzip)"
      })
  void everyTypeSurvivesARoundTrip(String target) throws SQLException {
    run("CREATE TABLE t " + CopyTest.COLUMNS);
    run("CREATE TABLE back " + CopyTest.COLUMNS);
    run("INSERT INTO t " + CopyTest.ROWS);

    run("COPY t TO '@/" + target);
    run("COPY back FROM '@/" + target);

    assertThat(rows("SELECT * FROM back")).isEqualTo(rows("SELECT * FROM t"));
  }

  @Test
  void duckDbAndWeReadEachOthersFiles() throws SQLException {
    String query =
        "SELECT i, i / 8e0 AS d, 'q\"\\' || chr(10) || chr(1) || '😀' || i AS s, DATE '2026-01-01' + CAST(i AS INTEGER) AS day,"
            + " [{'x': i, 'y': [i > 2, NULL]}, NULL] AS l FROM range(3000) t(i)";
    String read = "SELECT i, d, s, CAST(day AS TEXT), CAST(l AS TEXT) FROM ";
    try (Connection duck = duckDb()) {
      for (String options : List.of("", " (ARRAY true)")) {
        run("COPY (" + query + ") TO '@/ours.json'" + options);
        run(duck, "COPY (" + query + ") TO '@/theirs.json'" + options);

        assertThat(rows(duck, read + "'@/ours.json'"))
            .hasSize(3000)
            .isEqualTo(rows(read + "'@/theirs.json'"))
            .isEqualTo(rows(read + "(" + query + ")"));
      }
    }
  }

  @Test
  void copyMatchesKeysByNameAndDropsNoneUnlessTold() throws IOException, SQLException {
    write("a.jsonl", "{\"B\": \"x\", \"a\": 1}\n{\"a\": 2, \"extra\": 0}\n");
    run("CREATE TABLE t (a INTEGER, b VARCHAR)");

    assertThat(error("COPY t FROM '@/a.jsonl'")).contains("line 2", "extra", "ignore_unknown");
    assertThat(rows("SELECT * FROM t")).isEmpty();
    run("COPY t FROM '@/a.jsonl' (IGNORE_UNKNOWN true)");
    assertThat(rows("SELECT * FROM t")).containsExactly("1|x", "2|null");
  }

  @Test
  void partitionsAreWrittenAndReadTogether() throws IOException, SQLException {
    run(
        "COPY (SELECT i, i % 2 AS k FROM range(4) t(i)) TO '@/t' (FORMAT json, PARTITION_BY (k), COMPRESSION gzip)");
    write("t/k=2/late.json", "{\"i\": 0.5, \"more\": true}");

    assertThat(rows("SELECT * FROM '@/t' ORDER BY i LIMIT 3"))
        .containsExactly("0.0|null|0", "0.5|true|2", "1.0|null|1");
    assertThat(rows("SELECT i FROM '@/t' WHERE more")).containsExactly("0.5");
  }

  @Test
  void theGuardCoversReadingAndWriting() {
    for (String sql :
        List.of(
            "SELECT * FROM read_json('@/../a.json')",
            "SELECT * FROM '@/../a.jsonl'",
            "COPY (SELECT 1) TO '@/../a.json'",
            "COPY (SELECT 1) TO '@/../a.xlsx'")) {
      assertThat(error(sql)).startsWith("42501");
    }
  }
}
