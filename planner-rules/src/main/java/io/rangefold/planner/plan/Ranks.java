package io.rangefold.planner.plan;

import com.google.common.collect.ImmutableList;
import io.rangefold.planner.logical.TopK;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Makes the window calls that rank rows, and finds how many ranks a condition lets pass. */
public final class Ranks {
  /** The limit of a condition that may pass any rank. */
  private static final long UNLIMITED = Long.MAX_VALUE;

  /** The functions whose value for a row depends only on the rows that come before it. */
  public static final Set<SqlKind> FUNCTIONS =
      Set.of(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK);

  private Ranks() {}

  /** {@code function() OVER (PARTITION BY keys ORDER BY order)}. */
  public static RexOver over(
      SqlAggFunction function, ImmutableBitSet keys, List<TopK.Key> order, Planning planning) {
    return (RexOver)
        planning
            .rex()
            .makeOver(
                planning.type(SqlTypeName.BIGINT),
                function,
                List.of(),
                planning.refs(keys),
                ImmutableList.copyOf(order.stream().map(Ranks::inWindow).toList()),
                RexWindowBounds.UNBOUNDED_PRECEDING,
                RexWindowBounds.CURRENT_ROW,
                /* rows= */ true,
                /* allowPartial= */ true,
                /* nullWhenCountZero= */ false,
                /* distinct= */ false,
                /* ignoreNulls= */ false);
  }

  private static RexFieldCollation inWindow(TopK.Key key) {
    SqlKind nulls = key.nullsFirst() ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
    return new RexFieldCollation(
        key.value(), key.descending() ? Set.of(SqlKind.DESCENDING, nulls) : Set.of(nulls));
  }

  /**
   * The first rows of each partition, which include all that pass a condition and determine their
   * ranks. Returns null if the window has other calls, or the condition sets no limit.
   *
   * @param calls those of one window, by their columns
   */
  public static @Nullable TopK needed(
      Map<Integer, RexOver> calls, RexNode condition, RexBuilder rex) {
    if (!calls.values().stream().allMatch(call -> call.isA(FUNCTIONS))) {
      return null;
    }
    RexNode expanded = RexUtil.expandSearch(rex, null, condition);
    TopK fewest = null;
    for (Map.Entry<Integer, RexOver> entry : calls.entrySet()) {
      RexOver call = entry.getValue();
      long limit = Math.max(1, limit(expanded, entry.getKey()));
      boolean limits = call.isA(SqlKind.DENSE_RANK) ? limit == 1 : limit < UNLIMITED;
      if (limits && (fewest == null || limit < fewest.count())) {
        fewest = new TopK(orderOf(call), limit, !call.isA(SqlKind.ROW_NUMBER));
      }
    }
    return fewest != null ? fewest : byParameter(calls, expanded, rex);
  }

  private static @Nullable TopK byParameter(
      Map<Integer, RexOver> calls, RexNode condition, RexBuilder rex) {
    for (RexNode test : Simplifier.operandsOf(SqlKind.AND, condition)) {
      Comparison bound = Comparison.of(test, ImmutableBitSet.of(calls.keySet()));
      if (bound != null && bound.inside() instanceof RexInputRef rank && isLimit(bound)) {
        RexOver call = Objects.requireNonNull(calls.get(rank.getIndex()));
        RexNode last = bound.outside();
        if (bound.kind() == SqlKind.LESS_THAN) {
          RexNode one = rex.makeBigintLiteral(BigDecimal.ONE);
          last = rex.makeCall(last.getType(), SqlStdOperatorTable.MINUS, List.of(last, one));
        }
        if (!call.isA(SqlKind.DENSE_RANK)) {
          return new TopK(orderOf(call), Integer.MAX_VALUE, call.isA(SqlKind.RANK), last, false);
        }
      }
    }
    return null;
  }

  /** Whether a rank is bounded by a value that is the same throughout an execution. */
  private static boolean isLimit(Comparison bound) {
    RexNode value = bound.outside();
    return (bound.isEquality() || bound.isUpperBound())
        && value.getType().getSqlTypeName() == SqlTypeName.BIGINT
        && !(value instanceof RexLiteral)
        && Expressions.columns(value).isEmpty()
        && Risk.isSafe(value);
  }

  private static List<TopK.Key> orderOf(RexOver call) {
    return call.getWindow().orderKeys.stream()
        .map(
            key ->
                new TopK.Key(
                    key.left,
                    key.getDirection().isDescending(),
                    key.getNullDirection() == RelFieldCollation.NullDirection.FIRST))
        .toList();
  }

  private static long limit(RexNode condition, int rank) {
    if (!(condition instanceof RexCall call)) {
      return UNLIMITED;
    }
    LongStream parts = call.getOperands().stream().mapToLong(part -> limit(part, rank));
    return switch (call.getKind()) {
      case AND -> parts.min().orElseThrow();
      case OR -> parts.max().orElseThrow();
      case IS_NULL -> isRank(call.getOperands().get(0), rank) ? 0 : UNLIMITED;
      default -> limit(Comparison.of(call, ImmutableBitSet.of(rank)), rank);
    };
  }

  private static long limit(@Nullable Comparison test, int rank) {
    if (test == null
        || !(test.isEquality() || test.isUpperBound())
        || !isRank(test.inside(), rank)
        || !(RexUtil.removeCast(test.outside()) instanceof RexLiteral literal)
        || literal.getType().getSqlTypeName() != test.outside().getType().getSqlTypeName()
        || !(literal.getValue() instanceof Number number)
        || number.doubleValue() > Integer.MAX_VALUE) {
      return UNLIMITED;
    }
    BigDecimal bound = new BigDecimal(number.toString()).max(BigDecimal.ZERO);
    return test.kind() == SqlKind.LESS_THAN
        ? bound.setScale(0, RoundingMode.CEILING).longValue() - 1
        : bound.longValue();
  }

  /** A comparison with a fraction converts the rank, exactly. */
  private static boolean isRank(RexNode value, int rank) {
    boolean converted =
        value.isA(SqlKind.CAST)
            && (SqlTypeUtil.isExactNumeric(value.getType())
                || value.getType().getSqlTypeName() == SqlTypeName.DOUBLE);
    return (converted ? ((RexCall) value).getOperands().get(0) : value) instanceof RexInputRef ref
        && ref.getIndex() == rank;
  }
}
