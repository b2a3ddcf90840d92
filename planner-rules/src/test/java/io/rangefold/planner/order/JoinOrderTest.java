package io.rangefold.planner.order;

import io.rangefold.harness.Cases;
import io.rangefold.harness.Rewrites;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class JoinOrderTest {
  private static final Cases CASES =
      Rewrites.afterPushdown((planning, plan, results) -> new JoinOrder(planning).apply(plan));

  @TestFactory
  Stream<DynamicTest> ordersJoins() {
    return CASES.of(
        """
        to avoid a cross product | FROM a, c, b WHERE a.id = b.x AND c.id = b.k
          not INNER(
        the selective join first | FROM b JOIN a ON b.x = a.id JOIN c ON b.k = c.id WHERE c.x = 1
          (b, Filter[c.x = 1](c))
        a range join last | FROM a JOIN b ON a.x < b.x JOIN c ON a.k = c.id
          INNER[a.x < b.x](INNER[a.k = c.id](a, c), b)
        an inner join before a left join | FROM a LEFT JOIN b ON a.k = b.k JOIN c ON a.x = c.id
          LEFT[a.k = b.k](INNER[a.x = c.id](a, c), b)
        more relations than are searched | FROM a, a a1, a a2, a a3, a a4, a a5, a a6, a a7, a a8, a a9, b WHERE b.x = a.id AND b.y = a1.id AND b.k = a2.id AND a3.id = a4.x AND a4.id = a5.x AND a5.id = a6.x AND a6.id = a7.x AND a7.id = a8.x AND a8.id = a9.x AND a9.id = b.id
          not INNER(
        and screens a table by a condition that must wait | FROM a JOIN b ON a.id = b.x WHERE 1 / b.y > 2
          INNER[a.id = b.x, 1 / b.y > 2](a, Filter[unless_fails(1 / b.y > 2)](b))
        by an equality that two others imply | FROM b, a, c WHERE a.x = b.x AND b.x = c.x
          INNER[a.x = c.x](a, c)
        by a linking condition, even if it can fail | FROM a, b, c WHERE a.x < b.x AND a.y / a.k = c.id
          INNER[a.y / a.k = c.id](a, c)
        with a cross product that lets an aggregate fold | SELECT a.id, c.id, COUNT(*) FROM a JOIN b ON a.k = b.k AND b.x < a.x JOIN c ON b.x > a.x - c.x GROUP BY a.id, c.id
          (INNER(a, c), b)
        even of tables without statistics | SELECT u.id, c.id, COUNT(*) FROM u JOIN v ON u.k = v.k JOIN c ON v.x BETWEEN u.x - c.x AND u.x + c.x GROUP BY u.id, c.id
          (INNER(u, c), v)
        through a projection of the pairs | SELECT SUM(z * c.y) FROM (SELECT a.k, b.y + 1 AS z FROM a JOIN b ON a.x < b.x) p JOIN c ON p.k = c.id
          INNER[a.x < b.x](INNER[a.k = c.id](a, c), b)
        with a cross product where nothing links them | FROM b, a, c WHERE b.x < a.x
          INNER(
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        to make a cross product without an aggregate | FROM a JOIN b ON a.k = b.k AND b.x < a.x JOIN c ON b.x > a.x - c.x
        across a full join | FROM a FULL JOIN b ON a.k = b.k JOIN c ON a.x IS NOT DISTINCT FROM c.id
          (FULL[a.k = b.k](a, b), c)
        across an as-of join | FROM a LEFT ASOF JOIN b MATCH_CONDITION a.t >= b.t ON a.k = b.k JOIN c ON a.x = c.id
        across a volatile condition | FROM a JOIN b ON a.k = b.k AND a.f < RAND() JOIN c ON a.x = c.id
        before the left join whose columns it reads | FROM a LEFT JOIN b ON a.k = b.k JOIN c ON a.x = c.id AND (b.y IS NULL OR b.y < c.y)
          Filter[b.y IS NULL OR b.y < c.y](LEFT[
        to test a condition that can fail before its joins | FROM a JOIN c ON a.k = c.id JOIN b ON a.id = b.x WHERE 1 / a.y > 2
          INNER[a.id = b.x, 1 / a.y > 2](
        to move a left join that can fail ahead of a join | FROM b JOIN a ON a.k = b.k LEFT JOIN c ON a.x / c.x = 1
          (INNER[b.k = a.k](b, a), c)
        to join by a condition that can fail for a pair | FROM a, b, c WHERE a.x < b.x AND a.y / c.y = 1
          INNER[a.y / c.y = 1](INNER[a.x < b.x](a, b), c)
        """);
  }
}
