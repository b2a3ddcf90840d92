package io.rangefold.planner.logical;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Defers a failure. The result is the input's rows with a NULL appended or, if a value makes the
 * input fail, one row of NULLs with the error appended as text. The input must read no work table.
 */
public final class Attempt extends SingleRel {
  public Attempt(RelNode input) {
    super(input.getCluster(), input.getCluster().traitSet(), input);
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder fields = getCluster().getTypeFactory().builder();
    input.getRowType().getFieldList().forEach(field -> fields.add(field).nullable(true));
    return fields.add("error", SqlTypeName.VARCHAR).nullable(true).uniquify().build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Attempt(sole(inputs));
  }
}
