package io.rangefold.planner.logical;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/** Appends a BIGINT that differs from row to row within one execution. */
public final class RowId extends SingleRel {
  public RowId(RelNode input) {
    super(input.getCluster(), input.getCluster().traitSet(), input);
  }

  @Override
  protected RelDataType deriveRowType() {
    return getCluster()
        .getTypeFactory()
        .builder()
        .addAll(input.getRowType().getFieldList())
        .add("row_id", SqlTypeName.BIGINT)
        .uniquify()
        .build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RowId(sole(inputs));
  }
}
