package io.rangefold.engine.physical;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import io.rangefold.engine.catalog.ScannableTable;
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
import java.util.stream.Stream;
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
  private static final int MAX_LISTED_VALUES = 1000;

  private final RexBuilder rexBuilder;
  private final PlanBuilder plans;
  private final boolean isRemote;
  private final List<Hint> hints = new ArrayList<>();

  /** Gives a bound in an execution. */
  private interface Hint {
    ColumnBound in(Query query);
  }

  /** A column, and a value in the column's type that it is compared with. */
  private record Operands(int column, Function<Query, @Nullable Object> value) {}

  private ScanHints(RexBuilder rexBuilder, PlanBuilder plans, boolean isRemote) {
    this.rexBuilder = rexBuilder;
    this.plans = plans;
    this.isRemote = isRemote;
  }

  static Function<Query, List<ColumnBound>> of(
      TableScan scan, List<RexNode> conditions, PlanBuilder plans) {
    boolean remote = scan.getTable().unwrapOrThrow(ScannableTable.class).isRemote();
    ScanHints finder = new ScanHints(scan.getCluster().getRexBuilder(), plans, remote);
    conditions.forEach(finder::addConjuncts);
    List<Hint> found = finder.hints;
    return query -> evaluate(found, query);
  }

  private static List<ColumnBound> evaluate(List<Hint> hints, Query query) {
    List<ColumnBound> bounds = new ArrayList<>();
    for (Hint hint : hints) {
      try {
        bounds.add(hint.in(query));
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
      if (isRemote && (addFlag(conjunct) || addList(conjunct))) {
        continue;
      }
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

  /** Adds a BOOLEAN column or its negation, which is what {@code flag = TRUE} is simplified to. */
  private boolean addFlag(RexNode condition) {
    boolean negated = condition.isA(SqlKind.NOT);
    RexNode tested = negated ? ((RexCall) condition).getOperands().get(0) : condition;
    return tested instanceof RexInputRef column
        && hints.add(query -> new ColumnBound(column.getIndex(), !negated, !negated));
  }

  /** Adds the values of a condition that is equalities on one column, joined by OR or by IN. */
  private boolean addList(RexNode condition) {
    List<Operands> equalities = new ArrayList<>();
    for (RexNode term : RelOptUtil.disjunctions(condition)) {
      for (RexNode each : RelOptUtil.disjunctions(withoutShortSearch(term))) {
        Operands operands = equality(each);
        if (operands == null) {
          return false;
        }
        equalities.add(operands);
      }
    }
    if (equalities.size() < 2 || equalities.stream().map(Operands::column).distinct().count() > 1) {
      return false;
    }
    return hints.add(
        query -> new ColumnBound(equalities.get(0).column, null, null, values(equalities, query)));
  }

  private @Nullable Operands equality(RexNode condition) {
    if (!(condition instanceof RexCall call && call.isA(SqlKind.EQUALS))) {
      return null;
    }
    Operands operands = operands(call.getOperands().get(0), call.getOperands().get(1));
    return operands == null
        ? operands(call.getOperands().get(1), call.getOperands().get(0))
        : operands;
  }

  private RexNode withoutShortSearch(RexNode term) {
    if (term instanceof RexCall call && call.isA(SqlKind.SEARCH)) {
      Sarg<?> values =
          requireNonNull(((RexLiteral) call.getOperands().get(1)).getValueAs(Sarg.class));
      if (values.isPoints() && values.pointCount <= MAX_LISTED_VALUES) {
        return RexUtil.expandSearch(rexBuilder, null, term);
      }
    }
    return term;
  }

  private static List<Object> values(List<Operands> equalities, Query query) {
    List<Object> values = new ArrayList<>();
    equalities.forEach(each -> Stream.ofNullable(each.value.apply(query)).forEach(values::add));
    return values;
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
    Operands operands = lower || upper ? operands(left, right) : null;
    if (operands != null) {
      hints.add(
          query -> {
            Object value = operands.value.apply(query);
            return new ColumnBound(operands.column, lower ? value : null, upper ? value : null);
          });
    }
  }

  /** Null unless the left is a column, and the right has one value in an execution. */
  private @Nullable Operands operands(RexNode left, RexNode right) {
    if (!(withoutWidening(left) instanceof RexInputRef column)
        || RexUtil.containsInputRef(right)
        || !RexUtil.isDeterministic(right)
        || !holds(Types.of(left), Types.of(right))) {
      return null;
    }
    DataType type = Types.of(column);
    Function<Query, @Nullable Object> bound = plans.constant(right);
    return new Operands(
        column.getIndex(),
        column.equals(left) ? bound : query -> Conversions.convert(bound.apply(query), type, UTC));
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
