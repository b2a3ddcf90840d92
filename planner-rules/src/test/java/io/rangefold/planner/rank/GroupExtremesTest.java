package io.rangefold.planner.rank;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import io.rangefold.planner.rewrite.FilterPushdown;
import io.rangefold.planner.subquery.Unnesting;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class GroupExtremesTest {
  private static final Cases CASES =
      new Cases(
          Rewrites.ofUnnesting().after(),
          Rewrites.afterPushdown(
                  (planning, plan, results) ->
                      new GroupExtremes(planning)
                          .apply(
                              new FilterPushdown(planning)
                                  .apply(new Unnesting(planning, true).apply(plan))))
              .after());

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on a maximum joined back to its pairs | FROM a JOIN b ON b.t <= a.t JOIN (SELECT a.id, MAX(b.t) AS t FROM a JOIN b ON b.t <= a.t GROUP BY a.id) n ON n.id = a.id AND n.t = b.t
          Window[a.id, RANK](INNER[b.t <= a.t](a, b))
          not Aggregate
        beside another aggregate, which stays | FROM a JOIN b ON b.t <= a.t JOIN (SELECT a.id, MAX(b.t) AS t, COUNT(*) FROM a JOIN b ON b.t <= a.t GROUP BY a.id) n ON n.id = a.id AND n.t = b.t
          Window[a.id, RANK]
          Aggregate[a.id, MAX, COUNT]
        on no later pair, with a branch for each NULL | FROM (SELECT a.k, b.t FROM a JOIN b ON b.t <= a.t) p WHERE NOT EXISTS (SELECT 1 FROM (SELECT a.k, b.t FROM a JOIN b ON b.t <= a.t) x WHERE x.k = p.k AND x.t > p.t)
          Union(Filter[k IS NULL]
          not ANTI
        on a minimum over a window | SELECT id FROM (SELECT a.id, b.t, MIN(b.t) OVER (PARTITION BY a.id) AS least FROM a JOIN b ON b.t <= a.t) WHERE t = least
          Window[a.id, RANK]
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on other pairs | FROM a JOIN b ON b.t <= a.t JOIN (SELECT a.id, MAX(b.t) AS t FROM a JOIN b ON b.t < a.t GROUP BY a.id) n ON n.id = a.id AND n.t = b.t
        on another column | FROM a JOIN b ON b.t <= a.t JOIN (SELECT a.id, MAX(b.t) AS t FROM a JOIN b ON b.t <= a.t GROUP BY a.id) n ON n.id = a.id AND n.t = a.t
        without the group's key | FROM a JOIN b ON b.t <= a.t JOIN (SELECT a.id, MAX(b.t) AS t FROM a JOIN b ON b.t <= a.t GROUP BY a.id) n ON n.t = b.t
        on no pair that is as late | FROM (SELECT a.k, b.t FROM a JOIN b ON b.t <= a.t) p WHERE NOT EXISTS (SELECT 1 FROM (SELECT a.k, b.t FROM a JOIN b ON b.t <= a.t) x WHERE x.k = p.k AND x.t >= p.t)
        on one table | FROM b JOIN (SELECT k, MAX(t) AS t FROM b GROUP BY k) n ON n.k = b.k AND n.t = b.t
        """);
  }
}
