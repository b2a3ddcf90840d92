package io.rangefold.planner.order;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class FanOutsTest {
  private static final Cases CASES =
      Rewrites.afterPushdown((planning, plan, results) -> new FanOuts(planning).apply(plan));

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on extremes of two joins | SELECT a.id, MAX(b.y), MAX(u.y) FROM a JOIN b ON a.x < b.x JOIN u ON a.y < u.x GROUP BY a.id
          IS NOT DISTINCT FROM
          SEMI[
        on an inner join whose columns are unused | SELECT a.id, MAX(b.y) FROM a JOIN b ON a.x < b.x JOIN u ON a.y < u.x GROUP BY a.id
          SEMI[a.y < u.x]
        on a left join whose columns are unused | SELECT a.id, MAX(b.y) FROM a JOIN b ON a.x < b.x LEFT JOIN u ON a.y < u.x GROUP BY a.id
          not u.x
        on a join beneath IN | FROM c WHERE id IN (SELECT a.k FROM a JOIN b ON a.x < b.x)
          SEMI[a.x < b.x](a, b)
        on a join beneath UNION | SELECT a.k FROM a JOIN b ON a.x < b.x UNION SELECT k FROM c
          SEMI[a.x < b.x](a, b)
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on one join | SELECT a.id, MAX(b.y) FROM a JOIN b ON a.x < b.x GROUP BY a.id
        where an order of the joins folds | SELECT a.id, MAX(b.y), MAX(c.y) FROM a JOIN b ON a.x < b.x JOIN c ON a.k = c.id GROUP BY a.id
        across a volatile condition | SELECT MAX(b.y) FROM a JOIN b ON a.x < b.x JOIN u ON a.f < u.f + RAND()
        beneath UNION ALL | SELECT a.k FROM a JOIN b ON a.x < b.x UNION ALL SELECT k FROM c
        beneath IN, if both sides are used | FROM c WHERE id IN (SELECT a.k + b.k FROM a JOIN b ON a.x < b.x)
        """);
  }
}
