package io.rangefold.planner.order;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class EarlyGroupingTest {
  private static final Cases CASES =
      Rewrites.afterPushdown((planning, plan, results) -> new FanOuts(planning).apply(plan));

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on sums of two joins | SELECT a.id, SUM(b.y), COUNT(u.y) FROM a LEFT JOIN b ON a.x < b.x LEFT JOIN u ON a.y < u.x GROUP BY a.id
          (Aggregate[a.id, a.
        on a chain of joins | SELECT COUNT(*) FROM a JOIN b ON a.x < b.x JOIN u ON b.y < u.y
          Aggregate[b.
        on the padded side of a join | SELECT c.id, SUM(p.y) FROM c LEFT JOIN (SELECT a.k, b.y FROM a JOIN b ON a.x < b.x) p ON p.k = c.id GROUP BY c.id
          (c, Aggregate[a.k, SUM]
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        if the groups are as many as the pairs | SELECT COUNT(*) FROM a JOIN b ON a.x < b.x JOIN u ON a.id + b.id < u.y AND a.y * u.x < b.y
        on a call that cannot weigh its rows | SELECT c.id, MODE(p.y) FROM c LEFT JOIN (SELECT a.k, b.y FROM a JOIN b ON a.x < b.x) p ON p.k = c.id GROUP BY c.id
        on a key whose equal values differ | SELECT COUNT(*) FROM c LEFT JOIN (SELECT a.k, a.f FROM a JOIN b ON a.x < b.x) p ON p.k = c.id GROUP BY CAST(p.f AS VARCHAR)
        """);
  }
}
