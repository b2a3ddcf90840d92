package io.rangefold.planner.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Finds and replaces the columns in expressions. */
public final class Expressions {
  /** Bounds what inlining adds, which doubles at each level of {@code SELECT x + x AS x}. */
  private static final int MAX_GROWTH = 256;

  private Expressions() {}

  public static ImmutableBitSet columns(RexNode expression) {
    return columns(List.of(expression));
  }

  public static ImmutableBitSet columns(List<? extends RexNode> expressions) {
    ImmutableBitSet.Builder columns = ImmutableBitSet.builder();
    forEachUse(expressions, columns::set);
    return columns.build();
  }

  /** Reports each occurrence of a column. */
  public static void forEachUse(List<? extends RexNode> expressions, IntConsumer visitor) {
    // Unlike RexVisitorImpl, a shuttle also visits a window's frame.
    RexShuttle finder =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            visitor.accept(ref.getIndex());
            return ref;
          }
        };
    expressions.forEach(expression -> expression.accept(finder));
  }

  /** Whether an expression reads no column but these. */
  public static boolean readsOnly(RexNode expression, ImmutableBitSet columns) {
    return columns.contains(columns(expression));
  }

  /** Whether an expression reads both some of these columns and some others. */
  public static boolean straddles(RexNode expression, ImmutableBitSet columns) {
    ImmutableBitSet read = columns(expression);
    return read.intersects(columns) && !columns.contains(read);
  }

  /** Whether some condition cannot be true while all the columns are NULL. */
  public static boolean rejectNulls(List<RexNode> conditions, ImmutableBitSet columns) {
    return conditions.stream().anyMatch(condition -> Strong.isNotTrue(condition, columns));
  }

  /** The condition of {@code CASE WHEN condition THEN value END}; null for any other expression. */
  public static @Nullable RexNode guardOf(RexNode expression) {
    return expression instanceof RexCall choice
            && choice.isA(SqlKind.CASE)
            && choice.getOperands().size() == 3
            && RexLiteral.isNullLiteral(choice.getOperands().get(2))
        ? choice.getOperands().get(0)
        : null;
  }

  /** Whether values of a type can be equal and yet differ: 0.0 and -0.0, or a month and 30 days. */
  public static boolean hasEqualTwins(RelDataType type) {
    return SqlTypeUtil.isApproximateNumeric(type) || SqlTypeUtil.isInterval(type);
  }

  /** Whether an expression gives the same on rows that are equal, as those of one group are. */
  public static boolean respectsEquality(RexNode expression) {
    if (!(expression instanceof RexCall call)) {
      return !(expression instanceof RexInputRef && hasEqualTwins(expression.getType()));
    }
    boolean compares = call.isA(SqlKind.BINARY_COMPARISON) || call.isA(SqlKind.SEARCH);
    return call.getOperands().stream()
        .allMatch(each -> (compares && each instanceof RexInputRef) || respectsEquality(each));
  }

  public static RexNode replace(RexNode expression, Map<Integer, RexNode> replacements) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            return replacements.getOrDefault(ref.getIndex(), ref);
          }
        });
  }

  public static List<RexNode> replace(
      List<RexNode> expressions, Map<Integer, RexNode> replacements) {
    return expressions.stream().map(expression -> replace(expression, replacements)).toList();
  }

  /**
   * Replaces columns by their definitions, which stay in use elsewhere. Returns null if that would
   * evaluate a volatile definition twice, or make the expression too large.
   */
  public static @Nullable RexNode inline(RexNode expression, Map<Integer, RexNode> definitions) {
    for (int column : columns(expression)) {
      RexNode definition = definitions.get(column);
      if (definition != null && Risk.of(definition) == Risk.VOLATILE) {
        return null;
      }
    }
    RexNode inlined = replace(expression, definitions);
    return inlined.nodeCount() - expression.nodeCount() <= MAX_GROWTH ? inlined : null;
  }

  /** Returns null unless each of the expressions can be inlined. */
  public static @Nullable List<RexNode> inline(
      List<RexNode> expressions, Map<Integer, RexNode> definitions) {
    List<RexNode> all = new ArrayList<>();
    for (RexNode expression : expressions) {
      RexNode inlined = inline(expression, definitions);
      if (inlined == null) {
        return null;
      }
      all.add(inlined);
    }
    return all;
  }

  public static List<RexNode> renumber(List<RexNode> expressions, IntUnaryOperator newIndex) {
    return expressions.stream().map(each -> renumber(each, newIndex)).toList();
  }

  /** The expression over a row whose columns are in other places. */
  public static RexNode renumber(RexNode expression, IntUnaryOperator newIndex) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            return new RexInputRef(newIndex.applyAsInt(ref.getIndex()), ref.getType());
          }
        });
  }

  /** Expressions, or the numbers of columns, followed by more. */
  public static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  /** Whether this subtracts one date or time from another. */
  public static boolean subtractsTimes(RexNode value) {
    return value.isA(SqlKind.MINUS)
        && SqlTypeUtil.isDatetime(((RexCall) value).getOperands().get(1).getType());
  }
}
