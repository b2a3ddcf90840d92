package io.rangefold.planner.subquery;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class UnnestingTest {
  private static final Cases CASES = Rewrites.ofUnnesting();

  @TestFactory
  Stream<DynamicTest> makesPlainJoins() {
    return CASES.of(
        """
        of EXISTS | FROM a WHERE EXISTS (SELECT * FROM b WHERE b.x < a.x)
          SEMI[b.x < a.x](a, b)
        of a lateral value that pads itself | FROM a LEFT JOIN LATERAL (SELECT b.f + a.f FROM b WHERE b.x < a.x) ON TRUE
          Compute[b.f + a.f](LEFT[b.x < a.x](a, b))
        of a lateral value that a marker must pad | FROM a LEFT JOIN LATERAL (SELECT a.f + 1e0 FROM b WHERE b.x IS DISTINCT FROM a.x) ON TRUE
          CASE(marker IS NOT NULL, a.f + 1.0E0, null)
        of EXISTS over an aggregate | FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.x < a.x HAVING COUNT(*) > 1)
          > 1 IS NOT TRUE](Aggregate[
        of a lateral value that would fail on a padded row | FROM a LEFT JOIN LATERAL (SELECT b.y + 1 / a.y FROM b WHERE b.x < a.x) ON TRUE
          CASE(b.x IS NOT NULL,
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        without correlation | FROM a WHERE EXISTS (SELECT * FROM b WHERE x < 5)
        """);
  }
}
