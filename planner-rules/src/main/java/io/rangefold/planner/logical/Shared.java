package io.rangefold.planner.logical;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * One use of rows that are computed once in an execution, as a CTE's are. Nodes of one plan that
 * have the same id have equal inputs.
 */
public final class Shared extends SingleRel {
  private final int sharedId;
  private final boolean materialized;

  public Shared(RelNode input, int sharedId) {
    this(input, sharedId, false);
  }

  public Shared(RelNode input, int sharedId, boolean materialized) {
    super(input.getCluster(), input.getCluster().traitSet(), input);
    this.sharedId = sharedId;
    this.materialized = materialized;
  }

  /** Whether the query asks that the rows be computed as they are written, whoever reads them. */
  public boolean isMaterialized() {
    return materialized;
  }

  public int sharedId() {
    return sharedId;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Shared(sole(inputs), sharedId, materialized);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("id", sharedId);
  }
}
