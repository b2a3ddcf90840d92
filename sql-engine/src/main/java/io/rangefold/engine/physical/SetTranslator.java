package io.rangefold.engine.physical;

import io.rangefold.engine.function.Constants;
import io.rangefold.runtime.aggregate.Count;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.GroupBy;
import io.rangefold.runtime.group.RepeatRows;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;

/**
 * Translates the set operations other than UNION ALL. Each groups the UNION ALL of its inputs by
 * every column. INTERSECT and EXCEPT also count a group's rows from each side.
 */
final class SetTranslator {
  private SetTranslator() {}

  static Operator translate(SetOp operation, PlanBuilder plans) {
    List<RelNode> inputs = operation.getInputs();
    int width = operation.getRowType().getFieldCount();
    List<Integer> keys = IntStream.range(0, width).boxed().toList();
    if (operation instanceof Union) {
      return new GroupBy(plans.build(LogicalUnion.create(inputs, true)), keys, List.of());
    }
    List<RelNode> leading = inputs.subList(0, inputs.size() - 1);
    RelNode left =
        leading.size() == 1 ? leading.get(0) : operation.copy(operation.getTraitSet(), leading);
    List<RelNode> sides = List.of(counted(left, 1, 0), counted(inputs.get(leading.size()), 0, 1));
    List<Aggregation> counts =
        List.of(
            Aggregation.ofStates(new Count(), List.of(width)),
            Aggregation.ofStates(new Count(), List.of(width + 1)));
    Operator rows = plans.build(LogicalUnion.create(sides, true));
    return new RepeatRows(new GroupBy(rows, keys, counts), copies(operation));
  }

  private static LongBinaryOperator copies(SetOp operation) {
    if (operation instanceof Intersect) {
      return operation.all ? Math::min : (left, right) -> Math.min(1, Math.min(left, right));
    }
    return operation.all ? (left, right) -> left - right : (left, right) -> 1 - right;
  }

  private static RelNode counted(RelNode input, long onLeft, long onRight) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>(rex.identityProjects(input.getRowType()));
    columns.add(Constants.of(rex, DataType.BIGINT, onLeft));
    columns.add(Constants.of(rex, DataType.BIGINT, onRight));
    return LogicalProject.create(input, List.of(), columns, (List<String>) null, Set.of());
  }
}
