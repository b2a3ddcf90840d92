package io.rangefold.planner.subquery;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DomainTest {
  private static final Cases CASES = Rewrites.ofUnnesting();

  @TestFactory
  Stream<DynamicTest> runsASubqueryForAllDistinctOuterValues() {
    return CASES.of(
        """
        through a grouping | FROM a, LATERAL (SELECT MAX(y) FROM b WHERE b.x < a.x GROUP BY k)
          INNER[a.x IS NOT DISTINCT FROM x](Reuse(a), Aggregate[b.k, x, MAX](INNER[b.x < x](Aggregate[x](Reuse(a)), b)))
        through a limit | FROM a, LATERAL (SELECT y FROM b WHERE b.x < a.x ORDER BY y LIMIT 1 OFFSET 1)
          row_number <= 2](Window[x, ROW_NUMBER](
        through a set operation | FROM a, LATERAL (SELECT y FROM b WHERE b.x < a.x UNION SELECT y FROM c)
          INNER(Aggregate[x](Reuse(a)), c)
        keeping 0.0 and -0.0 apart | FROM a, LATERAL (SELECT MAX(y) FROM b WHERE b.f < a.f GROUP BY k)
          spelling IS NOT DISTINCT FROM spelling
        only for the rows that reach it | SELECT CASE WHEN k > 0 THEN (SELECT MAX(y) FROM b WHERE 1 / b.x < a.k) END FROM a
          SEMI(
        through a window | FROM a, LATERAL (SELECT MAX(y) OVER () FROM b WHERE b.x < a.x)
          Window[x, MAX](
        into both sides of a full join | FROM a, LATERAL (SELECT c.y FROM b FULL JOIN c ON b.k = c.k AND b.x < a.x)
          FULL[x IS NOT DISTINCT FROM x,
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        where the conditions can be pulled up | FROM a, LATERAL (SELECT y FROM b WHERE b.x < a.x)
          not Reuse
        on an operator that it does not know | FROM a, LATERAL (SELECT * FROM (SELECT y FROM b WHERE b.x < a.x) TABLESAMPLE BERNOULLI (5))
          Unsupported: Sample cannot refer to the columns of an outer query
        """);
  }
}
