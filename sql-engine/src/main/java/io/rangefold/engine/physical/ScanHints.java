package io.rangefold.engine.physical;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bounds that a scan's conditions put on its columns. A bound may hold parameters or
 * {@code now()}, so its value is worked out in each execution.
 */
final class ScanHints {
  private final RexBuilder rexBuilder;
  private final PlanBuilder plans;
  private final List<Hint> hints = new ArrayList<>();

  private record Hint(
      int column, Function<Query, @Nullable Object> value, boolean lower, boolean upper) {}

  private ScanHints(RexBuilder rexBuilder, PlanBuilder plans) {
    this.rexBuilder = rexBuilder;
    this.plans = plans;
  }

  static Function<Query, List<ColumnBound>> of(
      TableScan scan, List<RexNode> conditions, PlanBuilder plans) {
    ScanHints finder = new ScanHints(scan.getCluster().getRexBuilder(), plans);
    conditions.forEach(finder::addConjuncts);
    List<Hint> found = finder.hints;
    return query -> evaluate(found, query);
  }

  private static List<ColumnBound> evaluate(List<Hint> hints, Query query) {
    List<ColumnBound> bounds = new ArrayList<>();
    for (Hint hint : hints) {
      try {
        Object value = hint.value.apply(query);
        bounds.add(
            new ColumnBound(hint.column, hint.lower ? value : null, hint.upper ? value : null));
      } catch (RangefoldException failure) {
        // The condition itself raises the error, if any row gets as far as this bound.
        if (!failure.code().isDataError()) {
          throw failure;
        }
      }
    }
    return bounds;
  }

  private void addConjuncts(RexNode condition) {
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      if (conjunct instanceof RexCall call && call.getOperands().size() == 2) {
        RexNode left = call.getOperands().get(0);
        RexNode right = call.getOperands().get(1);
        if (call.isA(SqlKind.SEARCH)) {
          Sarg<?> values = requireNonNull(((RexLiteral) right).getValueAs(Sarg.class));
          addSpan(call, values);
        } else {
          addComparison(left, call.getKind(), right);
          addComparison(right, call.getKind().reverse(), left);
        }
      }
    }
  }

  private <C extends Comparable<C>> void addSpan(RexCall search, Sarg<C> values) {
    if (values.nullAs == RexUnknownAs.TRUE || values.rangeSet.isEmpty()) {
      return;
    }
    Sarg<C> span = Sarg.of(RexUnknownAs.UNKNOWN, ImmutableRangeSet.of(values.rangeSet.span()));
    RexNode literal =
        rexBuilder.makeSearchArgumentLiteral(span, search.getOperands().get(1).getType());
    RexCall wider = search.clone(search.getType(), List.of(search.getOperands().get(0), literal));
    if (!span.rangeSet.complement().isEmpty()) {
      addConjuncts(RexUtil.expandSearch(rexBuilder, null, wider));
    }
  }

  private void addComparison(RexNode left, SqlKind kind, RexNode right) {
    boolean lower =
        kind == SqlKind.EQUALS
            || kind == SqlKind.GREATER_THAN
            || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    boolean upper =
        kind == SqlKind.EQUALS || kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
    if ((lower || upper)
        && withoutWidening(left) instanceof RexInputRef column
        && !RexUtil.containsInputRef(right)
        && RexUtil.isDeterministic(right)
        && holds(Types.of(left), Types.of(right))) {
      DataType type = Types.of(column);
      Function<Query, @Nullable Object> bound = plans.constant(right);
      Function<Query, @Nullable Object> value =
          column.equals(left) ? bound : query -> Conversions.convert(bound.apply(query), type, UTC);
      hints.add(new Hint(column.getIndex(), value, lower, upper));
    }
  }

  /** Sees through a cast from one type of integer to another, which changes no value. */
  private static RexNode withoutWidening(RexNode expression) {
    return expression instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && Types.of(cast).kind().isInteger()
            && Types.of(cast.getOperands().get(0)).kind().isInteger()
        ? cast.getOperands().get(0)
        : expression;
  }

  private static boolean holds(DataType column, DataType bound) {
    return column.kind() == TypeKind.DECIMAL ? column.equals(bound) : column.kind() == bound.kind();
  }
}
