package io.rangefold.planner.subquery;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class LimitedRowsTest {
  private static final Cases CASES = Rewrites.ofUnnesting();

  @TestFactory
  Stream<DynamicTest> fires() {
    return CASES.of(
        """
        on the latest row before | SELECT (SELECT y FROM b WHERE b.k = a.k AND b.t <= a.t ORDER BY t DESC LIMIT 1) FROM a
          First1_LEFT[b.k = a.k, b.t <= a.t, by b.t DESC](a, b)
        on several rows in any order | FROM a, LATERAL (SELECT y FROM b WHERE b.x > a.x ORDER BY y, id LIMIT 3)
          First3_INNER[b.x > a.x, by b.y, by b.id](a, b)
        without an order | SELECT (SELECT y FROM b WHERE b.x > a.x LIMIT 1) FROM a
          First1_LEFT[b.x > a.x](a, b)
        on an order that reads the outer row | FROM a, LATERAL (SELECT y FROM b WHERE b.k = a.k ORDER BY ABS(b.x - a.x) LIMIT 1)
          by ABS(b.x - a.x)](a, b)
        on each of two rows that a subquery joins | SELECT (SELECT p.y + q.y FROM (SELECT y FROM b WHERE b.x < a.x ORDER BY x DESC LIMIT 1) p, (SELECT y FROM b WHERE b.x > a.x ORDER BY x LIMIT 1) q) FROM a
          First1_LEFT[b.x > a.x, by b.x](First1_LEFT[b.x < a.x, by b.x DESC](a, b), b)
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on an offset | FROM a, LATERAL (SELECT y FROM b WHERE b.x > a.x ORDER BY y LIMIT 1 OFFSET 1)
          not First
        on a random order | FROM a, LATERAL (SELECT y FROM b WHERE b.x > a.x ORDER BY RAND() LIMIT 1)
          not First
        on equalities alone, which partition a window | FROM a, LATERAL (SELECT y FROM b WHERE b.k = a.k ORDER BY y LIMIT 1)
          not First
        """);
  }
}
