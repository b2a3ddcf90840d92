package io.rangefold.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each Quidem script in {@code sql/} with the default settings, and again, for its answers
 * only, under settings that force the rarer paths.
 *
 * <p>{@code -Dscripts=NAME[,NAME]} picks scripts. {@code -Drecord=true} first rewrites them with
 * the actual output, to be reviewed.
 */
class SqlScriptTest {
  private static final List<String> FORCED_SETTINGS =
      List.of(
          "threads=1&debug.fold=scan&debug.take=gather",
          "debug.batch_rows=7&debug.fold=structure&debug.take=runs",
          "debug.spill=true",
          "debug.shrink=1&debug.batch_rows=5",
          "debug.range_rules=false");

  @TestFactory
  Stream<DynamicTest> scriptsPrintWhatTheyExpect() throws IOException {
    List<Path> scripts = scripts();
    assertThat(scripts).as("scripts to run").isNotEmpty();
    return scripts.stream().flatMap(SqlScriptTest::runs);
  }

  private static Stream<DynamicTest> runs(Path script) {
    return Stream.concat(Stream.of(""), FORCED_SETTINGS.stream())
        .map(settings -> dynamicTest(name(script) + " " + settings, () -> check(script, settings)));
  }

  private static void check(Path script, String settings) throws IOException {
    String expected = Files.readString(script);
    boolean defaults = settings.isEmpty();
    String actual = new QuidemScript("jdbc:rangefold:?" + settings, defaults).run(expected);
    if (defaults && Boolean.getBoolean("record")) {
      Files.writeString(script, actual);
    } else {
      assertThat(firstDifference(expected, actual)).as("%s %s", name(script), settings).isEmpty();
    }
  }

  /** The lines about the first that differs, or nothing; a whole script would bury it. */
  private static String firstDifference(String expected, String actual) {
    List<String> wanted = expected.lines().toList();
    List<String> printed = actual.lines().toList();
    if (wanted.equals(printed)) {
      return "";
    }
    int line = 0;
    while (line < Math.min(wanted.size(), printed.size())
        && wanted.get(line).equals(printed.get(line))) {
      line++;
    }
    return "line %d should be%n%s%nbut is%n%s"
        .formatted(line + 1, about(wanted, line), about(printed, line));
  }

  private static String about(List<String> lines, int line) {
    return String.join(
        "\n", lines.subList(Math.max(0, line - 4), Math.min(lines.size(), line + 8)));
  }

  private static List<Path> scripts() throws IOException {
    Path module = Path.of(Files.isDirectory(Path.of("sql-tests")) ? "sql-tests" : ".");
    String chosen = System.getProperty("scripts");
    try (Stream<Path> files = Files.list(module.resolve("src/test/resources/sql"))) {
      return files
          .filter(file -> file.toString().endsWith(".iq"))
          .filter(file -> chosen == null || List.of(chosen.split(",")).contains(name(file)))
          .sorted()
          .toList();
    }
  }

  private static String name(Path script) {
    return script.getFileName().toString().replaceFirst("\\.iq$", "");
  }
}
