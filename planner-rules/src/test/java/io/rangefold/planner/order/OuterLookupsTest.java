package io.rangefold.planner.order;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import io.rangefold.planner.estimate.Estimator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class OuterLookupsTest {
  private static final Cases CASES =
      Rewrites.afterPushdown(
          (planning, plan, results) -> new OuterLookups(new Estimator(), new Growth()).apply(plan));

  @TestFactory
  Stream<DynamicTest> looksUpRowsBeforeTheyAreMultiplied() {
    return CASES.of(
        """
        directly | FROM a LEFT JOIN b ON a.x < b.x LEFT JOIN c ON b.k = c.id
          LEFT[a.x < b.x](a, LEFT[b.k = c.id](b, c))
        past another join | FROM a LEFT JOIN b ON a.x < b.x JOIN u ON a.id = u.id LEFT JOIN c ON b.k = c.id
          (a, LEFT[b.k = c.id](b, c))
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on an inner lookup | FROM a LEFT JOIN b ON a.x < b.x JOIN c ON b.k = c.id
        beneath an inner join | FROM a JOIN b ON a.x < b.x LEFT JOIN c ON b.k = c.id
        beneath a full join | FROM a FULL JOIN b ON a.x < b.x LEFT JOIN c ON b.k = c.id
        if the lookup reads both sides | FROM a LEFT JOIN b ON a.x < b.x LEFT JOIN c ON b.k = c.id AND a.y < c.y
        if a padded row could match | FROM a LEFT JOIN b ON a.x < b.x LEFT JOIN c ON b.k = c.id OR b.k IS NULL
        if the lookup can fail | FROM a LEFT JOIN b ON a.x < b.x LEFT JOIN c ON c.id / b.k = 1
        if the join multiplies nothing | FROM a LEFT JOIN b ON a.x = b.id LEFT JOIN c ON b.k = c.id
        """);
  }
}
