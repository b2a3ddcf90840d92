package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Splits an argument that reads both sides into arms, in each of which it is simpler. Every pair is
 * in one arm, and an arm that the known conditions rule out is left out.
 *
 * <pre>
 * ABS(a.k - b.k)       a.k &gt; b.k: a.k - b.k | a.k &lt;= b.k: b.k - a.k
 * LEAST(a.k, b.k)      b.k &lt; a.k: b.k | a.k IS NULL: b.k | b.k &gt;= a.k: a.k | b.k IS NULL: a.k
 * </pre>
 *
 * @param known conjuncts that are TRUE for every pair in question
 */
public record Piecewise(JoinScope scope, JoinSide kept, List<RexNode> known) {
  /** Calls that may leave an operand unevaluated. */
  private static final List<SqlKind> LAZY =
      List.of(SqlKind.AND, SqlKind.OR, SqlKind.CASE, SqlKind.COALESCE);

  /** For the pairs that also satisfy some further conditions. */
  public Piecewise given(List<RexNode> conditions) {
    return new Piecewise(
        scope, kept, Expressions.concat(known, DisjointForm.conjuncts(scope, conditions)));
  }

  /** The arms of the first CASE or COALESCE over both sides in an expression; else none. */
  public List<CaseArm> cases(RexNode expression) {
    return expression.isA(List.of(SqlKind.CASE, SqlKind.COALESCE))
        ? CaseArm.of(scope, expression)
        : ofOperand(expression, this::cases);
  }

  /**
   * The arms of the first ABS, LEAST, GREATEST or {@link Quotient} over both sides in an
   * expression; else none. Of nested ones it takes the outer, if its arms can be searched.
   */
  public List<CaseArm> pieces(RexNode expression) {
    List<CaseArm> outer = ofCall(expression);
    List<CaseArm> inner =
        ofOperand(isExtreme(expression) ? paired((RexCall) expression) : expression, this::pieces);
    return inner.isEmpty() || (!outer.isEmpty() && outer.stream().allMatch(this::isSearchable))
        ? outer
        : inner;
  }

  /** Whether an expression is never NULL. */
  public boolean isPresent(RexNode expression) {
    return JoinScope.nullSources(expression).stream()
        .allMatch(
            source ->
                known.stream().anyMatch(test -> requires(test, source))
                    || (isExtreme(source)
                        && ((RexCall) source).operands.stream().anyMatch(this::isPresent)));
  }

  private static boolean requires(RexNode test, RexNode source) {
    return JoinScope.nullSources(test.isA(SqlKind.IS_NOT_NULL) ? operand(test, 0) : test)
        .contains(source);
  }

  /** Whether this is a call of LEAST or GREATEST. */
  public static boolean isExtreme(RexNode expression) {
    return ScalarTrait.LEAST.holdsFor(expression) || ScalarTrait.GREATEST.holdsFor(expression);
  }

  /**
   * The operands of LEAST or GREATEST as two, of which the first reads only the kept side if any
   * operand does. There is one if the call has just one.
   */
  public List<RexNode> halves(RexCall extreme) {
    List<RexNode> first =
        Stream.of(kept, kept.other())
            .map(side -> extreme.operands.stream().filter(x -> scope.isWithin(x, side)).toList())
            .filter(own -> !own.isEmpty())
            .findFirst()
            .orElse(extreme.operands.subList(0, 1));
    List<RexNode> rest = extreme.operands.stream().filter(x -> !first.contains(x)).toList();
    return Stream.of(first, rest)
        .filter(half -> !half.isEmpty())
        .map(half -> half.size() == 1 ? half.get(0) : extreme.clone(extreme.getType(), half))
        .toList();
  }

  /** The same call of LEAST or GREATEST with its {@link #halves} as its operands. */
  public RexCall paired(RexCall extreme) {
    return extreme.clone(extreme.getType(), halves(extreme));
  }

