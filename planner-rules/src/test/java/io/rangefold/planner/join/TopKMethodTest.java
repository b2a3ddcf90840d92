package io.rangefold.planner.join;

import io.rangefold.harness.Cases;
import io.rangefold.harness.JoinPlans;
import io.rangefold.planner.JoinRules;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.logical.TopKJoin;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The values that each query selects stand for the order of a top-k join. */
class TopKMethodTest {
  private static final Cases CASES = Cases.describing(TopKMethodTest::plan);

  private static String plan(String sql) {
    Project project = (Project) JoinPlans.logical(sql);
    Join join = (Join) project.getInput();
    List<TopK.Key> order =
        project.getProjects().stream().map(value -> new TopK.Key(value, false, false)).toList();
    RelNode first =
        new TopKJoin(
            join.getLeft(),
            join.getRight(),
            join.getCondition(),
            join.getJoinType(),
            new TopK(order, 3, false));
    return RelOptUtil.toString(JoinPlans.run(JoinRules.rules(EngineHost.INSTANCE), first));
  }

  @TestFactory
  Stream<DynamicTest> followsTheOrder() {
    return CASES.of(
        """
        the range key | SELECT b.x, b.s FROM a JOIN b ON b.x > a.x
          method=[nearest]
          not visits_pairs_for
        the range key, beside one more bound | SELECT b.x FROM a JOIN b ON b.x > a.x AND b.y > a.y
          method=[nearest]
        the range key, beside a band | SELECT b.x FROM a JOIN b ON b.x > a.x AND b.y BETWEEN a.x AND a.y
          method=[ranked]
        another key | SELECT b.s FROM a JOIN b ON b.x > a.x
          method=[ranked]
          not visits_pairs_for
        without the keys of the left side | SELECT a.s, b.x FROM a JOIN b ON b.x > a.x
          method=[nearest]
          by=[[$10]]
        a difference as its key | SELECT a.x - b.x FROM a JOIN b ON b.x > a.x
          by=[[$10 DESC]]
        a difference whose pivot may be NULL | SELECT a.y - b.x FROM a JOIN b ON b.x > a.x
          method=[nearest]
          by=[[-($3, $10)]]
        a distance | SELECT ABS(b.f - a.f) / 2e0, b.id FROM a JOIN b ON a.k = b.k
          method=[nearest]
          not visits_pairs_for
        a distance to a sum | SELECT ABS(a.x + 5 - b.x - b.y) FROM a JOIN b ON a.id <> b.id
          method=[nearest], unequal=
          not visits_pairs_for
        """);
  }

  @TestFactory
  Stream<DynamicTest> saysWhyItVisitsPairs() {
    return CASES.of(
        """
        a product | SELECT a.x * b.x FROM a JOIN b ON b.x > a.x
          method=[range]
          (an order by a key of both sides)
        an integer division | SELECT ABS(a.x - b.x) / 2 FROM a JOIN b ON a.k = b.k
          (an order by a key of both sides)
        a negative divisor | SELECT (a.f - b.f) / -2e0 FROM a JOIN b ON a.k = b.k
          (an order by a key of both sides)
        two roundings | SELECT ABS(a.f - b.f - 1) FROM a JOIN b ON a.k = b.k
          (an order by a key of both sides)
        a later key | SELECT b.x, a.y * b.y FROM a JOIN b ON b.x > a.x
          method=[nearest]
          (ties that are broken by a key of both sides)
        a random order | SELECT RAND() FROM a JOIN b ON a.k = b.k
          (an order by a volatile key)
        """);
  }
}
