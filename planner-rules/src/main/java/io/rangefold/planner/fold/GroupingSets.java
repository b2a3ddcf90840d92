package io.rangefold.planner.fold;

import io.rangefold.planner.join.JoinHost;
import io.rangefold.planner.logical.Shared;
import io.rangefold.planner.logical.WorkTables;
import io.rangefold.planner.plan.Risk;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Makes one plain aggregate of each grouping set, over inputs that are computed once.
 *
 * <pre>
 * Aggregate(ROLLUP(a.g))               UnionAll
 *   Join(a, b)              becomes      Aggregate(by a.g) of Join(Shared a, Shared b)
 *                                        Aggregate() of Join(Shared a, Shared b)
 * </pre>
 */
final class GroupingSets {
  private static final int MAX_SETS = 16;

  private final AggregateOverJoin query;
  private final Aggregate aggregate;
  private final Join shared;

  GroupingSets(AggregateOverJoin query) throws NotFoldable {
    this.query = query;
    aggregate = query.aggregate();
    if (aggregate.getGroupSets().size() > MAX_SETS) {
      throw new NotFoldable("more than " + MAX_SETS + " grouping sets");
    }
    shared = overSharedInputs(query);
  }

  /** The query's join, over inputs that the fold of each set can read. */
  static Join overSharedInputs(AggregateOverJoin query) throws NotFoldable {
    Join join = query.join();
    JoinHost host = query.planner().host();
    if (!host.runsShared()) {
      throw new NotFoldable("grouping sets");
    } else if (WorkTables.areRead(join)) {
      throw new NotFoldable("grouping sets in the step of a recursion");
    } else if (Convention.NONE.equals(host.convention()) && isVolatile(join, new HashSet<>())) {
      // ToLogicalRule may end the sharing, and each set would then see other rows.
      throw new NotFoldable("grouping sets over rows that differ each time");
    }
    List<RelNode> inputs =
        join.getInputs().stream()
            .<RelNode>map(input -> new Shared(input, newSharedId(join)))
            .toList();
    return (Join) join.copy(join.getTraitSet(), inputs);
  }

  /** The plan's own shared nodes count up from 0, so these count down, by the cluster's counter. */
  private static int newSharedId(RelNode node) {
    return -1 - node.getCluster().createCorrel().getId();
  }

  private static boolean isVolatile(RelNode node, Set<RelNode> seen) {
    List<RexNode> calls = new ArrayList<>();
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            calls.add(call);
            return call;
          }
        });
    return Risk.of(calls) == Risk.VOLATILE
        || node.getInputs().stream()
            .map(AggregateOverJoin::logical)
            .anyMatch(input -> seen.add(input) && isVolatile(input, seen));
  }

  /** The aggregate of one set, without the calls of GROUPING. */
  AggregateOverJoin of(ImmutableBitSet set) {
    RelNode input = aggregate.getInput();
    List<AggregateCall> calls =
        aggregate.getAggCallList().stream()
            .filter(call -> !isGrouping(call))
            .map(call -> AggregateOverJoin.retyped(call, input, set))
            .toList();
    return new AggregateOverJoin(
        query.planner(),
        LogicalAggregate.create(input, List.of(), set, null, calls),
        shared,
        query.columns(),
        query.conditions());
  }

  /** The set's rows of the original result, from the result of {@link #of}. */
  RelNode finish(ImmutableBitSet set, RelNode groups) {
    RexBuilder rex = groups.getCluster().getRexBuilder();
    RelDataType row = groups.getRowType();
    List<RexNode> columns = new ArrayList<>();
    for (int key : aggregate.getGroupSet()) {
      columns.add(
          set.get(key)
              ? RexInputRef.of(set.indexOf(key), row)
              : rex.makeNullLiteral(query.columns().get(key).getType()));
    }
    int result = set.cardinality();
    for (AggregateCall call : aggregate.getAggCallList()) {
      columns.add(
          isGrouping(call)
              ? rex.makeExactLiteral(absentKeys(call, set), call.getType())
              : RexInputRef.of(result++, row));
    }
    return query.finish(groups, columns);
  }

  private static BigDecimal absentKeys(AggregateCall grouping, ImmutableBitSet set) {
    long absent = 0;
    for (int key : grouping.getArgList()) {
      absent = absent << 1 | (set.get(key) ? 0 : 1);
    }
    return BigDecimal.valueOf(absent);
  }

  private static boolean isGrouping(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }
}
