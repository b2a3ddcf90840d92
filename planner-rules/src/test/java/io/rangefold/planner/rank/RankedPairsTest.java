package io.rangefold.planner.rank;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class RankedPairsTest {
  private static final Cases CASES =
      Rewrites.afterPushdown((planning, plan, results) -> new RankedPairs(planning).apply(plan));

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on the first row number | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.t DESC) AS n FROM a JOIN b ON b.t <= a.t) WHERE n = 1
          Window[a.id, ROW_NUMBER](First1_INNER[b.t <= a.t, by b.t DESC](a, b))
        on ranks, with their ties | SELECT * FROM (SELECT a.id, RANK() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n BETWEEN 2 AND 3
          First3Tied_INNER
        on a join of many rows with many | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.k = a.k) WHERE n = 1
          First1_INNER
        if need be, on a join that should have few pairs | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.x = a.x) WHERE n = 1
          First1Optional_INNER
        on the first dense rank | SELECT * FROM (SELECT a.id, DENSE_RANK() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n < 2
          First1Tied_INNER
        on partitions of the right side | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY b.k ORDER BY a.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n = 1
          by a.y](b, a)
        on a key of the other side that the join determines | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id, b.k ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t AND a.k = b.k) WHERE n = 1
          by b.y](a, b)
        on partitions of both sides | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id, b.k ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n = 1
          First1_INNER
        on a few values beside a band | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id, b.k ORDER BY b.y) AS n FROM a LEFT JOIN b ON b.y BETWEEN a.x AND a.y) WHERE n = 1
          First1_LEFT
        beneath a lookup of the partitioning side | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t JOIN c ON c.id = a.k) WHERE n = 1
          by b.y](a, b), c)
        beneath a filter of a left join, whose rows come first | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a LEFT JOIN b ON b.t <= a.t WHERE b.x > 5 OR b.x IS NULL) WHERE n = 1
          IS TRUE DESC, by b.y](a, b)
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        without a greatest rank | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n = 1 OR n > 5
        on later dense ranks | SELECT * FROM (SELECT a.id, DENSE_RANK() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n <= 2
        on partitions of both sides that seldom repeat | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id, b.id ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n = 1
        on many values that a band may not hold | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id, b.x ORDER BY b.y) AS n FROM a JOIN b ON b.y BETWEEN a.x AND a.y) WHERE n = 1
        on values that can be equal and yet differ | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id, b.f ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t) WHERE n = 1
        on partitions of the padded side | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY b.id ORDER BY a.y) AS n FROM a LEFT JOIN b ON b.t <= a.t) WHERE n = 1
        on a full join | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a FULL JOIN b ON b.t <= a.t) WHERE n = 1
        on a join of one row with many | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.x = a.id) WHERE n = 1
        on a lookup | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.id = a.x) WHERE n = 1
        on a random order | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY RAND()) AS n FROM a JOIN b ON b.t <= a.t) WHERE n = 1
        beneath a lookup that drops rows of the other side | SELECT * FROM (SELECT a.id, ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.y) AS n FROM a JOIN b ON b.t <= a.t JOIN c ON c.id = b.id) WHERE n = 1
        beside a call that reads every row | SELECT * FROM (SELECT ROW_NUMBER() OVER w AS n, LEAD(b.x) OVER w FROM a JOIN b ON b.t <= a.t WINDOW w AS (PARTITION BY a.id ORDER BY b.y)) WHERE n = 1
        """);
  }
}
