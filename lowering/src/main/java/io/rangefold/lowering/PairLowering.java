package io.rangefold.lowering;

import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.TopKMethod;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.description.PairDescription;
import io.rangefold.runtime.description.TopKDescription;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.Branch;
import io.rangefold.runtime.join.InputColumn;
import io.rangefold.runtime.join.JoinKind;
import io.rangefold.runtime.join.JoinPlan;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.join.Residual;
import io.rangefold.runtime.match.Sides;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Describes a join that emits rows. */
final class PairLowering {
  private final PairJoin join;
  private final ExpressionHost host;
  private final BranchLowering branches;

  PairLowering(PairJoin join, ExpressionHost host) {
    this.join = join;
    this.host = host;
    branches = new BranchLowering(join, host);
  }

  static JoinKind kind(JoinRelType type) {
    return switch (type) {
      case INNER, ASOF -> JoinKind.INNER;
      case LEFT, LEFT_ASOF -> JoinKind.LEFT;
      case RIGHT -> JoinKind.RIGHT;
      case FULL -> JoinKind.FULL;
      case SEMI -> JoinKind.SEMI;
      case ANTI -> JoinKind.ANTI;
      case LEFT_MARK -> JoinKind.MARK;
    };
  }

  /** Describes a top-k join. */
  TopKDescription lower(List<Integer> fields, TopKMethod first) {
    TopKLowering order = new TopKLowering(first, branches, host);
    return order.lower(describe(fields, this::walked), join.method().branches());
  }

  /** Describes all the pairs that match. */
  PairDescription lower(List<Integer> fields) {
    return describe(fields, this::branch);
  }

  private PairDescription describe(
      List<Integer> fields, Function<io.rangefold.planner.condition.Branch, Branch> lowering) {
    JoinKind kind = kind(join.getJoinType());
    List<Branch> described = join.method().branches().stream().map(lowering).toList();
    List<InputColumn> outputs =
        fields.stream()
            .map(
                field ->
                    kind == JoinKind.MARK && field == branches.scope().leftWidth()
                        ? InputColumn.MARK
                        : branches.inputColumn(field))
            .toList();
    Sides<Projection> columns = branches.columns();
    JoinShape shape = new JoinShape(kind, Sides.of(side -> columns.get(side).types()), outputs);
    JoinPlan plan = new JoinPlan(shape, described, BranchLowering.side(join.method().build()));
    return new PairDescription(columns, plan);
  }

  /**
   * A walk would pass by every row that a filter refuses, so filters are guards as well. They stay
   * in the residual, which raises their errors.
   */
  private Branch walked(io.rangefold.planner.condition.Branch branch) {
    List<RexNode> guards = branch.filters().stream().map(host::unlessFails).toList();
    List<RexNode> unequal = branch.exclusions().stream().map(each -> each.condition()).toList();
    return new Branch(
        branches.match(branch.guardedBy(guards), false),
        residual(Expressions.concat(unequal, branch.tests(true))),
        null,
        List.of());
  }

  private Branch branch(io.rangefold.planner.condition.Branch branch) {
    Residual residual = residual(branch.tests(true));
    Residual recheck = branch.inequalities().isEmpty() ? residual : residual(branch.tests(false));
    return new Branch(branches.match(branch, false), residual, recheck, cases(branch.cases()));
  }

  private List<Branch> cases(List<io.rangefold.planner.condition.Branch> cases) {
    boolean exact =
        !join.getJoinType().projectsRight()
            && cases.stream().allMatch(each -> each.residual().isEmpty());
    return cases.stream()
        .map(
            each ->
                exact
                    ? new Branch(branches.match(each, true), null, null, List.of())
                    : branch(each))
        .toList();
  }

  private @Nullable Residual residual(List<RexNode> conditions) {
    if (conditions.isEmpty()) {
      return null;
    }
    Narrowed tested = Narrowed.of(List.of(branches.scope().and(conditions)));
    return new Residual(
        tested.fields().stream().map(branches::inputColumn).toList(),
        host.condition(tested.expressions().get(0)));
  }
}
