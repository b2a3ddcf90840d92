package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A top-k join whose limit is a parameter has one plan for all its values. */
class LimitParametersTest {
  private static final List<Long> LIMITS = Arrays.asList(3L, 1L, 0L, null, 2L, Long.MAX_VALUE);

  private final Session session = Session.open("", DEFAULTS);
  private final Session reference = Session.open("", DEFAULTS);

  @BeforeEach
  void create() {
    for (Session each : List.of(session, reference)) {
      run(each, "CREATE TABLE c AS SELECT i AS id, i * 7 % 30 AS t FROM range(3000) x(i)");
      run(each, "CREATE TABLE r AS SELECT i * 3 % 14 * 2 + 2 AS t FROM range(20) x(i)");
    }
    run(reference, "SET \"debug.range_rules\" = false");
  }

  @AfterEach
  void close() {
    session.close();
    reference.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROW_NUMBER() OVER w <= ?",
        "ROW_NUMBER() OVER w < ?",
        "ROW_NUMBER() OVER w = ?",
        "ROW_NUMBER() OVER w BETWEEN 2 AND ?",
        "? >= RANK() OVER w",
        "RANK() OVER w < ?"
      })
  void aRankIsLimitedByEachValue(String test) {
    String sql =
        """
        SELECT COUNT(*), SUM(t) FROM (SELECT r.t FROM c LEFT JOIN r ON r.t <= c.t
        WINDOW w AS (PARTITION BY c.id ORDER BY r.t DESC) QUALIFY %s) q"""
            .formatted(test);
    assertThat(run(session, "EXPLAIN " + sql, 1L)).containsPattern("first(_with_ties)?=\\(?\\?1");
    for (Long limit : LIMITS) {
      assertThat(run(session, sql, limit)).as("%s", limit).isEqualTo(run(reference, sql, limit));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"LIMIT ?", "LIMIT ? OFFSET 2", "LIMIT 2 OFFSET ?"})
  void aSubqueryTakesAsManyRowsAsWithAConstant(String clause) {
    String sql =
        """
        SELECT COUNT(*), SUM(l.t)
        FROM c LEFT JOIN LATERAL (SELECT t FROM r WHERE r.t <= c.t ORDER BY t DESC %s) l ON TRUE"""
            .formatted(clause);
    assertThat(run(session, "EXPLAIN " + sql, 1L)).contains("first=");
    for (Long limit : LIMITS) {
      assertThat(run(session, sql, limit))
          .as("%s", limit)
          .isEqualTo(run(reference, sql.replace("?", String.valueOf(limit))));
    }
  }
}
