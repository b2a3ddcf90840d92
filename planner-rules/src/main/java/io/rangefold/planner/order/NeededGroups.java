package io.rangefold.planner.order;

import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.logical.WorkTables;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Table;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Spares a grouping or a window the rows whose keys the few rows that it is joined to do not have.
 *
 * <pre>
 * Join(a.k = b.k)             Join(a.k = b.k)
 *   a                    =>     Shared a
 *   Aggregate(k)(b)             Aggregate(k)(SemiJoin(a.k = b.k)(b, Shared a))
 * </pre>
 *
 * The semi join goes straight to the keys' table, and so leaves the joins above it as they are.
 */
public final class NeededGroups {
  private static final double MIN_GROUPS_PER_ROW = 4;

  private final Planning planning;
  private final Estimator estimator = new Estimator();

  public NeededGroups(Planning planning) {
    this.planning = planning;
  }

  public Plan apply(Plan plan) {
    planning.checkCancelled();
    Plan thinned = plan instanceof Join join ? thinEitherSide(join) : plan;
    if (plan instanceof FirstMatches first && !first.padsLeft()) {
      thinned = first.of(thinEitherSide(first.pairs()));
    }
    return thinned.mapInputs(this::apply);
  }

  private Join thinEitherSide(Join join) {
    Thinned right = join.type() == JoinRelType.FULL ? null : thin(join, join.left(), join.right());
    if (right != null) {
      return join.with(right.few, right.groups, join.conditions());
    }
    boolean dropsLeft = join.type() == JoinRelType.INNER || join.type() == JoinRelType.SEMI;
    Thinned left = dropsLeft ? thin(join, join.right(), join.left()) : null;
    return left == null ? join : join.with(left.groups, left.few, join.conditions());
  }

  private record Thinned(Plan few, Plan groups) {}

  private @Nullable Thinned thin(Join join, Plan few, Plan groups) {
    Map<Integer, RexNode> keys = new TreeMap<>();
    for (RexNode condition : join.conditions()) {
      Comparison equality = Comparison.of(condition, groups.columns());
      if (equality != null
          && equality.kind() == SqlKind.EQUALS
          && equality.inside() instanceof RexInputRef key
          && !Expressions.columns(equality.outside()).isEmpty()
          && Risk.isSafe(equality.outside())) {
        keys.put(key.getIndex(), equality.outside());
      }
    }
    ImmutableBitSet columns = ImmutableBitSet.of(keys.keySet());
    if (!pays(groups, columns, few) || readsWorkTable(few)) {
      return null;
    }
    Subplan shared = new Subplan(few);
    return new Thinned(shared.read(few.columns()), sink(groups, columns, keys, shared));
  }

  /** Whether some of the keys reach a grouping, and have many more values than the few rows. */
  private boolean pays(Plan plan, ImmutableBitSet keys, Plan few) {
    ImmutableBitSet passing = passing(plan, keys);
    if (passing.isEmpty() || plan instanceof Join) {
      return false;
    }
    Plan input = plan.inputs().get(0);
    return (plan instanceof Aggregate || plan instanceof Window)
        ? MIN_GROUPS_PER_ROW * estimator.of(few).rows() < estimator.of(input).groups(passing)
        : pays(input, passing, few);
  }

  /** The keys by which rows may as well be dropped from an operator's input as from its output. */
  private static ImmutableBitSet passing(Plan plan, ImmutableBitSet keys) {
    if (plan instanceof Aggregate aggregate && aggregate.sets().size() == 1) {
      return keys.intersect(aggregate.sets().get(0));
    } else if (plan instanceof Window window) {
      return keys.intersect(window.partitionKeys());
    }
    return plan instanceof Compute || plan instanceof Filter
        ? keys.except(plan.defines())
        : ImmutableBitSet.of();
  }

  private Plan sink(Plan plan, ImmutableBitSet keys, Map<Integer, RexNode> partners, Subplan few) {
    if (plan instanceof Join join && join.type() != JoinRelType.FULL) {
      ImmutableBitSet ofLeft = keys.intersect(join.left().columns());
      if (!ofLeft.isEmpty()) {
        return join.with(sink(join.left(), ofLeft, partners, few), join.right(), join.conditions());
      } else if (join.type() == JoinRelType.INNER) {
        return join.with(join.left(), sink(join.right(), keys, partners, few), join.conditions());
      }
    }
    ImmutableBitSet passing = passing(plan, keys);
    boolean isScan = plan instanceof Filter filter && filter.input() instanceof Table;
    return passing.isEmpty() || isScan
        ? semiJoin(plan, keys, partners, few)
        : plan.mapInputs(input -> sink(input, passing, partners, few));
  }

  private Plan semiJoin(
      Plan plan, ImmutableBitSet keys, Map<Integer, RexNode> partners, Subplan few) {
    List<RexNode> values = keys.asList().stream().map(partners::get).toList();
    List<Integer> read = Expressions.columns(values).asList();
    Projected copy = few.readAgain(read, planning);
    Map<Integer, RexNode> renamed = new HashMap<>();
    for (int i = 0; i < read.size(); i++) {
      renamed.put(read.get(i), planning.ref(copy.columns().get(i)));
    }
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode value : Expressions.replace(values, renamed)) {
      RexNode key = planning.ref(keys.nth(conditions.size()));
      conditions.add(planning.call(SqlStdOperatorTable.EQUALS, key, value));
    }
    return new Join(JoinRelType.SEMI, plan, copy.plan(), conditions);
  }

  /** Such rows change from step to step of a recursion, and cannot be shared. */
  private static boolean readsWorkTable(Plan plan) {
    if (plan instanceof Table table) {
      return WorkTables.areRead(table.source());
    }
    return plan instanceof Reuse reuse
        ? readsWorkTable(reuse.subplan().plan())
        : plan.inputs().stream().anyMatch(NeededGroups::readsWorkTable);
  }
}
