package io.rangefold.planner.condition;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Tells which input of one join an expression reads, and builds expressions over both.
 *
 * @param hasOurMeaning says whether one call, its operands aside, means what it does in Rangefold
 */
public record JoinScope(RexBuilder rex, int leftWidth, Predicate<RexCall> hasOurMeaning) {
  private static final int MAX_DIGITS = 38;

  /** The scope of a join in which every call has Rangefold's meaning. */
  public static JoinScope of(BiRel join) {
    return of(join, call -> true);
  }

  public static JoinScope of(BiRel join, Predicate<RexCall> hasOurMeaning) {
    return new JoinScope(
        join.getCluster().getRexBuilder(),
        join.getLeft().getRowType().getFieldCount(),
        hasOurMeaning);
  }

  /** Whether this is a call that must be evaluated as it stands, since its meaning is not ours. */
  public boolean isOpaque(RexNode expression) {
    return expression instanceof RexCall call && !(hasOurMeaning.test(call) && comparesAlike(call));
  }

  /** Whether an expression reads both sides, and only by calls that may be taken apart. */
  public boolean isSeparable(RexNode expression) {
    return isMixed(expression) && !needsPair(expression);
  }

  /** Whether both sides are read by something that cannot be taken apart. */
  public boolean needsPair(RexNode expression) {
    if (expression instanceof RexCall call && !isOpaque(call)) {
      return call.getOperands().stream().anyMatch(this::needsPair);
    }
    return !(expression instanceof RexInputRef) && isMixed(expression);
  }

  /**
   * Keys and bounds compare stored values, which must be of one kind. Our validator sees to that by
   * casts, but Calcite allows a comparison without them.
   */
  private boolean comparesAlike(RexCall call) {
    if (!call.isA(SqlKind.BINARY_COMPARISON)) {
      return true;
    }
    RelDataType one = operand(call, 0).getType();
    RelDataType two = operand(call, 1).getType();
    if (SqlTypeUtil.isExactNumeric(one) && SqlTypeUtil.isExactNumeric(two)) {
      return BoundExtractor.isAlike(one, two)
          || SqlTypeUtil.equalSansNullability(rex.getTypeFactory(), one, two);
    }
    return one.getSqlTypeName() == two.getSqlTypeName()
        || (SqlTypeUtil.isCharacter(one) && SqlTypeUtil.isCharacter(two));
  }

