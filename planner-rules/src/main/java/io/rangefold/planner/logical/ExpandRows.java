package io.rangefold.planner.logical;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Repeats each row once for each value that its generators give, such as the elements of a list.
 * Appends a column for each generator, which is NULL once that has run out, and then one for the
 * values' position from 1.
 */
public final class ExpandRows extends SingleRel {
  /** A guess, since no statistics describe the lengths of lists. */
  public static final double VALUES_PER_ROW = 4;

  private final List<RexCall> generators;
  private final boolean padded;

  /**
   * Makes the operator.
   *
   * @param generators calls whose operators only the host knows, and whose operands are columns
   * @param padded whether a row without values is kept, with NULL in all the new columns
   */
  public ExpandRows(RelNode input, List<RexCall> generators, boolean padded) {
    super(input.getCluster(), input.getCluster().traitSet(), input);
    this.generators = List.copyOf(generators);
    this.padded = padded;
  }

  public List<RexCall> generators() {
    return generators;
  }

  public boolean isPadded() {
    return padded;
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder fields =
        getCluster().getTypeFactory().builder().addAll(input.getRowType().getFieldList());
    for (RexCall generator : generators) {
      fields.add(generator.getOperator().getName(), generator.getType()).nullable(true);
    }
    return fields.add("ordinality", SqlTypeName.BIGINT).nullable(true).uniquify().build();
  }

  @Override
  public String getRelTypeName() {
    return "Expand";
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new ExpandRows(sole(inputs), generators, padded);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("calls", generators).itemIf("type", "left", padded);
  }
}
