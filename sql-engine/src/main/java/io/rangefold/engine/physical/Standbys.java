package io.rangefold.engine.physical;

import io.rangefold.planner.fold.StandbyFold;
import io.rangefold.planner.join.EngineHost;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.join.PairJoinOperator;
import io.rangefold.runtime.join.Standby;
import io.rangefold.runtime.match.Side;
import java.util.IdentityHashMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;

/** Builds the folds that stand by for the aggregates of one plan, and wires them to their joins. */
final class Standbys {
  private final PlanBuilder plans;
  private final IdentityHashMap<PairJoin, Pending> joins = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, Operator> inputs = new IdentityHashMap<>();

  private record Pending(StandbyFold planned, Standby standby) {}

  Standbys(PlanBuilder plans) {
    this.plans = plans;
  }

  /** The operator of an aggregate, with a fold standing by if it needs one. */
  Operator translate(Aggregate aggregate) {
    StandbyFold planned = StandbyFold.of(aggregate, EngineHost.INSTANCE);
    if (planned == null) {
      return AggregateTranslator.translate(aggregate, plans);
    }
    Standby standby = new Standby("folded");
    joins.put(planned.join(), new Pending(planned, standby));
    Operator groups = AggregateTranslator.translate(aggregate, plans);
    return standby.either(groups, plans.build(planned.fold()));
  }

  /** A join's operator, which may give way if a fold stands by for it. */
  Operator watch(PairJoin node, Operator operator) {
    Pending pending = joins.remove(node);
    if (pending == null) {
      return operator;
    }
    PairJoinOperator join = (PairJoinOperator) operator;
    for (Side side : Side.values()) {
      RelNode input = pending.planned.inputs().get(side == Side.LEFT ? 0 : 1);
      // The join has appended its computed keys to the rows.
      Operator rows = pending.standby.input(side, join.inputs().get(side).types());
      inputs.put(input, plans.project(rows, ((Project) input).getProjects()));
    }
    return pending.standby.watch(join);
  }

  /** The operator of a node that stands for a join's input within a fold; null for any other. */
  @Nullable Operator input(RelNode node) {
    return inputs.get(node);
  }
}
