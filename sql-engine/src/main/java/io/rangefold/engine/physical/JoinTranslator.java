package io.rangefold.engine.physical;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.DeclaredAggregate;
import io.rangefold.engine.type.Types;
import io.rangefold.lowering.ExpressionHost;
import io.rangefold.lowering.JoinLowering;
import io.rangefold.lowering.Narrowed;
import io.rangefold.planner.fold.RangeAggregateJoin;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.plan.UnlessFails;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.match.Bound;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Builds the operators of joins, by giving {@link JoinLowering} the engine's expressions. */
record JoinTranslator(PlanBuilder plans, RexBuilder rex) implements ExpressionHost {
  Operator translate(RangeAggregateJoin join) {
    return new JoinLowering(this).lower(join).over(inputs(join));
  }

  Operator translate(PairJoin join) {
    return translate(join, ImmutableBitSet.range(join.getRowType().getFieldCount()).asList());
  }

  /** The operator of a projection directly above a join, which takes only the columns in use. */
  Operator translate(Project project, PairJoin join) {
    Narrowed used = Narrowed.of(project.getProjects());
    return plans.project(plans.measured(join, translate(join, used.fields())), used.expressions());
  }

  private Operator translate(PairJoin join, List<Integer> fields) {
    return join.getJoinType() == JoinRelType.SEMI && join.getCondition().isAlwaysTrue()
        ? ifAnyRow(join, fields)
        : plans
            .standbys()
            .watch(join, new JoinLowering(this).lower(join, fields).over(inputs(join)));
  }

  /** The left input is not started if the right is empty. The guards of subqueries rely on that. */
  private Operator ifAnyRow(PairJoin join, List<Integer> fields) {
    Operator left =
        plans.project(
            plans.build(join.getLeft()),
            fields.stream()
                .<RexNode>map(field -> RexInputRef.of(field, join.getRowType()))
                .toList());
    Operator right = plans.build(join.getRight());
    return new Deferred(
        left.types(),
        query -> {
          try (OrderedReader rows = new OrderedReader(query, right.open(query))) {
            return rows.next() != null ? left : ConstantRows.empty(left.types());
          }
        });
  }

  private Sides<Operator> inputs(BiRel join) {
    return new Sides<>(plans.build(join.getLeft()), plans.build(join.getRight()));
  }

  @Override
  public DataType type(RelDataType type) {
    return Types.toDataType(type);
  }

  @Override
  public Projection projection(List<RexNode> expressions) {
    return plans.projection(expressions);
  }

  @Override
  public Condition condition(RexNode condition) {
    return plans.condition(condition);
  }

  @Override
  public AggregateFunction aggregate(
      SqlAggFunction function, List<DataType> arguments, RelDataType type) {
    return DeclaredAggregate.merging(function, arguments, type(type));
  }

  @Override
  public OrderStatistic quantile(AggregateCall call, List<DataType> arguments) {
    return AggregateCalls.quantile(call, arguments);
  }

  @Override
  public RexNode unlessFails(RexNode test) {
    return UnlessFails.of(rex, test);
  }

  @Override
  public @Nullable BigDecimal constant(RexNode addend) {
    Object value = Constants.isConstant(addend) ? Constants.value(addend) : null;
    if (value instanceof Interval interval) {
      return Bound.Exact.micros(interval.highWord(), interval.micros());
    }
    return value instanceof Number ? new BigDecimal(value.toString()) : null;
  }
}