  /** The most digits that a decimal can have, in both Rangefold and the host. */
  public int maxDigits() {
    return Math.min(
        MAX_DIGITS, rex.getTypeFactory().getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL));
  }

  public boolean reads(RexNode expression, JoinSide side) {
    ImmutableBitSet columns = Expressions.columns(expression);
    return side == JoinSide.LEFT
        ? !columns.isEmpty() && columns.nth(0) < leftWidth
        : columns.length() > leftWidth;
  }

  /** Whether a row of this side is enough to evaluate it, as it is for a constant. */
  public boolean isWithin(RexNode expression, JoinSide side) {
    return !reads(expression, side.other());
  }

  /** Whether it reads this side and not the other. */
  public boolean isOf(RexNode expression, JoinSide side) {
    return reads(expression, side) && isWithin(expression, side);
  }

  public boolean isMixed(RexNode expression) {
    return reads(expression, JoinSide.LEFT) && reads(expression, JoinSide.RIGHT);
  }

  /** The side of an expression that is not mixed. A constant counts as left. */
  public JoinSide sideOf(RexNode expression) {
    return reads(expression, JoinSide.RIGHT) ? JoinSide.RIGHT : JoinSide.LEFT;
  }

  public RexNode call(SqlOperator operator, RexNode... operands) {
    return rex.makeCall(operator, operands);
  }

  /** One of {@code + - * / %} with a result of the given type, which may be NULL. */
  public RexNode arithmetic(RelDataType type, SqlKind kind, RexNode left, RexNode right) {
    SqlOperator operator =
        switch (kind) {
          case PLUS -> SqlStdOperatorTable.PLUS;
          case MINUS -> SqlStdOperatorTable.MINUS;
          case TIMES -> SqlStdOperatorTable.MULTIPLY;
          case DIVIDE -> SqlStdOperatorTable.DIVIDE;
          case MOD -> SqlStdOperatorTable.MOD;
          default -> throw new IllegalArgumentException("Not arithmetic: " + kind);
        };
    return rex.makeCall(nullable(type), operator, List.of(left, right));
  }

  /** {@code CASE WHEN test THEN value ELSE otherwise END}, for two values of one type. */
  public RexNode choice(RexNode test, RexNode value, RexNode otherwise) {
    return rex.makeCall(
        nullable(value.getType()), SqlStdOperatorTable.CASE, List.of(test, value, otherwise));
  }

  /** A test for each value, that it is not NULL. */
  public List<RexNode> notNull(List<RexNode> values) {
    return values.stream().map(value -> call(SqlStdOperatorTable.IS_NOT_NULL, value)).toList();
  }

  /** A finite DOUBLE. */
  public RexNode literal(double value) {
    return rex.makeApproxLiteral(value, type(SqlTypeName.DOUBLE));
  }

  public RelDataType nullable(RelDataType type) {
    return rex.getTypeFactory().createTypeWithNullability(type, true);
  }

  public RelDataType type(SqlTypeName name) {
    return rex.getTypeFactory().createSqlType(name);
  }

  public RelDataType decimal(int digits, int scale) {
    return rex.getTypeFactory().createSqlType(SqlTypeName.DECIMAL, digits, scale);
  }

  public boolean haveOneType(RexNode one, RexNode two) {
    return SqlTypeUtil.equalSansNullability(rex.getTypeFactory(), one.getType(), two.getType());
  }

  /** Whether a NULL literal makes an expression NULL for every row. */
  public static boolean isAlwaysNull(RexNode expression) {
    return nullSources(expression).stream().anyMatch(part -> RexUtil.isNullLiteral(part, true));
  }

  /** Whether this is a literal number or interval of zero. */
  public static boolean isZero(RexNode node) {
    return node instanceof RexLiteral literal
        && literal.getValue() instanceof Number value
        && value.doubleValue() == 0;
  }

  public RexNode and(List<RexNode> conditions) {
    return conditions.size() <= 1
        ? RexUtil.composeConjunction(rex, conditions)
        : rex.makeCall(SqlStdOperatorTable.AND, conditions);
  }

  /** The comparison that is TRUE where this one is FALSE. */
  public RexNode complement(RexNode comparison) {
    return rex.makeCall(
        RexUtil.op(comparison.getKind().negateNullSafe()), ((RexCall) comparison).getOperands());
  }

  /** A value in the type of a model. */
  public RexNode like(RexNode model, RexNode value) {
    RelDataType type = rex.getTypeFactory().createTypeWithNullability(model.getType(), true);
    if (RexUtil.isNullLiteral(value, true)) {
      return rex.makeNullLiteral(type);
    }
    return SqlTypeUtil.equalSansNullability(rex.getTypeFactory(), type, value.getType())
        ? value
        : rex.makeAbstractCast(type, value, false);
  }

  /** The value where all conditions are TRUE, and otherwise NULL. */
  public RexNode onlyIf(List<RexNode> conditions, RexNode value) {
    if (conditions.isEmpty()) {
      return value;
    }
    RelDataType type = rex.getTypeFactory().createTypeWithNullability(value.getType(), true);
    return rex.makeCall(
        type, SqlStdOperatorTable.CASE, List.of(and(conditions), value, rex.makeNullLiteral(type)));
  }

  /** The parts of an expression of which, if and only if one is NULL, the whole is. */
  public static List<RexNode> nullSources(RexNode expression) {
    boolean strict =
        switch (expression.getKind()) {
          case PLUS, MINUS, TIMES, DIVIDE, MOD, MINUS_PREFIX, CAST -> true;
          case EQUALS,
              NOT_EQUALS,
              LESS_THAN,
              LESS_THAN_OR_EQUAL,
              GREATER_THAN,
              GREATER_THAN_OR_EQUAL ->
              true;
          default -> ScalarTrait.isStrict(expression);
        };
    if (!strict) {
      return expression.getType().isNullable() ? List.of(expression) : List.of();
    }
    List<RexNode> sources = new ArrayList<>();
    ((RexCall) expression).getOperands().forEach(operand -> sources.addAll(nullSources(operand)));
    return sources.stream().distinct().toList();
  }

  public static boolean isLess(SqlKind comparison) {
    return comparison == SqlKind.LESS_THAN || comparison == SqlKind.LESS_THAN_OR_EQUAL;
  }

  public static boolean isInequality(RexNode condition) {
    return condition.isA(
        List.of(
            SqlKind.LESS_THAN,
            SqlKind.LESS_THAN_OR_EQUAL,
            SqlKind.GREATER_THAN,
            SqlKind.GREATER_THAN_OR_EQUAL));
  }

  public static RexNode operand(RexNode call, int index) {
    return ((RexCall) call).getOperands().get(index);
  }
}
