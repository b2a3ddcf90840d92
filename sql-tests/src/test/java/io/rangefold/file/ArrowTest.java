package io.rangefold.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowTest extends FileFixture {
  @Test
  void aDictionaryMayBeExtendedAndReplaced() throws IOException, SQLException {
    Files.write(folder.resolve("a.arrows"), ArrowSamples.withChangingDictionary(32));

    assertThat(rows("SELECT s FROM '@/a.arrows'")).containsExactly("b", "a", "c", "a", "z");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void compressedViewsAreRead(boolean zstd) throws IOException, SQLException {
    Files.write(folder.resolve("a.arrow"), ArrowSamples.compressed(zstd, 1500));

    assertThat(rows("SELECT n, s FROM '@/a.arrow'"))
        .isEqualTo(
            IntStream.range(0, 1500)
                .mapToObj(n -> n + "|" + (n % 2 == 0 ? "the text of row " + n : null))
                .toList());
  }

  @Test
  void withoutTheJvmOptionReadingWorksAndWritingNamesIt()
      throws IOException, InterruptedException, SQLException {
    run("COPY (SELECT 12345 AS n) TO '@/a.arrow'");
    Process shell =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "io.rangefold.shell.Main",
                "-c",
                expand("SELECT n FROM '@/a.arrow'; COPY (SELECT 1) TO '@/b.arrow'"))
            .redirectErrorStream(true)
            .start();

    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
        .contains("12345\n", "--add-opens=java.base/java.nio=ALL-UNNAMED");
    assertThat(shell.waitFor()).isNotZero();
  }
}
