package io.rangefold.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.conformance.LogicScript.Entry;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * SQLite's logic tests, in their spelling for PostgreSQL. By default a quick part runs. {@code
 * -Dlogic.full=true} runs all of select1 to select5 and more than 100,000 of the other queries.
 * {@code logic.seed} draws another sample; {@code logic.select}, {@code logic.files} and {@code
 * logic.queries} set the queries of a select file, the files of a folder, and the queries of each.
 */
class SqliteLogicTest {
  private static final boolean FULL = Boolean.getBoolean("logic.full");
  private static final double LEAST_SHARE_PASSED = 0.995;

  /** The errors that Rangefold means to raise where SQLite has an answer, by how they start. */
  private static final Map<String, String> DELIBERATE =
      Map.of(
          "22012", "division by zero is an error, not NULL",
          "22003", "INTEGER has 32 bits, and overflow is an error",
          "42883 There is no operator +VARCHAR", "text has no unary plus");

  private static FileSystem jar;

  private final Random random = new Random(Long.getLong("logic.seed", 1));
  private final List<String> faults = new ArrayList<>();
  private final Map<String, Integer> differences = new TreeMap<>();
  private int queries;

  @BeforeAll
  static void openTestFiles() throws IOException, URISyntaxException {
    URI file = SqliteLogicTest.class.getResource("/test/select1.test").toURI();
    jar = FileSystems.newFileSystem(file, Map.of());
  }

  @AfterAll
  static void closeTestFiles() throws IOException {
    jar.close();
  }

  @Test
  void selectFilesGiveSqlitesAnswers() throws IOException, SQLException {
    for (int number = 1; number <= 5; number++) {
      run(
          jar.getPath("/test/select" + number + ".test"),
          Integer.getInteger("logic.select", FULL ? Integer.MAX_VALUE : 40));
    }
    verify();
  }

  @Test
  void randomAndIndexFilesGiveSqlitesAnswers() throws IOException, SQLException {
    for (String folder : List.of("/test/random", "/test/index")) {
      List<Path> files = filesIn(folder);
      Collections.shuffle(files, random);
      for (Path file : files.subList(0, Integer.getInteger("logic.files", FULL ? 60 : 4))) {
        run(file, Integer.getInteger("logic.queries", FULL ? 1000 : 100));
      }
    }
    verify();
  }

  private static List<Path> filesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(jar.getPath(folder))) {
      return new ArrayList<>(files.filter(Files::isRegularFile).sorted().toList());
    }
  }

  private void verify() {
    int missed = differences.values().stream().mapToInt(Integer::intValue).sum();
    System.out.printf(
        "%d queries, %d faults, deliberate: %s%n", queries, faults.size(), differences);
    assertThat(faults.stream().limit(20)).isEmpty();
    assertThat(1 - (double) missed / queries).isGreaterThanOrEqualTo(LEAST_SHARE_PASSED);
  }

  /** Runs every statement of a file, and about so many of its queries. */
  private void run(Path file, int wanted) throws IOException, SQLException {
    List<Entry> entries = LogicScript.parse(Files.readString(file));
    double share = (double) wanted / entries.stream().filter(Entry::isQuery).count();
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(20);
      for (Entry entry : entries) {
        if (!entry.isQuery() || random.nextDouble() < share) {
          String fault = entry.isQuery() ? query(statement, entry) : execute(statement, entry);
          if (!fault.isEmpty()) {
            faults.add(file + ": " + entry.sql() + "\n  " + fault + "\n");
          }
        }
      }
    }
  }

  private String query(Statement statement, Entry query) {
    queries++;
    try (ResultSet results = statement.executeQuery(query.sql())) {
      List<String> actual = LogicResults.print(query, results);
      if (!actual.equals(query.expected()) && query.sql().matches("(?s).*/.*CASE.*AVG.*")) {
        differences.merge(
            "a CASE with a DOUBLE arm is DOUBLE, whichever arm is taken", 1, Integer::sum);
        return "";
      }
      return actual.equals(query.expected()) ? "" : actual + " is not " + query.expected();
    } catch (SQLException e) {
      String error = e.getSQLState() + " " + e.getMessage();
      Optional<String> known = DELIBERATE.keySet().stream().filter(error::startsWith).findAny();
      known.ifPresent(start -> differences.merge(DELIBERATE.get(start), 1, Integer::sum));
      return known.isPresent() ? "" : error;
    }
  }

  private static String execute(Statement statement, Entry entry) {
    boolean shouldFail = entry.header().contains("error");
    try {
      statement.execute(entry.sql());
      return shouldFail ? "no error" : "";
    } catch (SQLException e) {
      return shouldFail ? "" : e.getSQLState() + " " + e.getMessage();
    }
  }
}
