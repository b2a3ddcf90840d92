package io.rangefold.planner.subquery;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ExtremeSubqueriesTest {
  private static final Cases CASES =
      Rewrites.afterPushdown(
          (planning, plan, results) -> new ExtremeSubqueries(planning).apply(plan));

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on a maximum of the join's own rows | FROM a JOIN b ON b.k = a.k WHERE b.t = (SELECT MAX(x.t) FROM b x WHERE x.k = a.k AND x.t <= a.t)
          First1Tied_INNER[b.k = a.k, b.t <= a.t, by b.t DESC](a, b)
        by way of an equal column | FROM b JOIN a ON b.k = a.k WHERE b.t = (SELECT MAX(x.t) FROM b x WHERE x.k = b.k AND x.t <= a.t)
          First1Tied_INNER
        on a maximum of other rows, which becomes a key | FROM a JOIN b ON b.k = a.k WHERE b.t = (SELECT MAX(x.t) FROM c x WHERE x.k = a.k AND x.t <= a.t)
          INNER[b.k = a.k, b.t = EXPR$0](INNER(a, Aggregate[MAX]
        on no later row | FROM a JOIN b ON b.k = a.k AND b.t <= a.t WHERE NOT EXISTS (SELECT 1 FROM b x WHERE x.k = b.k AND x.t <= a.t AND x.t > b.t)
          First1Tied_INNER
          not ANTI
        on no later row with a tie-break, which is still tested | FROM a JOIN b ON b.k = a.k AND b.t <= a.t WHERE NOT EXISTS (SELECT 1 FROM b x WHERE x.k = b.k AND x.t <= a.t AND (x.t > b.t OR x.t = b.t AND x.id > b.id))
          First1Tied_INNER
          ANTI
        on a left join to later rows | FROM a JOIN b ON b.k = a.k AND b.t <= a.t LEFT JOIN b x ON x.k = b.k AND x.t <= a.t AND x.t > b.t WHERE x.y IS NULL
          Aggregate[MAX, MAX]
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on a subquery of both sides | FROM a JOIN b ON b.k = a.k WHERE b.t = (SELECT MAX(x.t) FROM b x WHERE x.y = b.y AND x.t <= a.t)
        on a subquery that can fail | FROM a JOIN b ON b.k = a.k WHERE b.t = (SELECT MAX(x.t) FROM b x WHERE x.k = a.k AND x.x <= 9 / a.x)
        on a lookup | FROM a JOIN b ON b.id = a.k WHERE b.t = (SELECT MAX(x.t) FROM b x WHERE x.k = a.k AND x.t <= a.t)
        on a subquery with equalities alone | FROM a JOIN b ON b.k = a.k WHERE b.t = (SELECT MAX(x.t) FROM b x WHERE x.k = a.k)
        on later rows of one side | FROM a JOIN b ON b.k = a.k AND b.t <= a.t WHERE NOT EXISTS (SELECT 1 FROM b x WHERE x.k = b.k AND x.t > b.t)
        """);
  }
}
