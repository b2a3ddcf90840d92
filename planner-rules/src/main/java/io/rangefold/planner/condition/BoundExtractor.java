package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.UnlessFails;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ways to read an inequality as a bound on a key. {@code a.x - b.y < 5} bounds {@code
 * a.x} by {@code b.y + 5}, and just as well {@code b.y} by {@code a.x - 5}.
 */
public record BoundExtractor(JoinScope scope) {
  private static final int MAX_WORD_DIGITS = 18;

  /** Dimensions of one bound each, the simplest first; none unless this is an inequality. */
  List<Dimension> of(RexNode condition) {
    RexNode inequality = UnlessFails.unwrap(condition);
    // The sums in a wrapped inequality may overflow where those of the query do not.
    boolean computesSums = inequality.equals(condition);
    List<Dimension> candidates = new ArrayList<>();
    for (JoinSide side : JoinSide.values()) {
      for (int first = 0; first < 2 && JoinScope.isInequality(inequality); first++) {
        RexNode own = operand(inequality, first);
        RexNode other = operand(inequality, 1 - first);
        SqlKind kind = first == 0 ? inequality.getKind() : inequality.getKind().reverse();
        add(candidates, dated(side, own, kind, other));
        add(candidates, exact(side, own, kind, other, node -> false));
        if (computesSums) {
          add(candidates, exact(side, own, kind, other, node -> scope.isOf(node, side)));
          add(candidates, plain(side, own, kind, other));
        }
        add(candidates, rounded(side, own, kind, other));
      }
    }
    return candidates;
  }

  private static void add(List<Dimension> candidates, @Nullable Dimension candidate) {
    if (candidate != null
        && candidates.stream().noneMatch(known -> known.key().equals(candidate.key()))) {
      candidates.add(candidate);
    }
  }

  private @Nullable Dimension plain(JoinSide side, RexNode own, SqlKind kind, RexNode other) {
    return scope.isOf(own, side) && scope.isWithin(other, side.other())
        ? new Dimension(side, own, List.of(new KeyBound.Plain(kind, other)))
        : null;
  }

  /** A date that is compared with a timestamp stays the key, to share it with bounds by dates. */
  private @Nullable Dimension dated(JoinSide side, RexNode own, SqlKind kind, RexNode time) {
    if (!own.isA(SqlKind.CAST)
        || scope.isOpaque(own)
        || own.getType().getSqlTypeName() != SqlTypeName.TIMESTAMP
        || !SqlTypeUtil.isDate(operand(own, 0).getType())) {
      return null;
    }
    RexNode date = operand(own, 0);
    RexNode day = scope.like(date, time);
    if (kind == SqlKind.LESS_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL) {
      RexBuilder rex = scope.rex();
      RexNode pastMidnight = scope.call(SqlStdOperatorTable.LESS_THAN, scope.like(time, day), time);
      RexNode next =
          rex.makeCall(
              day.getType(),
              SqlStdOperatorTable.PLUS,
              List.of(day, rex.makeExactLiteral(BigDecimal.ONE)));
      day = rex.makeCall(day.getType(), SqlStdOperatorTable.CASE, List.of(pastMidnight, next, day));
    }
    return plain(side, date, kind, day);
  }

  private @Nullable Dimension exact(
      JoinSide side, RexNode own, SqlKind kind, RexNode other, Predicate<RexNode> whole) {
    // own - other `kind` 0
    List<Addend> rest = new ArrayList<>(addends(own, kind, other, whole));
    Addend.of(scope, other, whole).forEach(addend -> rest.add(addend.negate()));
    List<Addend> keys = rest.stream().filter(addend -> scope.reads(addend.value(), side)).toList();
    if (keys.size() != 1 || !scope.isOf(keys.get(0).value(), side)) {
      return null;
    }
    Addend key = keys.get(0);
    rest.remove(key);
    List<Addend> sum = key.negated() ? rest : rest.stream().map(Addend::negate).toList();
    SqlKind comparison = key.negated() ? kind.reverse() : kind;
    if (!isIntegerWord(key.value().getType())) {
      return wide(side, key.value(), comparison, sum);
    }
    boolean plain =
        sum.size() == 1
            && !sum.get(0).negated()
            && isAlike(key.value().getType(), sum.get(0).value().getType());
    KeyBound bound =
        plain
            ? new KeyBound.Plain(comparison, sum.get(0).value())
            : new KeyBound.Exact(comparison, sum);
    return new Dimension(side, key.value(), List.of(bound));
  }

