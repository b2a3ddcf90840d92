package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copying runs and gathering by index give pairs in probe order, and then in build order. */
class TakeOrderTest {
  private static final int KEYS = 64;
  private static final int BUILD_ROWS = KEYS * 32;
  private static final int PROBE_ROWS = 4000;

  /** Half of the probe rows have no match. */
  private static final int PROBE_KEYS = 2 * KEYS;

  @ParameterizedTest
  @CsvSource({"1, runs", "1, gather", "1, auto", "4, runs", "4, gather", "4, auto"})
  void sixtyFourKeysOfThirtyTwoRows(int chunks, String take) throws SQLException {
    try (Connection connection =
        DriverManager.getConnection("jdbc:rangefold:?debug.take=" + take)) {
      String probes =
          "CREATE TABLE probe AS SELECT i, i %% %d AS k FROM generate_series(0, %d) AS t(i)";
      Answer.of(connection, probes.formatted(PROBE_KEYS, PROBE_ROWS - 1)).orThrow();
      String join = "SELECT p.i, b.j, b.name FROM probe p JOIN (%s) b ON p.k = b.k";
      Answer pairs = Answer.of(connection, join.formatted(buildSide(connection, chunks))).orThrow();
      assertThat(pairs.rows().stream().map(List::toString).toList()).isEqualTo(expectedPairs());
    }
  }

  /** A table merges its small chunks, so each chunk is a table, with a dictionary of its own. */
  private static String buildSide(Connection connection, int chunks) throws SQLException {
    String table =
        "CREATE TABLE chunk%d AS SELECT j, j %% %d AS k, 'n' || NULLIF(j / 100, 3) AS name"
            + " FROM generate_series(%d, %d) AS t(j)";
    int rows = BUILD_ROWS / chunks;
    for (int chunk = 0; chunk < chunks; chunk++) {
      Answer.of(connection, table.formatted(chunk, KEYS, chunk * rows, (chunk + 1) * rows - 1))
          .orThrow();
    }
    return String.join(
        " UNION ALL ",
        IntStream.range(0, chunks).mapToObj(chunk -> "SELECT * FROM chunk" + chunk).toList());
  }

  private static List<String> expectedPairs() {
    return IntStream.range(0, PROBE_ROWS)
        .filter(i -> i % PROBE_KEYS < KEYS)
        .boxed()
        .flatMap(
            i ->
                IntStream.iterate(i % PROBE_KEYS, j -> j < BUILD_ROWS, j -> j + KEYS)
                    .mapToObj(
                        j ->
                            "["
                                + i
                                + ", "
                                + j
                                + ", "
                                + (j / 100 == 3 ? null : "n" + j / 100)
                                + "]"))
        .toList();
  }
}
