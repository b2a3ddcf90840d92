package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Tells whether a plan can fail while some of its outer columns are NULL. */
final class Fallibility {
  /** No table has enough rows for a sum of narrower numbers to overflow. */
  private static final int BIGINT_DIGITS = 19;

  private final Planning planning;
  private final ImmutableBitSet nulls;
  private final Map<Subplan, Outcome> subplans = new HashMap<>();

  private enum Outcome {
    NO_ROWS,
    ROWS,
    MAY_FAIL
  }

  Fallibility(Planning planning, ImmutableBitSet nulls) {
    this.planning = planning;
    this.nulls = nulls;
  }

  boolean mayFail(Plan plan) {
    return outcome(plan) == Outcome.MAY_FAIL;
  }

  /** Whether a plan's top operator can fail, given some rows. */
  boolean mayItselfFail(Plan plan) {
    if (plan instanceof Positional operation) {
      // A recursion may not end.
      return !operation.isSetOperation();
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate.calls().values().stream()
          .anyMatch(call -> isFallible(call.getAggregation(), planning.refs(call.getArgList())));
    } else if (plan instanceof Window window) {
      return window.calls().values().stream()
          .anyMatch(
              call -> isFallible(call.getOperator(), call.getOperands()) || hasVaryingOffset(call));
    }
    return plan.expressions().stream().anyMatch(each -> Risk.whereNull(each, nulls) != Risk.NONE);
  }

  /** Such an offset may turn out to be NULL or negative. */
  private static boolean hasVaryingOffset(RexOver call) {
    return Stream.of(call.getWindow().getLowerBound(), call.getWindow().getUpperBound())
        .anyMatch(bound -> bound.getOffset() instanceof RexInputRef);
  }

  private static boolean isFallible(SqlOperator function, List<RexNode> arguments) {
    if (function.getKind() == SqlKind.SUM) {
      RelDataType type = arguments.get(0).getType();
      return SqlTypeUtil.isInterval(type)
          || (SqlTypeUtil.isDecimal(type) && type.getPrecision() > BIGINT_DIGITS);
    }
    return AggregateTrait.FALLIBLE.holdsFor(function);
  }

  /**
   * What is computed from no rows cannot fail, since {@link PredicatePullUp} keeps it behind the
   * conditions. A condition has no such excuse: a join may evaluate its sides on any row.
   */
  private Outcome outcome(Plan plan) {
    if (plan instanceof Positional operation && operation.isAttempt()) {
      return Outcome.ROWS;
    } else if (plan instanceof Reuse reuse) {
      return outcome(reuse.subplan());
    }
    List<Outcome> inputs = plan.inputs().stream().map(this::outcome).toList();
    boolean evaluates =
        inputs.isEmpty()
            || inputs.contains(Outcome.ROWS)
            || plan instanceof Filter
            || plan instanceof Join
            || plan instanceof FirstMatches;
    if (inputs.contains(Outcome.MAY_FAIL) || (evaluates && mayItselfFail(plan))) {
      return Outcome.MAY_FAIL;
    }
    return isEmpty(plan, inputs) ? Outcome.NO_ROWS : Outcome.ROWS;
  }

  private Outcome outcome(Subplan subplan) {
    Outcome known = subplans.get(subplan);
    if (known == null) {
      known = outcome(subplan.plan());
      subplans.put(subplan, known);
    }
    return known;
  }

  private boolean isEmpty(Plan plan, List<Outcome> inputs) {
    if (plan instanceof FirstMatches first && !first.padsLeft()) {
      return isEmpty(first.pairs(), inputs);
    } else if (plan instanceof Filter filter) {
      return inputs.contains(Outcome.NO_ROWS)
          || Expressions.rejectNulls(filter.conditions(), nulls);
    } else if (plan instanceof Join join && join.type() == JoinRelType.INNER) {
      return inputs.contains(Outcome.NO_ROWS) || Expressions.rejectNulls(join.conditions(), nulls);
    } else if (plan instanceof Join join && join.type() != JoinRelType.FULL) {
      return inputs.get(0) == Outcome.NO_ROWS;
    }
    boolean makesRows =
        inputs.isEmpty() || (plan instanceof Aggregate aggregate && aggregate.hasEmptySet());
    return !makesRows && !inputs.contains(Outcome.ROWS);
  }
}
