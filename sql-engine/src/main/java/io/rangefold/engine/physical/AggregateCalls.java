package io.rangefold.engine.physical;

import io.rangefold.engine.function.DeclaredAggregate;
import io.rangefold.engine.type.SortKeys;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.RowChoice;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.ChosenRow;
import io.rangefold.runtime.aggregate.FewLeaders;
import io.rangefold.runtime.aggregate.Filtered;
import io.rangefold.runtime.aggregate.Leaders;
import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.aggregate.RunFunction;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.HolisticAggregation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Binds Calcite's aggregate calls to the runtime's functions. */
final class AggregateCalls {
  private AggregateCalls() {}

  /**
   * Aggregates that merge pass over NULLs, so one whose required argument is guarded needs no
   * filter too.
   */
  static AggregateCall withoutIdleFilter(AggregateCall call, RelNode input) {
    if (!call.hasFilter() || !(input instanceof Project project)) {
      return call;
    }
    RexNode filter = project.getProjects().get(call.filterArg);
    RexNode test = filter.isA(SqlKind.IS_TRUE) ? ((RexCall) filter).operands.get(0) : filter;
    List<Integer> arguments = call.getArgList();
    boolean idle =
        arguments.stream()
            .limit(
                call.getAggregation() instanceof RowChoice choice
                    ? choice.required()
                    : arguments.size())
            .anyMatch(
                column -> test.equals(Expressions.guardOf(project.getProjects().get(column))));
    return idle && Risk.of(test) != Risk.VOLATILE ? call.withFilter(-1) : call;
  }

  /** Whether a call has a DISTINCT that can change its result. */
  static boolean isDistinct(AggregateCall call) {
    return call.isDistinct() && !AggregateTrait.IDEMPOTENT.holdsFor(call);
  }

  /** Whether a call breaks ties by the order of the input. */
  static boolean needsPositions(AggregateCall call) {
    return call.getAggregation() instanceof RowChoice choice
        && choice.pick() != RowChoice.Pick.ANY_FIRST;
  }

  /**
   * The call without its DISTINCT, or null if its states do not merge.
   *
   * @param input ends with the rows' positions, if the call {@link #needsPositions}
   */
  static @Nullable Aggregation merging(AggregateCall call, List<DataType> input) {
    AggregateFunction function = merging(call.getAggregation(), typed(call, input));
    if (function == null) {
      return null;
    }
    List<Integer> columns = new ArrayList<>(call.getArgList());
    if (needsPositions(call)) {
      function = ((Choice) function).withPosition();
      columns.add(input.size() - 1);
    }
    return filtered(call, function, columns);
  }

  /** The same for a list of the first few values, if their number is a constant; else null. */
  static @Nullable Aggregation fewLeaders(AggregateCall call, RelNode input, List<DataType> types) {
    List<Integer> arguments = call.getArgList();
    if (!AggregateTrait.QUANTILE.holdsFor(call)
        || !(input instanceof Project project)
        || !(project.getProjects().get(Util.last(arguments)) instanceof RexLiteral count)
        || !(quantile(call, typed(call, types).arguments()) instanceof Leaders leaders)) {
      return null;
    }
    Long limit = count.getValueAs(Long.class);
    return limit == null || limit < 1 || limit > FewLeaders.MAX_LIMIT
        ? null
        : filtered(call, new FewLeaders(leaders, limit.intValue()), Util.skipLast(arguments));
  }

  private static Aggregation filtered(
      AggregateCall call, AggregateFunction function, List<Integer> arguments) {
    List<Integer> columns = new ArrayList<>(arguments);
    if (call.hasFilter()) {
      columns.add(call.filterArg);
    }
    return Aggregation.ofArguments(call.hasFilter() ? new Filtered(function) : function, columns);
  }

  static @Nullable AggregateFunction merging(SqlOperator operator, Call call) {
    return operator instanceof RowChoice choice
        ? DeclaredAggregate.choice(choice, call.arguments())
        : declarationOf(operator).merging(call);
  }

  static HolisticAggregation holistic(AggregateCall call, List<DataType> input) {
    List<SortKey> order = SortKeys.of(call.getCollation(), input);
    Call typed = typed(call, input);
    RunFunction function =
        call.getAggregation() instanceof RowChoice choice
            ? new ChosenRow(DeclaredAggregate.choice(choice, typed.arguments()))
            : declarationOf(call.getAggregation()).holistic(typed);
    return new HolisticAggregation(
        function,
        List.copyOf(call.getArgList()),
        new HolisticAggregation.Choice(
            call.filterArg,
            isDistinct(call) ? List.copyOf(call.getArgList()) : List.of(),
            function.dependsOnOrder() ? order : List.of()));
  }

  /** The function of a call that has the trait {@code QUANTILE}. */
  static OrderStatistic quantile(AggregateCall call, List<DataType> arguments) {
    Call typed = new Call(arguments, Types.toDataType(call.getType()), orderOf(call));
    return (OrderStatistic) declarationOf(call.getAggregation()).holistic(typed);
  }

  static AggregateDeclaration declarationOf(SqlOperator operator) {
    return Objects.requireNonNull(DeclaredAggregate.declarationOf(operator), operator.getName());
  }

  private static Call typed(AggregateCall call, List<DataType> input) {
    List<DataType> arguments = call.getArgList().stream().map(input::get).toList();
    return new Call(arguments, Types.toDataType(call.getType()), orderOf(call));
  }

  private static Order orderOf(AggregateCall call) {
    List<RelFieldCollation> keys = call.getCollation().getFieldCollations();
    if (keys.isEmpty()) {
      return Order.NONE;
    } else if (call.getArgList().indexOf(keys.get(0).getFieldIndex()) != 0) {
      return Order.OTHER;
    }
    return keys.get(0).getDirection().isDescending() ? Order.DESCENDING : Order.ASCENDING;
  }
}
