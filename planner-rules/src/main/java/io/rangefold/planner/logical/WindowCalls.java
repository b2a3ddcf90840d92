package io.rangefold.planner.logical;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexOver;

/**
 * Appends a column for each of some window calls that have the same PARTITION BY and ORDER BY. Keys
 * are input references; operands and frame offsets are input references or constants.
 */
public final class WindowCalls extends SingleRel {
  private final List<RexOver> calls;

  public WindowCalls(RelNode input, List<RexOver> calls) {
    super(input.getCluster(), input.getCluster().traitSet(), input);
    this.calls = List.copyOf(calls);
  }

  public List<RexOver> calls() {
    return calls;
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder fields =
        getCluster().getTypeFactory().builder().addAll(input.getRowType().getFieldList());
    for (RexOver call : calls) {
      fields.add(call.getOperator().getName(), call.getType());
    }
    return fields.uniquify().build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new WindowCalls(sole(inputs), calls);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("calls", calls);
  }
}
