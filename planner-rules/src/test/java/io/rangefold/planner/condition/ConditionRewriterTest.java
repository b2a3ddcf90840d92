package io.rangefold.planner.condition;

import io.rangefold.harness.Cases;
import io.rangefold.harness.JoinPlans;
import io.rangefold.planner.join.EngineHost;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ConditionRewriterTest {
  private static final Cases CASES = JoinPlans.of(EngineHost.INSTANCE);

  @TestFactory
  Stream<DynamicTest> restatesConditionsAsBounds() {
    return CASES.of(
        """
        a distance | SELECT COUNT(*) FROM a JOIN b ON ABS(a.x - b.x) <= 5
          bounds=[[<=(-($2, $10), 5), <=(-(-($2, $10)), 5)]]
        a least distance | SELECT COUNT(*) FROM a JOIN b ON ABS(a.x - b.x) > 5
          RangeAggregateJoin
        a fixed difference | FROM a JOIN b ON a.x - b.x = 1
          bounds=[[>=(-($2, $10), 1), <=(-($2, $10), 1)]]
        unequal values | SELECT COUNT(*) FROM a JOIN b ON a.x <> b.x
          bounds=[[<($2, $10)]], method=[running], bounds=[[>($2, $10)]]
        a CASE | FROM a JOIN b ON CASE WHEN b.y IS NULL THEN a.x ELSE b.y END < a.y
          method=[range]
          not residual
        unequal values beside a bound | SELECT COUNT(*) FROM a JOIN b ON a.x < b.x AND a.id <> b.id
          method=[running], bounds=[[<($2, $10)]], unequal=[[<>($0, $8)]], by=
        three keys | SELECT COUNT(*) FROM a JOIN b ON a.x < b.x AND a.y < b.y AND a.t < b.t
          method=[many_ranges]
        a band of each side | SELECT COUNT(*) FROM a JOIN b ON b.x BETWEEN a.x AND a.y AND a.k BETWEEN b.k AND b.y
          method=[two_ranges]
        three BETWEENs | SELECT COUNT(*) FROM a JOIN b ON b.x BETWEEN a.x AND a.y OR b.y BETWEEN a.x AND a.y OR a.x BETWEEN b.x AND b.y
          bounds=[[<=($2, $11), <=($10, $3)]], filters=[[<=($2, $3), <=($10, $11)]]
        an OR beside equalities | FROM a JOIN b ON a.k = b.k AND (a.x < b.x OR b.x IS NULL)
          method=[range]
          not residual
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on an equality that is no range | FROM a JOIN b ON a.x * b.x = 1
          residual=[[=(
        on unequal values of pairs that are emitted anyway | FROM a JOIN b ON a.x <> b.x
          residual=[[<>(
        on more alternatives than it may make | SELECT COUNT(*) FROM a JOIN b ON ABS(a.x - b.x) > 1 AND ABS(a.y - b.x) > 1 AND ABS(a.k - b.x) > 1 AND ABS(a.id - b.x) > 1 AND ABS(a.x - b.y) > 1 AND ABS(a.y - b.y) > 1
          neither an equality nor a bound
        on values that must differ and may fail | SELECT COUNT(*) FROM a JOIN b ON a.x < b.x AND a.id + 1 <> b.id
          method=[two_ranges]
          not unequal=
        on values that must differ and are the range key | SELECT COUNT(*) FROM a JOIN b ON b.x BETWEEN a.x AND a.y AND a.k <> b.x
          method=[forward]
          not unequal=
        on BETWEENs that are no overlap | SELECT COUNT(*) FROM a JOIN b ON b.x BETWEEN a.x AND a.y OR b.y BETWEEN a.x AND a.y
          not <=($2, $3)
        """);
  }
}
