package io.rangefold.planner.rewrite;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SharedFiltersTest {
  private static final Cases CASES =
      Rewrites.afterPushdown(
          (planning, plan, results) -> {
            new SharedFilters(planning).apply(plan);
            return plan;
          });

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on the filters of all readers | WITH p AS (SELECT k, MAX(y) AS y FROM a GROUP BY k) SELECT * FROM p WHERE k = 1 UNION ALL SELECT * FROM p WHERE k > 5
          Filter[k = 1](Reuse(Aggregate[a.k, MAX](Filter[a.k = 1 OR a.k > 5](a))))
        on the conditions that cannot fail | WITH p AS (SELECT k, MAX(y) AS y FROM a GROUP BY k) SELECT * FROM p WHERE k = 1 UNION ALL SELECT * FROM p WHERE k > 5 AND 10 / k = 1
          Filter[a.k = 1 OR a.k > 5](a)
        above a limit | WITH p AS (SELECT k FROM a LIMIT 5) SELECT * FROM p WHERE k = 1 UNION ALL SELECT * FROM p WHERE k > 5
          Filter[a.k = 1 OR a.k > 5](Limit(a))
        through an item that another reads | WITH p AS (SELECT k, MAX(y) AS y FROM a GROUP BY k), q AS (SELECT * FROM p) SELECT * FROM q WHERE k = 1 UNION ALL SELECT * FROM q WHERE k = 1 UNION ALL SELECT * FROM p WHERE k > 5
          Aggregate[a.k, MAX](Filter[
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        if a reader has no filter | WITH p AS (SELECT k, MAX(y) AS y FROM a GROUP BY k) SELECT * FROM p WHERE k = 1 UNION ALL SELECT * FROM p
        if a reader's filter can fail | WITH p AS (SELECT k, MAX(y) AS y FROM a GROUP BY k) SELECT * FROM p WHERE k = 1 UNION ALL SELECT * FROM p WHERE 10 / k = 1
        if a reader's filter is volatile | WITH p AS (SELECT k, MAX(y) AS y FROM a GROUP BY k) SELECT * FROM p WHERE k = 1 UNION ALL SELECT * FROM p WHERE RAND() < 0.5
        on a materialized item | WITH materialized AS (SELECT DISTINCT k FROM a) SELECT * FROM materialized WHERE k = 1
        """);
  }
}
