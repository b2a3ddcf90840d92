package io.rangefold.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jline.terminal.spi.SystemStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
  private static final String AWKWARD =
      """
      SELECT * FROM (VALUES (1.50, 'a,"b"|*c*'), (-20.00, '日本' || chr(10) || chr(27)), (NULL, ''), (0.00, NULL))
        AS t(n, the_text)""";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private String input = "";
  private boolean onScreen;

  private int run(String... arguments) {
    Streams streams =
        new Streams(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintWriter(err),
            stream -> onScreen && stream == SystemStream.Output);
    return Main.run(streams, arguments);
  }

  private String output(String... arguments) {
    assertThat(run(arguments)).as("%s", err).isZero();
    assertThat(err.toString()).isEmpty();
    return out.toString();
  }

  @Test
  void aTableAlignsWideCharactersAndSpellsOutControls() {
    assertThat(output("-c", AWKWARD))
        .isEqualTo(
            """
                 n | the_text
            -------+-----------
              1.50 | a,"b"|*c*
            -20.00 | 日本\\n\\x1B
              NULL |
              0.00 | NULL
            (4 rows)
            """);
  }

  @Test
  void csvTellsNullFromEmptyText() {
    assertThat(output("--format", "csv", "-c", AWKWARD))
        .isEqualTo("n,the_text\n1.50,\"a,\"\"b\"\"|*c*\"\n-20.00,\"日本\n\033\"\n,\"\"\n0.00,\n");
  }

  @Test
  void jsonShowsThePartsOfNestedValues() {
    String sql =
        """
        SELECT [1.5, 'inf'::DOUBLE, NULL] l, {'a"': [{b: 'x|y'}]} s, MAP {1: DATE '2026-01-02'} m,
          ('[1,' || chr(10) || '{}]')::JSON j, UUID 'f0000000000000008000000000000001' u""";
    assertThat(output("--format=json", "-c", sql))
        .isEqualTo(
            """
            [{"l":[1.5,"Infinity",null],"s":{"a\\"":[{"b":"x|y"}]},"m":{"1":"2026-01-02"},"j":[1,{}],\
            "u":"f0000000-0000-0000-8000-000000000001"}]
            """);
  }

  @Test
  void otherFormatsShowTheTextOfNestedValues() {
    String list = "SELECT ['a,b', 'x|y'] AS l";
    assertThat(output("--format=csv", "-c", list)).isEqualTo("l\n\"['a,b', x|y]\"\n");
    assertThat(output("--format=markdown", "-c", list)).contains("\\['a,b', x\\|y\\]");
    assertThat(output("-c", list)).contains("\n['a,b', x|y]\n");
  }

  @Test
  void jsonQuotesAllButNumbersAndBooleans() {
    assertThat(
            output(
                "--format=JSON",
                "-c",
                AWKWARD,
                "-c",
                "SELECT 'NaN'::DOUBLE AS \"a\"\"\", TRUE AS b",
                "-c",
                "SELECT 1 WHERE FALSE"))
        .isEqualTo(
            """
            [{"n":1.50,"the_text":"a,\\"b\\"|*c*"},
            {"n":-20.00,"the_text":"日本\\n\\u001b"},
            {"n":null,"the_text":""},
            {"n":0.00,"the_text":null}]
            [{"a\\"":"NaN","b":true}]
            []
            """);
  }

  @Test
  void markdownEscapesMarkup() {
    assertThat(output("--format", "markdown", "-c", AWKWARD))
        .isEqualTo(
            """
            | n | the_text |
            | --: | --- |
            | 1.50 | a,"b"\\|\\*c\\* |
            | -20.00 | 日本<br>\\x1B |
            | NULL |  |
            | 0.00 | NULL |

            """);
  }

  @Test
  void aLongTableIsWholeInAPipe() {
    assertThat(output("-c", "SELECT * FROM generate_series(1, 25000)").lines()).hasSize(25_003);
  }

  @Test
  void aLongTableIsShortenedOnAScreen() {
    onScreen = true;
    assertThat(
            output("-c", "SELECT i FROM generate_series(1, 100) AS g(i)")
                .lines()
                .map(String::strip))
        .containsSequence("20", "…", "81")
        .endsWith("100", "(100 rows, 40 shown)");
  }

  @Test
  void scriptsRunBeforeCommandsOnOneDatabase(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("a.sql"), "\uFEFFCREATE TABLE t AS SELECT 1 AS x; -- done");
    input = "INSERT INTO t VALUES (2)";
    assertThat(output("--format=csv", "-c", "SELECT * FROM t", script.toString(), "-"))
        .isEqualTo("x\n1\n2\n");
  }

  @Test
  void aScriptStopsAtItsFirstErrorAndPointsAtIt() {
    input = "SELECT 1 AS x;\n\nSELECT x\n  FROM missing;\nSELECT 2 AS x;";
    assertThat(run("--format=csv")).isEqualTo(1);
    assertThat(out).hasToString("x\n1\n");
    assertThat(err.toString())
        .startsWith("Error 42P01 in standard input, line 4, column 8: ")
        .endsWith("\n    FROM missing;\n         ^\n");
  }

  @Test
  void anErrorInTheDataNamesTheLineOfItsStatement() {
    assertThat(run("-c", "SELECT 1;\nSELECT 1 / x FROM (VALUES (0)) AS t(x)")).isEqualTo(1);
    assertThat(err.toString()).startsWith("Error 22012 at line 2");
  }

  @Test
  void aMissingScriptOrABadSettingFails() {
    assertThat(run("no-such-script.sql")).isEqualTo(1);
    assertThat(run("--threads", "none", "-c", "SELECT 1")).isEqualTo(2);
    assertThat(run("--format", "xml")).isEqualTo(2);
    assertThat(err.toString()).contains("no-such-script.sql", "threads", "xml");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void theTimerLeavesTheOutputClean() {
    assertThat(run("--timer", "--format=csv", "-c", "SELECT 1 AS x")).isZero();
    assertThat(out).hasToString("x\n1\n");
    assertThat(err.toString()).matches("Time: \\d+\\.\\d{3} s\\R");
  }

  @Test
  void helpAndVersionGoToTheOutput() {
    assertThat(output("--help")).contains("--format", "--memory-limit");
    assertThat(output("--version")).containsPattern("Rangefold \\d+\\.\\d+\\.\\d+");
  }

  @Test
  void aShortenedTableEndsWithItsLastRowsWhereverBatchesEnd() {
    onScreen = true;

    assertThat(output("-c", "FROM generate_series(1, 2051)").lines().map(String::strip))
        .containsSequence("20", "…", "2032", "2033")
        .endsWith("2051", "(2051 rows, 40 shown)");
  }
}
