package io.rangefold.engine.physical;

import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.aggregate.Filtered;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.HolisticAggregation;
import io.rangefold.runtime.holistic.RunFunction;
import io.rangefold.runtime.holistic.RunFunctions;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Binds Calcite's aggregate calls to the runtime's functions. */
final class AggregateCalls {
  private AggregateCalls() {}

  /**
   * Aggregates that merge pass over NULLs, so one whose argument is guarded needs no filter too.
   */
  static AggregateCall withoutIdleFilter(AggregateCall call, RelNode input) {
    if (!call.hasFilter() || !(input instanceof Project project)) {
      return call;
    }
    RexNode filter = project.getProjects().get(call.filterArg);
    RexNode test = filter.isA(SqlKind.IS_TRUE) ? ((RexCall) filter).operands.get(0) : filter;
    boolean idle =
        call.getArgList().stream()
            .anyMatch(
                column -> test.equals(Expressions.guardOf(project.getProjects().get(column))));
    return idle && Risk.of(test) != Risk.VOLATILE ? call.withFilter(-1) : call;
  }

  /** The call without its DISTINCT, or null if its states do not merge. */
  static @Nullable Aggregation merging(AggregateCall call, List<DataType> input) {
    AggregateFunction function =
        Aggregates.find(
            call.getAggregation().getName(),
            argumentTypes(call, input),
            Types.toDataType(call.getType()));
    boolean ordered = !call.getCollation().getFieldCollations().isEmpty();
    if (function == null || (ordered && call.getAggregation().getName().equals("ANY_VALUE"))) {
      return null;
    }
    List<Integer> columns = new ArrayList<>(call.getArgList());
    if (call.hasFilter()) {
      columns.add(call.filterArg);
    }
    return Aggregation.ofArguments(call.hasFilter() ? new Filtered(function) : function, columns);
  }

  static HolisticAggregation holistic(AggregateCall call, List<DataType> input) {
    String name = call.getAggregation().getName();
    List<SortKey> order = SortKeys.of(call.getCollation(), input);

    RunFunction function =
        RunFunctions.find(
            name,
            argumentTypes(call, input),
            Types.toDataType(call.getType()),
            orderOf(call, order));
    if (function == null) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED, "The aggregate function " + name + " is not supported");
    }
    return new HolisticAggregation(
        function,
        List.copyOf(call.getArgList()),
        new HolisticAggregation.Choice(
            call.filterArg,
            call.isDistinct() ? List.copyOf(call.getArgList()) : List.of(),
            function.dependsOnOrder() ? order : List.of()));
  }

  private static RunFunctions.Order orderOf(AggregateCall call, List<SortKey> order) {
    if (order.isEmpty()) {
      return RunFunctions.Order.ASCENDING;
    } else if (call.getArgList().indexOf(order.get(0).column()) != 0) {
      return RunFunctions.Order.OTHER;
    }
    return order.get(0).descending() ? RunFunctions.Order.DESCENDING : RunFunctions.Order.ASCENDING;
  }

  private static List<DataType> argumentTypes(AggregateCall call, List<DataType> input) {
    return call.getArgList().stream().map(input::get).toList();
  }
}
