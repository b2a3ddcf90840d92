package io.rangefold.planner.plan;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Folds constants and tidies boolean logic. Unlike Calcite's simplifier it keeps the order of
 * guards, trusts no type's nullability, and takes time linear in the length of an OR.
 */
public final class Simplifier {
  private static final Set<SqlKind> CONNECTIVES = Set.of(SqlKind.AND, SqlKind.OR, SqlKind.NOT);

  private final RexBuilder rex;
  private final RexExecutor constants;

  Simplifier(RexBuilder rex, RexExecutor constants) {
    this.rex = rex;
    this.constants = constants;
  }

  public RexNode simplify(RexNode expression) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            RexNode folded = !call.isA(CONNECTIVES) && isConstant(call) ? fold(call) : call;
            return folded instanceof RexCall rest ? tidy((RexCall) super.visitCall(rest)) : folded;
          }
        });
  }

  /** The conjuncts of a simplified condition under which NULL and FALSE are alike. */
  public List<RexNode> conjuncts(RexNode condition) {
    RexNode strict = unknownAsFalse(condition);
    return strict.isAlwaysTrue() && strict instanceof RexLiteral
        ? List.of()
        : operandsOf(SqlKind.AND, strict);
  }

  private static boolean isConstant(RexNode expression) {
    if (!(expression instanceof RexCall call)) {
      return expression instanceof RexLiteral;
    }
    return call.getOperator().isDeterministic()
        && !call.getOperator().isDynamicFunction()
        && call.getOperands().stream().allMatch(Simplifier::isConstant);
  }

  private RexNode fold(RexCall call) {
    List<RexNode> values = new ArrayList<>();
    constants.reduce(rex, List.of(call), values);
    return values.get(0);
  }

  private RexNode tidy(RexCall call) {
    return switch (call.getKind()) {
      case AND, OR -> connect(call.getOperator(), call.getOperands());
      case NOT -> not(call.getOperands().get(0));
      case CAST -> changesOnlyNullability(call) ? call.getOperands().get(0) : call;
      default -> call.isA(SqlKind.BINARY_COMPARISON) ? DateComparisons.narrow(call, rex) : call;
    };
  }

  private boolean changesOnlyNullability(RexCall cast) {
    return SqlTypeUtil.equalSansNullability(
        rex.getTypeFactory(), cast.getType(), cast.getOperands().get(0).getType());
  }

  private RexNode not(RexNode operand) {
    if (operand instanceof RexLiteral literal) {
      return literal.isNull() ? literal : rex.makeLiteral(!literal.isAlwaysTrue());
    }
    List<RexNode> operands = operand instanceof RexCall call ? call.getOperands() : List.of();
    return switch (operand.getKind()) {
      case NOT -> operands.get(0);
      case AND -> connect(SqlStdOperatorTable.OR, operands.stream().map(this::not).toList());
      case OR -> connect(SqlStdOperatorTable.AND, operands.stream().map(this::not).toList());
      case IS_NULL -> rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, operands);
      case IS_NOT_NULL -> rex.makeCall(SqlStdOperatorTable.IS_NULL, operands);
      case IS_DISTINCT_FROM -> rex.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, operands);
      // Right for doubles too, since NaN has a place in their order.
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          rex.makeCall(
              RelOptUtil.op(operand.getKind().negateNullSafe(), SqlStdOperatorTable.NOT), operands);
      default -> rex.makeCall(SqlStdOperatorTable.NOT, operand);
    };
  }

  /** A flat AND or OR without TRUE, FALSE or repeated operands. */
  private RexNode connect(SqlOperator connective, List<RexNode> operands) {
    boolean neutral = connective.getKind() == SqlKind.AND;
    List<RexNode> kept = new ArrayList<>();
    Set<RexNode> seen = new LinkedHashSet<>();
    for (RexNode nested : operands) {
      for (RexNode operand : operandsOf(connective.getKind(), nested)) {
        if (operand instanceof RexLiteral literal && !literal.isNull()) {
          if (literal.isAlwaysTrue() != neutral) {
            return literal;
          }
        } else if (Risk.of(operand) == Risk.VOLATILE || seen.add(operand)) {
          kept.add(operand);
        }
      }
    }
    if (kept.size() <= 1) {
      return kept.isEmpty() ? rex.makeLiteral(neutral) : kept.get(0);
    }
    return rex.makeCall(connective, kept);
  }

  private RexNode unknownAsFalse(RexNode condition) {
    if (!(condition instanceof RexCall call)) {
      return RexLiteral.isNullLiteral(condition) ? rex.makeLiteral(false) : condition;
    }
    return switch (call.getKind()) {
      case IS_TRUE -> unknownAsFalse(call.getOperands().get(0));
      case AND, OR ->
          factor(
              connect(
                  call.getOperator(),
                  call.getOperands().stream().map(this::unknownAsFalse).toList()));
      default -> call;
    };
  }

  /** Makes {@code (a AND b) OR (a AND c)} into {@code a AND (b OR c)}, if a cannot fail. */
  private RexNode factor(RexNode condition) {
    if (!condition.isA(SqlKind.OR)) {
      return condition;
    }
    List<RexNode> branches = ((RexCall) condition).getOperands();
    List<RexNode> common = new ArrayList<>(operandsOf(SqlKind.AND, branches.get(0)));
    branches.forEach(branch -> common.retainAll(operandsOf(SqlKind.AND, branch)));
    keepUnguarded(common, branches);
    if (common.isEmpty()) {
      return condition;
    }
    List<RexNode> remainders = new ArrayList<>();
    for (RexNode branch : branches) {
      List<RexNode> remainder = new ArrayList<>(operandsOf(SqlKind.AND, branch));
      remainder.removeAll(common);
      remainders.add(connect(SqlStdOperatorTable.AND, remainder));
    }
    common.add(connect(SqlStdOperatorTable.OR, remainders));
    return connect(SqlStdOperatorTable.AND, common);
  }

  /** A factor that may fail can be taken out only if it leads the first branch anyway. */
  private static void keepUnguarded(List<RexNode> common, List<RexNode> branches) {
    RexNode leader = operandsOf(SqlKind.AND, branches.get(0)).get(0);
    common.removeIf(
        factor -> !Risk.of(factor).atMost(factor.equals(leader) ? Risk.ERROR : Risk.NONE));
  }

  /** The operands of an AND or OR, or else the expression itself. */
  public static List<RexNode> operandsOf(SqlKind connective, RexNode expression) {
    return expression.isA(connective) ? ((RexCall) expression).getOperands() : List.of(expression);
  }
}
