package io.rangefold.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.Product;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** Checks both jars beside an application's own libraries, and what they say of theirs. */
class PackagingIT {
  private static final Path LIBRARY =
      Program.ROOT.resolve("library/target/rangefold-" + Product.VERSION + ".jar");

  /** The last is for Java 24 and later, and unknown to earlier versions. */
  private static final List<String> NETTY_OPTIONS =
      List.of(
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "-XX:+IgnoreUnrecognizedVMOptions",
          "--sun-misc-unsafe-memory-access=allow");

  private static final String HOST =
      """
      import com.fasterxml.jackson.databind.ObjectMapper;
      import io.rangefold.Rangefold;
      import java.sql.DriverManager;
      import org.apache.arrow.memory.*;
      import org.apache.arrow.vector.types.pojo.Schema;
      import org.apache.calcite.sql.parser.SqlParser;

      class Host {
        public static void main(String[] arguments) throws Exception {
          ObjectMapper json = new ObjectMapper();
          System.out.println(SqlParser.class.getPackage().getImplementationVersion());
          System.out.println(SqlParser.create("select 1").parseQuery().getKind());
          System.out.println(json.version());
          try (Rangefold db = Rangefold.open();
              BufferAllocator allocator = new RootAllocator();
              ArrowBuf buffer = allocator.buffer(8);
              var reader = db.query("SELECT 'a' || 1 AS s, 1.5 AS d").toArrow(allocator)) {
            var ledger = (BufferLedger) buffer.getReferenceManager();
            System.out.println(ledger.getAllocationManager().getClass().getSimpleName());
            reader.loadNextBatch();
            var root = reader.getVectorSchemaRoot();
            System.out.println(json.writeValueAsString(root.getVector(0).getObject(0)));
            Schema schema = root.getSchema();
            System.out.println(json.valueToTree(schema).equals(json.readTree(schema.toJson())));
            System.out.println(json.readValue(schema.toJson(), Schema.class).equals(schema));
          }
          var result = DriverManager.getConnection("jdbc:rangefold:").createStatement().executeQuery("SELECT 1");
          result.next();
          System.out.println(result.getInt(1));
        }
      }""";

  @TempDir Path folder;

  static Stream<Path> jars() {
    return Stream.of(LIBRARY, SelfContainedJarIT.JAR);
  }

  /** The jar comes first, where it could hide the application's classes, and then last. */
  @ParameterizedTest
  @MethodSource("jars")
  void anApplicationKeepsItsCalciteItsJacksonAndItsAllocator(Path jar)
      throws IOException, InterruptedException {
    String libraries =
        Program.ROOT.resolve("sql-tests/target/older-libraries")
            + File.separator
            + "*"
            + File.pathSeparator
            + testJars(
                "arrow-(?!memory-unsafe)|avatica|checker|commons|failure|flat|guava|jts|netty|slf4j");

    for (String classPath : List.of(path(jar, libraries), path(libraries, jar))) {
      assertThat(run(HOST, classPath, NETTY_OPTIONS))
          .containsExactly(
              "1.37.0",
              "SELECT",
              "2.15.4",
              "NettyAllocationManager",
              "\"a1\"",
              "true",
              "true",
              "1");
    }
  }

  @Test
  void theLibraryWritesAndReadsEveryFormatWithoutAnAllocatorOrAFlag()
      throws IOException, InterruptedException {
    String source =
        """
        class Host {
          public static void main(String[] arguments) throws Exception {
            try (var db = io.rangefold.Rangefold.builder().files(java.nio.file.Path.of(".")).open()) {
              for (String file : new String[] {"t.csv.gz", "t.parquet", "t.arrow"}) {
                db.execute("COPY (SELECT 1 AS x) TO '" + file + "'");
                db.query("FROM '" + file + "'").forEach(System.out::println);
              }
            }
          }
        }""";
    String arrow =
        testJars("arrow-(vector|format|memory-core)|commons-codec|flat|jackson|slf4j-api");

    assertThat(run(source, path(LIBRARY, arrow), List.of()))
        .containsExactly("[x=1]", "[x=1]", "[x=1]");
  }

  @Test
  void theLibraryHoldsOnlyItsOwnNamesAndDependsOnlyOnArrowAndSlf4j()
      throws IOException, XPathExpressionException {
    assertThat(classesOf(LIBRARY)).allMatch(name -> name.startsWith("io.rangefold."));

    String pom = Program.ROOT.resolve("library/target/installed-pom.xml").toUri().toString();
    String inherited =
        "/*/*[local-name()='dependencies']/*[not(*[.='test' or .='provided'])]/*[local-name()='artifactId' or local-name()='exclusions']";
    NodeList names =
        (NodeList)
            XPathFactory.newInstance()
                .newXPath()
                .evaluate(inherited, new InputSource(pom), XPathConstants.NODESET);
    assertThat(IntStream.range(0, names.getLength()).mapToObj(i -> names.item(i).getTextContent()))
        .containsExactly("arrow-vector", "slf4j-api");
  }

  @ParameterizedTest
  @MethodSource("jars")
  void everyBundledPackageIsListedWithItsLicence(Path jar) throws IOException {
    try (FileSystem files = FileSystems.newFileSystem(jar)) {
      List<String> listed =
          Files.readAllLines(files.getPath("META-INF/THIRD-PARTY.txt")).stream()
              .map(line -> line.split(" {2,}", -1))
              .filter(cells -> cells.length == 4)
              .map(cells -> cells[2] + ".")
              .toList();

      assertThat(classesOf(jar).stream().map(name -> name.replace("io.rangefold.shaded.", "")))
          .filteredOn(name -> !name.startsWith("io.rangefold."))
          .isNotEmpty()
          .allMatch(name -> listed.stream().anyMatch(name::startsWith));
      assertThat(Files.readString(files.getPath("META-INF/LICENSE")))
          .contains("Apache License", "MIT License");
      assertThat(Files.readString(files.getPath("META-INF/NOTICE")))
          .contains("Apache Calcite", "Apache Parquet", "Jackson");
    }
  }

  private List<String> run(String source, String classPath, List<String> options)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("-cp", classPath));
    arguments.add(Files.writeString(folder.resolve("Host.java"), source).toString());
    return Program.java(folder, arguments).successfulOutput().lines().toList();
  }

  private static String path(Object first, Object second) {
    return first + File.pathSeparator + second;
  }

  /** The jars of the tests' class path whose names start with a pattern. */
  private static String testJars(String pattern) {
    return String.join(
        File.pathSeparator,
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(jar -> Path.of(jar).getFileName().toString().matches("(" + pattern + ").*"))
            .toList());
  }

  private static List<String> classesOf(Path jar) throws IOException {
    try (FileSystem files = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.walk(files.getPath("/"))) {
      return entries
          .map(entry -> entry.toString().substring(1).replace('/', '.'))
          .filter(name -> name.endsWith(".class"))
          .toList();
    }
  }
}