  private List<CaseArm> ofOperand(RexNode expression, Function<RexNode, List<CaseArm>> split) {
    boolean eager =
        !expression.isA(LAZY)
            && !ScalarTrait.ONCE.holdsFor(expression)
            && !ScalarTrait.UNLESS_FAILS.holdsFor(expression);
    return eager && expression instanceof RexCall call && scope.isSeparable(call)
        ? CaseArm.ofOperand(call, split)
        : List.of();
  }

  private List<CaseArm> ofCall(RexNode expression) {
    if (!scope.isSeparable(expression)) {
      return List.of();
    }
    Quotient quotient = Quotient.of(scope, expression);
    if (quotient != null) {
      return orNull(
          expression, quotient.operands(), quotient.arms(expression.getType(), this::holds));
    } else if (ScalarTrait.ABSOLUTE_VALUE.holdsFor(expression)) {
      return orNull(expression, List.of(expression), ofMagnitude(operand(expression, 0)));
    }
    return isExtreme(expression) ? ofExtreme((RexCall) expression) : List.of();
  }

  /** Adds the arms in which a strict operand is NULL. */
  private List<CaseArm> orNull(RexNode whole, List<RexNode> operands, List<CaseArm> arms) {
    RexNode none = scope.like(whole, scope.rex().makeNullLiteral(whole.getType()));
    return Stream.concat(
            absences(operands).stream().map(tests -> new CaseArm(tests, none)),
            arms.stream().map(arm -> new CaseArm(arm.conditions(), scope.like(whole, arm.value()))))
        .toList();
  }

  private List<CaseArm> ofMagnitude(RexNode value) {
    RexNode positive = compare(value, SqlKind.GREATER_THAN, zero(value));
    RexNode rest = scope.complement(positive);
    RexNode same = isFloating(value) ? withZero(SqlKind.PLUS, value) : value;
    if (holds(compare(value, SqlKind.GREATER_THAN_OR_EQUAL, zero(value)))) {
      return List.of(new CaseArm(presence(value), same));
    } else if (holds(rest)) {
      return List.of(new CaseArm(presence(value), negated(value)));
    }
    return List.of(
        new CaseArm(List.of(positive), value), new CaseArm(List.of(rest), negated(value)));
  }

  /** The negation of a number or an interval. It is never -0.0, which no magnitude is. */
  private RexNode negated(RexNode value) {
    if (isFloating(value)) {
      return withZero(SqlKind.MINUS, value);
    } else if (value.isA(SqlKind.MINUS)) {
      return ((RexCall) value).clone(value.getType(), ((RexCall) value).operands.reverse());
    }
    return scope.rex().makeCall(value.getType(), SqlStdOperatorTable.UNARY_MINUS, List.of(value));
  }

  private RexNode withZero(SqlKind kind, RexNode value) {
    return scope.arithmetic(value.getType(), kind, zero(value), value);
  }

  /** The arms that give the first half come last, and so take the ties. */
  private List<CaseArm> ofExtreme(RexCall call) {
    List<RexNode> halves = halves(call);
    RexNode usual = halves.get(0);
    RexNode other = halves.get(halves.size() - 1);
    SqlKind better = ScalarTrait.LEAST.holdsFor(call) ? SqlKind.LESS_THAN : SqlKind.GREATER_THAN;
    // Equal intervals may differ in their fields, and the first operand is the one returned.
    boolean takesTies = SqlTypeUtil.isInterval(call.getType()) && operand(call, 0).equals(other);
    RexNode wins =
        takesTies
            ? scope.complement(compare(other, better.reverse(), usual))
            : compare(other, better, usual);
    if (halves.size() == 1 || (isPresent(other) && holds(wins))) {
      return List.of(new CaseArm(List.of(), other));
    } else if (isPresent(usual) && holds(scope.complement(wins))) {
      return List.of(new CaseArm(List.of(), usual));
    }
    List<CaseArm> arms = new ArrayList<>(List.of(new CaseArm(List.of(wins), other)));
    absences(List.of(usual)).forEach(tests -> arms.add(new CaseArm(tests, other)));
    arms.add(new CaseArm(List.of(scope.complement(wins)), usual));
    for (List<RexNode> tests : absences(List.of(other))) {
      arms.add(new CaseArm(Expressions.concat(presence(usual), tests), usual));
    }
    return arms;
  }