  /**
   * The parts of the left side of an inequality. A difference of nanoseconds that is rounded away
   * from zero reaches a limit up to 999 nanoseconds early, which one more part makes up for.
   */
  private List<Addend> addends(RexNode own, SqlKind kind, RexNode limit, Predicate<RexNode> whole) {
    RexNode unsigned = own.isA(SqlKind.MINUS_PREFIX) ? operand(own, 0) : own;
    if (!TimeDifferences.isRounded(unsigned) || !scope.isMixed(own)) {
      return Addend.of(scope, own, whole);
    }
    RexBuilder rex = scope.rex();
    boolean fromBelow = kind == SqlKind.LESS_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    RexNode early =
        scope.call(
            fromBelow ? SqlStdOperatorTable.GREATER_THAN : SqlStdOperatorTable.LESS_THAN,
            limit,
            rex.makeLiteral(BigDecimal.ZERO, limit.getType()));
    RexNode most = rex.makeExactLiteral(BigDecimal.valueOf(999, TimeDifferences.EXACT_SCALE));
    RexNode none = rex.makeExactLiteral(BigDecimal.ZERO, most.getType());
    RexNode slack =
        rex.makeCall(most.getType(), SqlStdOperatorTable.CASE, List.of(early, most, none));
    return Expressions.concat(
        Addend.ofRounded(scope, own, whole), List.of(new Addend(slack, !fromBelow)));
  }

  /** A decimal key beyond a word gets a plain bound, if the widest decimal holds every sum. */
  private @Nullable Dimension wide(JoinSide side, RexNode key, SqlKind kind, List<Addend> sum) {
    List<RelDataType> types =
        Stream.concat(Stream.of(key), sum.stream().map(Addend::value))
            .map(RexNode::getType)
            .toList();
    if (sum.size() < 2 || !types.stream().allMatch(SqlTypeUtil::isExactNumeric)) {
      return null;
    }
    int scale = types.stream().mapToInt(Addend::scale).max().orElseThrow();
    int whole =
        types.stream()
            .mapToInt(type -> type.getPrecision() - Addend.scale(type))
            .max()
            .orElseThrow();
    if (whole + sum.size() - 1 + scale > scope.maxDigits()) {
      return null;
    }
    RexBuilder rex = scope.rex();
    RelDataType type =
        rex.getTypeFactory()
            .createTypeWithNullability(
                rex.getTypeFactory().createSqlType(SqlTypeName.DECIMAL, scope.maxDigits(), scale),
                true);
    RexNode limit = rex.makeExactLiteral(BigDecimal.ZERO);
    for (Addend addend : sum) {
      limit =
          rex.makeCall(
              type,
              addend.negated() ? SqlStdOperatorTable.MINUS : SqlStdOperatorTable.PLUS,
              List.of(limit, addend.value()));
    }
    return new Dimension(side, scope.like(limit, key), List.of(new KeyBound.Plain(kind, limit)));
  }

  private @Nullable Dimension rounded(JoinSide side, RexNode own, SqlKind kind, RexNode limit) {
    RexNode sum = own;
    boolean negated = false;
    while (sum.isA(SqlKind.MINUS_PREFIX)
        || (sum.isA(SqlKind.CAST) && sum.getType().getSqlTypeName() == SqlTypeName.DOUBLE)) {
      negated ^= sum.isA(SqlKind.MINUS_PREFIX);
      sum = operand(sum, 0);
    }
    if (!sum.isA(List.of(SqlKind.PLUS, SqlKind.MINUS))
        || !scope.isMixed(sum)
        || !scope.isWithin(limit, side.other())) {
      return null;
    }
    Addend first = new Addend(operand(sum, 0), negated);
    Addend second = new Addend(operand(sum, 1), negated ^ sum.isA(SqlKind.MINUS));
    Addend key = scope.isOf(first.value(), side) ? first : second;
    Addend offset = scope.isOf(first.value(), side) ? second : first;
    boolean floating =
        Stream.of(sum, key.value(), offset.value(), limit)
            .map(RexNode::getType)
            .allMatch(SqlTypeUtil::isApproximateNumeric);
    if (!floating || !scope.isOf(key.value(), side) || !scope.isOf(offset.value(), side.other())) {
      return null;
    }
    boolean single = sum.getType().getSqlTypeName() == SqlTypeName.REAL;
    return new Dimension(
        side,
        key.value(),
        List.of(new KeyBound.Rounded(key.negated(), offset, kind, limit, single)));
  }

  /** Whether the values of two exact types are the same integers when they are equal. */
  public static boolean isAlike(RelDataType one, RelDataType two) {
    return isIntegerWord(one) && isIntegerWord(two) && Addend.scale(one) == Addend.scale(two);
  }

  private static boolean isIntegerWord(RelDataType type) {
    return SqlTypeUtil.isDecimal(type)
        ? type.getPrecision() <= MAX_WORD_DIGITS
        : SqlTypeUtil.isIntType(type) || SqlTypeUtil.isDatetime(type);
  }
}
