package io.rangefold.engine.typing;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Comparisons of values and of rows, and what is built from them. */
public record Predicates(Casts casts) {
  /** AND or OR, flattened as Calcite requires. */
  public RexNode combine(SqlOperator operator, List<RexNode> terms) {
    if (terms.size() <= 1) {
      return terms.isEmpty()
          ? casts.builder().makeLiteral(operator.getKind() == SqlKind.AND)
          : terms.get(0);
    }
    return casts.builder().makeCall(operator, RexUtil.flatten(terms, operator));
  }

  public RexNode compare(SqlOperator operator, RexNode left, RexNode right) {
    casts.checkExact(List.of(left, right));
    DataType type = comparisonType(List.of(left, right));
    if (type.kind().isDated()) {
      return new MixedPrecision(casts).compare(operator, left, right);
    } else if (ExactDurations.isRounded(left) || ExactDurations.isRounded(right)) {
      return new ExactDurations(casts).compare(operator, left, right);
    }
    return casts.builder().makeCall(operator, operand(left, type), operand(right, type));
  }

  /** Compares rows of equal length; an inequality is decided by the first values that differ. */
  public RexNode compareRows(SqlOperator operator, List<RexNode> left, List<RexNode> right) {
    if (left.size() != right.size() && (isStruct(left) || isStruct(right))) {
      return compare(operator, asOne(left), asOne(right));
    } else if (left.size() != right.size()) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          "Cannot compare a row of " + left.size() + " with a row of " + right.size());
    }
    int width = left.size();
    if (width == 1 || !SqlKind.ORDER_COMPARISON.contains(operator.getKind())) {
      return comparePairs(operator, left, right);
    }
    return Once.evaluate(
        casts.builder(),
        Expressions.concat(left, right),
        both -> comparePairs(operator, both.subList(0, width), both.subList(width, 2 * width)));
  }

  private static boolean isStruct(List<RexNode> row) {
    return row.size() == 1 && Types.of(row.get(0)).kind() == TypeKind.STRUCT;
  }

  private RexNode asOne(List<RexNode> row) {
    return row.size() == 1 ? row.get(0) : new NestedCalls(casts).tuple(row);
  }

  private RexNode comparePairs(SqlOperator operator, List<RexNode> left, List<RexNode> right) {
    List<RexNode> pairs = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      pairs.add(compare(operator, left.get(i), right.get(i)));
    }
    SqlKind kind = operator.getKind();
    if (!SqlKind.ORDER_COMPARISON.contains(kind)) {
      return combine(
          kind == SqlKind.EQUALS || kind == SqlKind.IS_NOT_DISTINCT_FROM ? AND : OR, pairs);
    }
    SqlOperator strict =
        kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL ? LESS_THAN : GREATER_THAN;
    RexNode rest = pairs.get(pairs.size() - 1);
    for (int i = left.size() - 2; i >= 0; i--) {
      RexNode tie = combine(AND, List.of(compare(EQUALS, left.get(i), right.get(i)), rest));
      rest = combine(OR, List.of(compare(strict, left.get(i), right.get(i)), tie));
    }
    return rest;
  }

  /** One SEARCH for the literals, so that a long list is one node, and equalities for the rest. */
  public RexNode in(RexNode value, List<RexNode> candidates) {
    List<RexNode> all = new ArrayList<>(List.of(value));
    all.addAll(candidates);
    casts.checkExact(all);
    DataType type = comparisonType(all);
    if (type.kind().isTimestamp() || ExactDurations.isRounded(value)) {
      return inTimes(value, candidates);
    }
    return in(value, candidates, type);
  }

  /** Each candidate may be compared in a type of its own. */
  private RexNode inTimes(RexNode value, List<RexNode> candidates) {
    Map<RexNode, List<RexNode>> byNeedle = new LinkedHashMap<>();
    for (RexNode candidate : candidates) {
      List<RexNode> pair = ((RexCall) compare(EQUALS, value, candidate)).operands;
      byNeedle.computeIfAbsent(pair.get(0), needle -> new ArrayList<>()).add(pair.get(1));
    }
    List<RexNode> terms = new ArrayList<>();
    byNeedle.forEach((needle, typed) -> terms.add(in(needle, typed, Types.of(needle))));
    return combine(OR, terms);
  }

  private RexNode in(RexNode value, List<RexNode> candidates, DataType type) {
    RexNode needle = operand(value, type);
    List<RexNode> literals = new ArrayList<>();
    List<RexNode> terms = new ArrayList<>();
    for (RexNode candidate : candidates) {
      RexNode typed = operand(candidate, type);
      if (typed instanceof RexLiteral literal && !literal.isNull()) {
        literals.add(typed);
      } else {
        terms.add(casts.builder().makeCall(EQUALS, needle, typed));
      }
    }
    if (!literals.isEmpty()) {
      terms.add(0, casts.builder().makeIn(needle, literals));
    }
    return combine(OR, terms);
  }

  /** CASE, from its conditions and its results, of which the last is the ELSE. */
  public RexNode choose(List<RexNode> conditions, List<RexNode> results, String place) {
    if (results.stream().allMatch(result -> result.equals(casts.untypedNull()))) {
      return casts.untypedNull();
    }
    return casts.oneOf(results, place, typed -> caseOf(conditions, typed, place));
  }

  private RexNode caseOf(List<RexNode> conditions, List<RexNode> typed, String place) {
    List<RexNode> operands = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      operands.add(casts.toBoolean(conditions.get(i), place));
      operands.add(typed.get(i));
    }
    operands.add(typed.get(conditions.size()));
    return casts.call(Types.of(typed.get(0)), SqlStdOperatorTable.CASE, operands);
  }

  /** {@code CASE WHEN condition THEN value END}. */
  RexNode onlyIf(RexNode condition, RexNode value) {
    DataType type = Types.of(value);
    return casts.call(
        type, SqlStdOperatorTable.CASE, List.of(condition, value, casts.constant(type, null)));
  }

  /** The value, or NULL if one of some operands is. */
  RexNode unlessNull(List<RexNode> operands, RexNode value) {
    List<RexNode> present =
        operands.stream()
            .map(
                each ->
                    casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, casts.typed(each)))
            .toList();
    return onlyIf(combine(AND, present), value);
  }

  /** The value, which cannot fail on a row that an aggregate's FILTER rejects. */
  public RexNode guarded(@Nullable RexNode filter, RexNode value) {
    return filter == null || Risk.isSafe(value) ? value : onlyIf(filter, value);
  }

  RexNode nullIf(RexNode value, RexNode other) {
    return Once.evaluate(
        casts.builder(),
        List.of(value),
        once ->
            choose(
                List.of(compare(EQUALS, once.get(0), other)),
                List.of(casts.untypedNull(), once.get(0)),
                "NULLIF"));
  }

  public RexNode coalesce(List<RexNode> values, String place) {
    return casts.oneOf(
        values,
        place,
        typed ->
            typed.size() == 1
                ? typed.get(0)
                : casts.call(Types.of(typed.get(0)), SqlStdOperatorTable.COALESCE, typed));
  }

  /**
   * The type in which values are compared. A number that fits the type of the other operands takes
   * it, so that a column is cast only where it has to be.
   */
  public static DataType comparisonType(List<RexNode> values) {
    DataType common = null;
    for (boolean constants : new boolean[] {false, true}) {
      for (RexNode value : values) {
        if (!Casts.isUntyped(value) && Constants.isConstant(value) == constants) {
          common = common == null ? Types.of(value) : widen(common, value);
        }
      }
    }
    return common == null || common.kind() == TypeKind.VARCHAR
        ? DataType.VARCHAR
        : withTextualNumbers(common, values);
  }

  private static DataType widen(DataType type, RexNode value) {
    if (Coercion.isExact(type)
        && value instanceof RexLiteral literal
        && Coercion.isExact(Types.of(value))
        && (literal.isNull() || holds(type, literal.getValueAs(BigDecimal.class)))) {
      return type;
    }
    DataType common = Coercion.commonOperand(type, Types.of(value));
    if (common == null) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "Cannot compare "
              + Casts.describe(type)
              + " with "
              + Casts.describe(value)
              + "; add a CAST");
    }
    return common;
  }

  /** Keeps {@code n = '1.5'} from being read as {@code n = 2}. */
  private static DataType withTextualNumbers(DataType type, List<RexNode> values) {
    int scale = type.scale();
    for (RexNode value : values) {
      if (Coercion.isExact(type)
          && Constants.isConstant(value)
          && Constants.value(value) instanceof String text
          && text.contains(".")) {
        scale = Math.max(scale, text.strip().length() - text.strip().indexOf('.') - 1);
      }
    }
    return scale == type.scale()
        ? type
        : Coercion.decimal(Coercion.wholeDigits(type), Math.min(scale, DataType.MAX_WORD_DIGITS));
  }

  private static boolean holds(DataType exact, @Nullable BigDecimal number) {
    BigDecimal digits = Objects.requireNonNull(number).stripTrailingZeros();
    // Every integer type holds all the numbers with one digit fewer than its greatest.
    int room = Coercion.wholeDigits(exact) - (exact.kind().isInteger() ? 1 : 0);
    return digits.scale() <= exact.scale() && digits.precision() - digits.scale() <= room;
  }

  /** Text compares as it is, whatever its greatest length. */
  private RexNode operand(RexNode value, DataType type) {
    return type.kind() == TypeKind.VARCHAR
            && Types.of(value).kind() == TypeKind.VARCHAR
            && !Casts.isUntyped(value)
        ? value
        : new NestedCalls(casts).comparable(casts.to(value, type));
  }
}
