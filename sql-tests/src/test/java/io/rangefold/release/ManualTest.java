package io.rangefold.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.release.Page.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's examples, each page's in order in a new JVM and in a scratch folder that holds
 * {@code docs/examples}. {@code -Dpages=REGEX} chooses pages.
 */
class ManualTest {
  private static final Path EXAMPLES = Path.of("docs", "examples");
  private static final String MARK = "end of an example";
  private static final String IMPORTS =
      Stream.of(
              "io.rangefold",
              "io.rangefold.jdbc",
              "io.rangefold.runtime.error",
              "java.math",
              "java.nio.file",
              "java.sql",
              "java.time",
              "java.util",
              "javax.sql",
              "org.apache.arrow.memory",
              "org.apache.arrow.vector",
              "org.apache.arrow.vector.ipc")
          .map(name -> "import " + name + ".*;\n")
          .collect(joining());

  @TempDir Path folder;

  @BeforeEach
  void copyExamples() throws IOException {
    Files.createDirectories(folder.resolve(EXAMPLES));
    for (Path file : list(EXAMPLES, "")) {
      Files.copy(file, folder.resolve(Program.ROOT.relativize(file)));
    }
  }

  static List<Path> scripts() throws IOException {
    return list(EXAMPLES, ".sql");
  }

  static Stream<Page> sqlPages() throws IOException {
    return pagesWith("sql");
  }

  static Stream<Page> javaPages() throws IOException {
    return pagesWith("java");
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void aScriptPrintsATable(Path script) throws IOException, InterruptedException {
    assertThat(shell(List.of(script.toString()))).containsPattern("\\([1-9]\\d* rows?\\)");
  }

  @Test
  void theLakeScriptWritesItsFeaturesByDayAndCanBeRerun() throws IOException, InterruptedException {
    String script = EXAMPLES.resolve("lake.sql").toString();

    assertThat(shell(List.of(script, script)).replace(" ", ""))
        .endsWith(
            """
            2|16.50|3|2|laptop|9.00|2026-03-02
            3|29.90|3|0|phone|NULL|2026-03-02
            4|6.00|2|2|phone|NULL|2026-03-03
            5|13.50|1|0|phone|25.50|2026-03-03
            (4rows)
            """);
    assertThat(folder.resolve("example-features").toFile().list())
        .containsExactlyInAnyOrder("day=2026-03-02", "day=2026-03-03");
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("sqlPages")
  void sqlPrintsWhatThePageShows(Page page) throws IOException, InterruptedException {
    List<Example> examples = page.examples("sql");
    Path mark = Files.writeString(folder.resolve("mark.sql"), "SELECT 0 AS \"" + MARK + "\"");
    List<String> scripts = new ArrayList<>();
    for (int i = 0; i < examples.size(); i++) {
      Path script = folder.resolve(page + "-example-" + (i + 1));
      scripts.add(Files.writeString(script, examples.get(i).code()).toString());
      scripts.add(mark.toString());
    }
    compare(page, examples, shell(scripts).split(MARK + "\n(.*\n){3}", -1));
  }

  /** A page's blocks are the statements of one method. */
  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("javaPages")
  void javaPrintsWhatThePageShows(Page page) throws IOException, InterruptedException {
    List<Example> examples = page.examples("java");
    String code =
        examples.stream()
            .map(example -> example.code() + "System.out.print(\"" + MARK + "\");\n")
            .collect(joining());
    String source =
        IMPORTS
            + code.lines().filter(line -> line.startsWith("import ")).collect(joining("\n"))
            + "class Example { public static void main(String[] arguments) throws Exception {\n"
            + code.replaceAll("(?m)^import .*", "")
            + "}}";
    Path file = Files.writeString(folder.resolve("Example.java"), source);
    compare(page, examples, java(List.of(file.toString())).split(MARK, -1));
  }

  private static void compare(Page page, List<Example> examples, String[] outputs) {
    assertThat(outputs).hasSize(examples.size() + 1);
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < examples.size(); i++) {
      Example example = examples.get(i);
      String printed = outputs[i];
      example
          .output()
          .ifPresent(
              shown ->
                  softly.assertThat(printed).as("%s:%n%s", page, example.code()).isEqualTo(shown));
    }
    softly.assertAll();
  }

  private String shell(List<String> scripts) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("io.rangefold.shell.Main"));
    arguments.addAll(scripts);
    return java(arguments);
  }

  private String java(List<String> program) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path")));
    arguments.addAll(program);
    return Program.java(folder, arguments).successfulOutput();
  }

  private static Stream<Page> pagesWith(String tag) throws IOException {
    return Stream.concat(list(Path.of(""), ".md").stream(), list(Path.of("docs"), ".md").stream())
        .map(Page::new)
        .filter(page -> page.toString().matches("(" + System.getProperty("pages", ".*") + ")\\.md"))
        .filter(page -> !page.examples(tag).isEmpty());
  }

  private static List<Path> list(Path folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(Program.ROOT.resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
