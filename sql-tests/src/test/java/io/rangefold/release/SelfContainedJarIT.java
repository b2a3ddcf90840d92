package io.rangefold.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the packaged jar, whose libraries have been moved and trimmed, and its launcher. */
class SelfContainedJarIT {
  static final Path JAR = Program.ROOT.resolve("sql-engine/target/rangefold.jar");

  @TempDir Path folder;

  @Test
  void itIsSmallAndHoldsNothingThatCouldClashButArrow() throws IOException {
    assertThat(Files.size(JAR)).isLessThan(35_000_000);
    try (JarFile jar = new JarFile(JAR.toFile())) {
      List<String> names = jar.stream().map(JarEntry::getName).toList();
      assertThat(names).noneMatch(name -> name.matches(".*\\.(so|dll|dylib|jnilib)"));
      assertThat(names)
          .filteredOn(name -> name.endsWith(".class"))
          .allMatch(
              name -> name.matches("(io/rangefold|org/apache/arrow|com/google/flatbuffers)/.*"));
      assertThat(names)
          .filteredOn(name -> name.matches("META-INF/services/(?!io\\.rangefold).+"))
          .containsExactly("META-INF/services/java.sql.Driver");
      assertThat(jar.getManifest().getMainAttributes().getValue("Implementation-Version"))
          .isEqualTo(Product.VERSION);
    }
  }

  @Test
  void itIsADriverAndALibraryWithoutFlags() throws IOException, InterruptedException {
    String source =
        """
        import io.rangefold.*;
        import java.sql.*;
        import org.apache.arrow.memory.*;

        class Application {
          public static void main(String[] arguments) throws Exception {
            String sql = "SELECT SUM(b.k) FROM t a JOIN t b ON b.k < a.k GROUP BY a.k ORDER BY a.k";
            try (Rangefold db = Rangefold.builder().name("app").open();
                BufferAllocator allocator = new RootAllocator()) {
              db.register("t", TableData.builder().column("k", new int[] {1, 2, 3}).build());
              try (var reader = db.query(sql).toArrow(allocator)) {
                reader.loadNextBatch();
                System.out.println(reader.getVectorSchemaRoot().getVector(0));
              }
              Connection connection = DriverManager.getConnection("jdbc:rangefold:app");
              ResultSet result = connection.createStatement().executeQuery(sql + " DESC");
              result.next();
              System.out.println(result.getLong(1) + " " + DriverManager.drivers().count());
            }
          }
        }""";
    Path file = Files.writeString(folder.resolve("Application.java"), source);
    Program application = Program.java(folder, List.of("-cp", JAR.toString(), file.toString()));
    assertThat(application.successfulOutput()).isEqualTo("[1, 3]\n3 1\n");
    assertThat(application.errors()).doesNotContain("SLF4J");
  }

  @Test
  void theLauncherWorksFromAnyFolderWithEveryFormatAndNoNoise()
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(Program.ROOT.resolve("rangefold").toString(), "--format=json"));
    for (String file : List.of("t.csv.gz", "t.parquet", "t.arrow")) {
      command.add(
          "--command=COPY (SELECT 1 AS x) TO '%s'; SELECT * FROM '%s'".formatted(file, file));
    }
    Program shell = Program.run(folder, command);
    assertThat(shell.successfulOutput()).isEqualTo("[{\"x\":1}]\n".repeat(3));
    assertThat(shell.errors()).isEmpty();
  }
}
