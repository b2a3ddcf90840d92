package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.function.UserFunction;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VolatileOperandTest {
  private static final int ROWS = 3000;

  /** In each, {@code counted} stands once, and gives its argument back. */
  static Stream<String> expressions() {
    return Stream.of(
        "CASE counted(n) WHEN 1 THEN 'a' WHEN 2 THEN 'b' WHEN i THEN 'c' ELSE 'd' END",
        "CASE counted(n) WHEN 1 THEN (SELECT max(j) FROM range(9) r(j) WHERE j < i) WHEN 2 THEN 0 END",
        "CASE counted(n) "
            + IntStream.range(0, 300)
                .mapToObj(k -> "WHEN " + (300 - k) + " THEN i + " + k)
                .collect(Collectors.joining(" "))
            + " END",
        "counted(n) IN (1, i, i - 7, NULL)",
        "counted(n) NOT IN (1, 2, 3)",
        "(counted(n), i) IN ((1, 1), (2, 9))",
        "counted(n) BETWEEN 2 AND 4",
        "counted(n) BETWEEN 2 AND 4 IS NULL",
        "3 BETWEEN SYMMETRIC counted(n) AND 2",
        "(counted(n), i) < (3, 100)",
        "(counted(n), i) BETWEEN (1, 50) AND (3, 100)",
        "(n, i) BETWEEN (counted(n), 50) AND (9, 100)",
        "counted(n) IS DISTINCT FROM i",
        "nullif(counted(n), 3)",
        "nullif(nullif(counted(n), 3) + 1, 5)",
        "nullif(CAST(counted(n) AS DECIMAL(30, 2)), 3)",
        "nullif('v' || counted(n), 'v3')",
        "regexp_substr('v' || counted(n), '[1-4]')",
        "concat_ws('-' || counted(n), 'a', 'b', i)");
  }

  @ParameterizedTest
  @MethodSource("expressions")
  void anOperandThatIsWrittenOnceIsEvaluatedOnce(String expression) {
    AtomicInteger calls = new AtomicInteger();
    try (Session session = Session.open("", DEFAULTS)) {
      session
          .database()
          .registerFunction(
              new UserFunction(
                  "counted",
                  List.of(DataType.BIGINT),
                  DataType.BIGINT,
                  values -> {
                    calls.incrementAndGet();
                    return values.get(0).equals(6L) ? null : values.get(0);
                  }));
      run(session, "CREATE TABLE t AS SELECT i, i % 7 AS n FROM range(" + ROWS + ") r(i)");
      String query = "SELECT " + expression + " FROM t ORDER BY i";
      assertThat(run(session, query))
          .isEqualTo(run(session, query.replace("counted(n)", "nullif(n, 6)")));
      assertThat(calls).hasValue(ROWS);
    }
  }

  @Test
  void aCoinThatIsTossedOnceAlwaysLandsOnOneSide() {
    try (Session session = Session.open("", DEFAULTS)) {
      String tosses =
          """
          SELECT count(CASE floor(2 * random()) WHEN 0 THEN 'heads' WHEN 1 THEN 'tails' END),
                 max(nullif(floor(2 * random()), 1))
          FROM range(1000) r(i)
          WHERE floor(2 * random()) IN (i - i, 1) AND random() NOT BETWEEN 0.6 AND 0.4
          """;
      assertThat(run(session, tosses)).isEqualTo("1000,0.0");
    }
  }
}
