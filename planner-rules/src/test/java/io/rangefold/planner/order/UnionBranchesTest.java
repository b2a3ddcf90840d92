package io.rangefold.planner.order;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class UnionBranchesTest {
  private static final Cases CASES =
      Rewrites.afterPushdown((planning, plan, results) -> new UnionBranches(planning).apply(plan));

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on a branch that has many pairs | SELECT k, COUNT(*), MAX(y) FROM (SELECT a.k, b.y FROM a JOIN b ON a.x < b.x UNION ALL SELECT k, y FROM c) GROUP BY k
          Union(Aggregate[a.k, COUNT, MAX](INNER[a.x < b.x](a, b)), Aggregate[c.k, COUNT, MAX](c))
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on lookups | SELECT COUNT(*) FROM (SELECT b.y FROM a JOIN b ON a.id = b.x UNION ALL SELECT y FROM c)
        on a distinct count | SELECT COUNT(DISTINCT y) FROM (SELECT b.y FROM a JOIN b ON a.x < b.x UNION ALL SELECT y FROM c)
        on a volatile argument | SELECT SUM(RAND()) FROM (SELECT b.y FROM a JOIN b ON a.x < b.x UNION ALL SELECT y FROM c)
        """);
  }
}