  /**
   * A comparison as a bound, where it can be. That of a difference with zero is of its operands.
   */
  private RexNode compare(RexNode value, SqlKind kind, RexNode limit) {
    if (JoinScope.isZero(limit)) {
      RexNode bare = withoutScale(value);
      if (bare.isA(SqlKind.MINUS_PREFIX) && !isFloating(bare)) {
        return compare(operand(bare, 0), kind.reverse(), zero(operand(bare, 0)));
      } else if (!bare.equals(value)) {
        return compare(bare, kind, zero(bare));
      } else if ((bare.isA(SqlKind.MINUS) || ScalarTrait.SECONDS_BETWEEN.holdsFor(bare))
          && scope.haveOneType(operand(bare, 0), operand(bare, 1))
          && !isFloating(operand(bare, 0))) {
        return scope.call(RexUtil.op(kind), operand(bare, 0), operand(bare, 1));
      }
    }
    RexNode written = scope.call(RexUtil.op(kind), value, limit);
    List<Addend> difference =
        new ArrayList<>(Addend.of(scope, value, node -> !scope.isMixed(node)));
    Addend.of(scope, limit, node -> !scope.isMixed(node))
        .forEach(own -> difference.add(own.negate()));
    SideSums sums =
        new BoundExtractor(scope).of(written).isEmpty()
            ? SideSums.of(scope, kept.other(), difference)
            : null;
    return sums == null ? written : scope.call(RexUtil.op(kind), sums.own(), sums.rest());
  }

  /** An exact operand that has the sign of the whole, or else the whole. */
  private RexNode withoutScale(RexNode value) {
    if (Addend.isExactWidening(value) || Addend.isExactAsDouble(value)) {
      return operand(value, 0);
    } else if (TimeDifferences.isElapsedSeconds(value)) {
      return operand(value, 1);
    }
    BigDecimal divisor =
        value.isA(SqlKind.DIVIDE) ? TimeDifferences.number(operand(value, 1)) : null;
    RexNode dividend = divisor != null && divisor.signum() > 0 ? operand(value, 0) : value;
    return isFloating(value) && !dividend.equals(value) && !withoutScale(dividend).equals(dividend)
        ? dividend
        : value;
  }

  /** Whether a comparison is TRUE wherever it is not NULL. */
  private boolean holds(RexNode comparison) {
    RexNode opposite = scope.complement(comparison);
    return known.stream().anyMatch(test -> Outcomes.contradict(test, opposite));
  }

  private boolean isSearchable(CaseArm arm) {
    return ExactForm.of(scope, arm.conditions(), kept.other()).stream()
        .allMatch(branch -> branch.residual().isEmpty());
  }

  private List<RexNode> presence(RexNode value) {
    return scope.notNull(doubtful(List.of(value)).toList());
  }

  /** The disjoint ways in which one of some values is NULL. */
  private List<List<RexNode>> absences(List<RexNode> values) {
    List<List<RexNode>> ways = new ArrayList<>();
    List<RexNode> present = new ArrayList<>();
    for (RexNode source : doubtful(values).toList()) {
      ways.add(Expressions.concat(present, List.of(scope.call(IS_NULL, source))));
      present.add(scope.call(IS_NOT_NULL, source));
    }
    return ways;
  }

  private Stream<RexNode> doubtful(List<RexNode> values) {
    return values.stream()
        .flatMap(value -> JoinScope.nullSources(value).stream())
        .distinct()
        .filter(source -> !isPresent(source));
  }

  private RexNode zero(RexNode model) {
    return scope.rex().makeLiteral(BigDecimal.ZERO, model.getType());
  }

  private static boolean isFloating(RexNode value) {
    return SqlTypeUtil.isApproximateNumeric(value.getType());
  }
}
