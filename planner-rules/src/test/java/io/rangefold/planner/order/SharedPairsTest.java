package io.rangefold.planner.order;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SharedPairsTest {
  private static final Cases CASES =
      Rewrites.afterPushdown(
          (planning, plan, results) -> new SharedPairs(planning).apply(plan, copied -> copied));

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on a range join | WITH p AS (SELECT b.y FROM a JOIN b ON a.x < b.x) SELECT y FROM p UNION ALL SELECT y FROM p
          Union(INNER[x < x](Reuse(a), Reuse(b)), INNER[x < x](Reuse(a), Reuse(b)))
        on an outer join with a band | WITH p AS (SELECT b.y FROM a LEFT JOIN b ON a.x - b.x < 5) SELECT y FROM p UNION ALL SELECT y FROM p
          Union(LEFT[
        on volatile inputs, which stay shared | WITH p AS (SELECT b.y FROM a JOIN (SELECT * FROM b WHERE RAND() < f) b ON a.x < b.x) SELECT y FROM p UNION ALL SELECT y FROM p
          Union(INNER[x < x](Reuse(a), Reuse(Filter[RAND() < b.f](b)))
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on a lookup | WITH p AS (SELECT b.y FROM a JOIN b ON a.id = b.x) SELECT y FROM p UNION ALL SELECT y FROM p
        on a condition that is tested on each pair | WITH p AS (SELECT b.y FROM a JOIN b ON a.x * b.x < 5) SELECT y FROM p UNION ALL SELECT y FROM p
        on a volatile condition | WITH p AS (SELECT b.y FROM a JOIN b ON a.f < b.f + RAND()) SELECT y FROM p UNION ALL SELECT y FROM p
        on a volatile column | WITH p AS (SELECT RAND() AS y FROM a JOIN b ON a.x < b.x) SELECT y FROM p UNION ALL SELECT y FROM p
        on some of the pairs | WITH p AS (SELECT b.y FROM a JOIN b ON a.x < b.x LIMIT 5) SELECT y FROM p UNION ALL SELECT y FROM p
        on a materialized item | WITH materialized AS (SELECT b.y FROM a JOIN b ON a.x < b.x) SELECT y FROM materialized UNION ALL SELECT y FROM materialized
        """);
  }
}
