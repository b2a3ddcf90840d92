package io.rangefold.planner.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import io.rangefold.harness.Cases;
import io.rangefold.harness.JoinPlans;
import io.rangefold.harness.Rewrites;
import io.rangefold.planner.JoinRules;
import io.rangefold.planner.plan.UnsupportedPlanException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAsofJoin;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class PairJoinRuleTest {
  private static final Cases CASES = JoinPlans.of(EngineHost.INSTANCE);

  @TestFactory
  Stream<DynamicTest> choosesKeysAndBounds() {
    return CASES.of(
        """
        an equality | FROM a, b WHERE a.k = b.k
          kind=[inner], method=[hash], keys=[[=($1, $9)]], build=[left]
        an equality of NULLs too | FROM b JOIN a ON a.k IS NOT DISTINCT FROM b.k
          method=[hash], keys=[[IS NOT DISTINCT FROM($9, $1)]], build=[right]
        a band | FROM a RIGHT JOIN b ON b.x BETWEEN a.x AND a.x + 5
          kind=[right], method=[range], bounds=
        a CHAR beside a VARCHAR | FROM a JOIN (VALUES 'x', 'y') t(c) ON a.s < t.c
          method=[range]
        a distance | FROM a JOIN b ON ABS(a.x - b.x) < 5
          method=[range]
        bounds on two keys | FROM a JOIN b ON a.x < b.x AND a.y < b.y
          method=[ranges]
        a residual | FROM a JOIN b ON a.x < b.x AND a.y * b.y > 5
          residual=[[>(*($3, $11), 5)]]
        a branch for each part of an OR | FROM a JOIN b ON a.x < b.x OR b.x IS NULL
          method=[all_pairs], filters=[[IS NULL($10)]], method=[range]
        the nearest row | FROM a ASOF JOIN b MATCH_CONDITION a.t >= b.t ON a.k = b.k
          method=[nearest]
        """);
  }

  @TestFactory
  Stream<DynamicTest> leavesInTheResidual() {
    return CASES.of(
        """
        a volatile condition | FROM a JOIN b ON a.f < b.f + RAND()
          method=[all_pairs], residual=
        an OR with a volatile part | FROM a JOIN b ON a.x < b.x OR (a.y < b.y AND a.f < RAND())
          method=[all_pairs], residual=[[OR(
        an OR that may fail beside equalities | FROM a JOIN b ON a.k = b.k AND (b.x = 0 OR a.x < 9 / b.x)
          residual=[[OR(
        an OR with a part that nothing indexes | FROM a JOIN b ON a.x < b.x OR a.y * b.y > 5
          method=[all_pairs], residual=[[OR(
        """);
  }

  @TestFactory
  Stream<DynamicTest> doesNotFire() {
    return CASES.of(
        """
        on a subquery | FROM a LEFT JOIN b ON a.x < b.x AND a.k IN (SELECT k FROM c)
        on a correlation | FROM c, LATERAL (SELECT * FROM a JOIN b ON a.x < b.x + c.x)
        """);
  }

  @Test
  void buildsTheSideOfASemiJoinThatIsEmittedOnlyIfItIsMuchSmaller() {
    assertThat(planned(join("c", "a", JoinRelType.SEMI, "k", "k")))
        .contains("semi", "build=[left]");
    assertThat(planned(join("(SELECT * FROM a LIMIT 600)", "a", JoinRelType.ANTI, "k", "k")))
        .contains("anti", "build=[right]");
  }

  @Test
  void doesNotFireOnAMarkThatCanBeNull() {
    assertThat(planned(join("a", "b", JoinRelType.LEFT_MARK, "id", "id"))).startsWith("PairJoin");
    assertThat(planned(join("a", "b", JoinRelType.LEFT_MARK, "k", "k"))).startsWith("LogicalJoin");
  }

  @Test
  void doesNotFireOnAJoinThatSetsACorrelationVariable() {
    Join plain = join("a", "b", JoinRelType.INNER, "k", "k");
    RelNode correlating =
        LogicalJoin.create(
            plain.getLeft(),
            plain.getRight(),
            List.of(),
            plain.getCondition(),
            Set.of(plain.getCluster().createCorrel()),
            JoinRelType.INNER);
    assertThat(planned(correlating)).startsWith("LogicalJoin");
  }

  @Test
  void makesNoKeyOfUnlikeTypesWithoutACast() {
    assertThat(planned(join("a", "b", JoinRelType.INNER, "k", "f")))
        .contains("method=[all_pairs], residual");
  }

  @Test
  void makesNoKeyOfASubqueryWhoseErrorIsDeferred() {
    String query = "FROM a WHERE x = (SELECT MAX(%s) FROM b)";
    assertThat(planned(Rewrites.optimized(query.formatted("y")))).contains("method=[hash]");
    assertThat(planned(Rewrites.optimized(query.formatted("1 / y"))))
        .contains("method=[all_pairs], residual");
  }

  @Test
  void makesAKeyOfADeferredErrorThatIsAlreadyJoinedToRows() {
    String query = "FROM a JOIN b ON b.x = a.x + (SELECT MAX(1 / y) FROM c)";
    assertThat(planned(Rewrites.optimized(query))).containsPattern("keys=.*raise");
  }

  @Test
  void usesOnlyEqualitiesIfRangesAreOff() {
    RelNode plan = JoinPlans.logical("SELECT COUNT(*) FROM a JOIN b ON a.k = b.k AND a.x < b.x");
    assertThat(RelOptUtil.toString(JoinRules.apply(plan, false)))
        .contains("PairJoin", "method=[hash]", "residual");
  }

  @Test
  void refusesAnAsOfJoinWithoutABoundIfNothingElseCanRunIt() {
    RelNode plan = JoinPlans.logical("FROM a ASOF JOIN b MATCH_CONDITION a.x >= b.x ON a.k = b.k");
    AsofJoin written = (AsofJoin) plan.getInput(0);
    RelNode join =
        LogicalAsofJoin.create(
            written.getLeft(),
            written.getRight(),
            List.of(),
            written.getCondition(),
            written.getCondition(),
            JoinRelType.ASOF,
            ImmutableList.of());
    assertThatThrownBy(() -> planned(join)).isInstanceOf(UnsupportedPlanException.class);
  }

  /** A join on the equality of two fields, of a kind that Calcite's SQL cannot say. */
  private static Join join(
      String left, String right, JoinRelType type, String leftKey, String rightKey) {
    Join cross = (Join) JoinPlans.logical("FROM " + left + " l, " + right + " r").getInput(0);
    RexBuilder rex = cross.getCluster().getRexBuilder();
    List<String> fields = cross.getLeft().getRowType().getFieldNames();
    RexNode equal =
        rex.makeCall(
            SqlStdOperatorTable.EQUALS,
            rex.makeInputRef(cross, fields.indexOf(leftKey)),
            rex.makeInputRef(cross, fields.size() + fields.indexOf(rightKey)));
    return LogicalJoin.create(cross.getLeft(), cross.getRight(), List.of(), equal, Set.of(), type);
  }

  private static String planned(RelNode join) {
    return RelOptUtil.toString(JoinRules.apply(join, true));
  }
}
