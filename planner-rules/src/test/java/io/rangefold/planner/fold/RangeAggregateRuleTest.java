package io.rangefold.planner.fold;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.harness.Cases;
import io.rangefold.harness.JoinPlans;
import io.rangefold.planner.JoinRules;
import io.rangefold.planner.join.EngineHost;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.rules.CoreRules;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class RangeAggregateRuleTest {
  private static final Cases CASES = JoinPlans.of(EngineHost.INSTANCE);

  @TestFactory
  Stream<DynamicTest> folds() {
    return CASES.of(
        """
        a band around the kept row | SELECT a.id, SUM(b.y) FROM a JOIN b ON b.x BETWEEN a.x AND a.y GROUP BY a.id
          folds=[right], method=[forward]
        the bands that hold the kept row | SELECT b.id, SUM(a.k) FROM a JOIN b ON b.x BETWEEN a.x AND a.y GROUP BY b.id
          folds=[left], method=[reverse]
        an equality with many matches | SELECT a.id, MAX(b.y) FROM a LEFT JOIN b ON a.k = b.k GROUP BY a.id
          RangeAggregateJoin(kind=[left], folds=[right], method=[clusters]
        an equality on keys without statistics | SELECT COUNT(*) FROM u JOIN v ON u.id = v.id
          RangeAggregateJoin
        a lookup whose groups are the rows of one side | SELECT a.id, SUM(b.y) FROM a JOIN b ON a.id = b.x GROUP BY a.id
          RangeAggregateJoin
        a product of both sides | SELECT SUM(a.y * b.y) FROM a JOIN b ON a.x < b.x
          RangeAggregateJoin
        a distance | SELECT a.id, SUM(ABS(a.y - b.y)), MIN(ABS(a.y - b.y)) FROM a JOIN b ON a.x < b.x GROUP BY a.id
          RangeAggregateJoin
        a difference of doubles in a product | SELECT a.id, SUM(a.f * (b.f - a.f)) FROM a JOIN b ON a.x < b.x GROUP BY a.id
          RangeAggregateJoin
        a count of distinct values | SELECT a.id, COUNT(DISTINCT b.y) FROM a JOIN b ON a.x < b.x GROUP BY a.id
          distinct_calls=
        a distinct sum over two ranges | SELECT a.id, SUM(DISTINCT b.y) FROM a JOIN b ON a.x <> b.x GROUP BY a.id
          distinct_calls=
        a distinct CASE with one value | SELECT COUNT(DISTINCT CASE WHEN b.id < a.id THEN b.y WHEN b.x > 0 THEN b.y END) FROM a JOIN b ON a.k = b.k GROUP BY a.id
          distinct_calls=
        distinct values of the grouped side, as keys | SELECT COUNT(DISTINCT a.y) FROM a LEFT JOIN b ON a.x < b.x GROUP BY a.k
          RangeAggregateJoin
          not distinct_calls=
        distinct values of each side | SELECT COUNT(DISTINCT a.y), COUNT(DISTINCT b.y) FROM a JOIN b ON a.x < b.x GROUP BY a.k
          LogicalUnion
          distinct_calls=
        distinct values that only their filter makes safe, not as keys | SELECT COUNT(DISTINCT 1 / a.y) FILTER (WHERE a.y <> 0) FROM a JOIN b ON a.x < b.x GROUP BY a.k
          distinct_calls=
        through many projections and filters | SELECT MAX(y) FROM (SELECT y, k FROM (SELECT b.y, b.k FROM a LEFT JOIN b ON a.x < b.x WHERE b.f IS NULL) WHERE k IS NULL)
          RangeAggregateJoin
        few groups of both sides, in any order | SELECT b.k, a.k, COUNT(*) FROM a JOIN b ON a.k = b.k GROUP BY b.k, a.k
          RangeAggregateJoin
        a join to grouping sets, whose keys repeat | SELECT COUNT(*) FROM u JOIN (SELECT k FROM v GROUP BY ROLLUP (k)) v ON u.k = v.k
          RangeAggregateJoin
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFireIfNothingIsGained() {
    return CASES.of(
        """
        on a join to a key | SELECT SUM(b.y) FROM a JOIN b ON a.id = b.x
          not RangeAggregateJoin
        on a join to the keys of a grouping | SELECT COUNT(*) FROM u JOIN (SELECT k, MAX(x) AS m FROM v GROUP BY k) v ON u.k = v.k AND u.x < m
          not RangeAggregateJoin
        on a join to one row | SELECT COUNT(*) FROM a, (VALUES 1)
          not RangeAggregateJoin
        on a lookup with few groups | SELECT a.k, SUM(b.y) FROM a JOIN b ON a.id = b.x GROUP BY a.k
          not RangeAggregateJoin
        on a lookup with few matches | SELECT a.id, SUM(b.y) FROM a JOIN b ON a.x = b.id GROUP BY a.id
          not RangeAggregateJoin
        on a lookup whose folded side cannot stream | SELECT a.id, SUM(b.y) FROM a FULL JOIN b ON a.id = b.x GROUP BY a.id
          not RangeAggregateJoin
        on many groups of both sides | SELECT COUNT(*) FROM a JOIN b ON a.k = b.k GROUP BY a.id, b.id
          GROUP BY keys that have many values on both sides
        on a lookup with grouping sets | SELECT SUM(b.y) FROM a JOIN b ON a.id = b.x GROUP BY ROLLUP (a.id)
          not RangeAggregateJoin
        on a lookup beneath a filter | SELECT SUM(b.y) FROM a LEFT JOIN b ON a.id = b.x WHERE b.k IS NULL GROUP BY a.id
          not RangeAggregateJoin
        on a lookup with a condition that can fail | SELECT SUM(b.y) FROM a LEFT JOIN b ON a.id = b.x AND 1 / a.y <> 1 GROUP BY a.id
          not RangeAggregateJoin
        on a lookup whose doubles must be checked first | SELECT SUM(a.f * b.f) FROM a JOIN b ON a.id = b.x GROUP BY a.id
          not RangeAggregateJoin
        on a lookup with a second set of pairs | SELECT COUNT(*) FILTER (WHERE a.y < b.y) FROM a JOIN b ON a.id = b.x GROUP BY a.id
          not RangeAggregateJoin
        on a lookup with a distinct count | SELECT COUNT(DISTINCT b.y) FROM a JOIN b ON a.id = b.x GROUP BY a.id
          not RangeAggregateJoin
        on either of two lookups | SELECT SUM(b.y) FROM a JOIN b ON a.id = b.x OR a.id = b.y AND b.x IS NULL GROUP BY a.id
          not RangeAggregateJoin
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFireWithoutAPlainJoinBeneath() {
    return CASES.of(
        """
        through a window | SELECT SUM(n) FROM (SELECT COUNT(b.y) OVER () AS n FROM a JOIN b ON a.x < b.x)
          not RangeAggregateJoin
        through a limit | SELECT COUNT(*) FROM (SELECT b.y FROM a JOIN b ON a.x < b.x LIMIT 5)
          not RangeAggregateJoin
        through a subquery | SELECT MAX((SELECT MAX(k) FROM c)) FROM a JOIN b ON a.x < b.x
          not RangeAggregateJoin
        on an as-of join | SELECT COUNT(*) FROM a ASOF JOIN b MATCH_CONDITION a.t >= b.t ON a.k = b.k
          not RangeAggregateJoin
        through a volatile value that is used in a filter | SELECT COUNT(*) FROM (SELECT RAND() AS r FROM a JOIN b ON a.x < b.x) WHERE r < 0.5e0
          not RangeAggregateJoin
        """);
  }

  @TestFactory
  Stream<DynamicTest> saysWhatNeedsThePairs() {
    return CASES.of(
        """
        a residual | SELECT COUNT(*) FROM a JOIN b ON a.x * b.x < 5
          a condition of the join that is neither an equality nor a bound
        a residual in a FILTER | SELECT COUNT(*) FILTER (WHERE a.y * b.y < 5) FROM a JOIN b ON a.x < b.x
          a condition of a FILTER or CASE that is neither an equality nor a bound
        a key of both sides | SELECT COUNT(*) FROM a JOIN b ON a.x < b.x GROUP BY a.k + b.k
          a GROUP BY key that needs both sides
        a volatile key | SELECT COUNT(*) FROM a JOIN b ON a.x < b.x GROUP BY RAND()
          the volatile function RAND in a GROUP BY key
        a volatile argument | SELECT MAX(RAND()) FROM a JOIN b ON a.x < b.x
          the volatile function RAND in an argument of MAX
        two roundings that may cancel | SELECT SUM(b.f / a.f - 1e0) FROM a JOIN b ON a.x < b.x
          an argument of SUM that mixes both sides
        an argument of both sides | SELECT SUM(MOD(a.y, b.y)) FROM a JOIN b ON a.x < b.x
          an argument of SUM that mixes both sides
        states that do not merge | SELECT MODE(b.y) FROM a JOIN b ON a.x < b.x
          MODE, whose partial results do not merge
        WITHIN DISTINCT | SELECT SUM(b.y) WITHIN DISTINCT (b.k) FROM a JOIN b ON a.x < b.x
          SUM with another meaning than Rangefold's
        distinct values of both sides | SELECT SUM(DISTINCT a.y + b.y) FROM a JOIN b ON a.x < b.x
          SUM(DISTINCT) of values from both sides
        a distinct count of unmatched rows | SELECT COUNT(DISTINCT COALESCE(b.k, 0)) FROM a LEFT JOIN b ON a.x < b.x
          a quantile or DISTINCT of both matched and unmatched rows
        a distinct count of a CASE | SELECT COUNT(DISTINCT CASE WHEN b.id < a.id THEN b.k ELSE b.y END) FROM a JOIN b ON a.k = b.k
          COUNT(DISTINCT) of a CASE over both sides
        """);
  }

  @Test
  void doesNotFireOnACallWithAnOrder() {
    Aggregate plain = (Aggregate) JoinPlans.logical("SELECT SUM(b.y) FROM a JOIN b ON a.x < b.x");
    RelNode ordered =
        plain.copy(
            plain.getTraitSet(),
            plain.getInput(),
            plain.getGroupSet(),
            null,
            List.of(plain.getAggCallList().get(0).withCollation(RelCollations.of(0))));
    assertThat(RelOptUtil.toString(JoinRules.apply(ordered, true))).contains("SUM with ORDER BY");
  }

  @Test
  void doesNotFireOnACaseWithTooManyArms() {
    String arms =
        IntStream.range(0, 32).mapToObj("WHEN a.k = %d THEN b.y"::formatted).collect(joining(" "));
    RelNode plan =
        JoinPlans.logical("SELECT SUM(CASE " + arms + " END) FROM a JOIN b ON a.x < b.x");
    assertThat(RelOptUtil.toString(JoinRules.apply(plan, true))).contains("with over 32 cases");
  }

  @Test
  void foldsThroughACalc() {
    RelNode plan =
        JoinPlans.run(
            List.of(CoreRules.PROJECT_TO_CALC, CoreRules.FILTER_TO_CALC, CoreRules.CALC_MERGE),
            JoinPlans.logical(
                "SELECT MAX(b.y + 1) FROM a LEFT JOIN b ON a.x < b.x WHERE b.k IS NULL"));
    assertThat(RelOptUtil.toString(plan)).containsOnlyOnce("LogicalCalc");
    assertThat(RelOptUtil.toString(JoinRules.apply(plan, true)))
        .contains("RangeAggregateJoin", "IS NULL($9)", "+($11, 1)");
  }

  @Test
  void doesNotFireOnASemiJoin() {
    RelNode plan =
        JoinPlans.run(
            List.of(CoreRules.PROJECT_TO_SEMI_JOIN),
            JoinPlans.logical(
                "SELECT MAX(u.x) FROM u JOIN (SELECT DISTINCT k FROM v) v ON u.k = v.k"));
    assertThat(RelOptUtil.toString(JoinRules.apply(plan, true))).contains("PairJoin(kind=[semi]");
  }
}
