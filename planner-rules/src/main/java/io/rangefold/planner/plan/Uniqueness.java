package io.rangefold.planner.plan;

import io.rangefold.planner.logical.TableStatistics;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Proves from declared keys and from a plan's shape that rows do not repeat. */
public final class Uniqueness {
  private Uniqueness() {}

  public static boolean isExactlyOneRow(Plan plan) {
    if (plan instanceof Compute
        || (plan instanceof Sort sort && !sort.dropsRows())
        || (plan instanceof Positional operation && operation.isAttempt())) {
      return isExactlyOneRow(plan.inputs().get(0));
    }
    return (plan instanceof Aggregate aggregate && aggregate.isGlobal())
        || (plan instanceof Table table && table.isOneRow());
  }

  /** Whether a left row of a join has at most one match. */
  public static boolean matchesAtMostOnce(Join join) {
    return isUnique(join.right(), fixed(join.conditions(), join.right()));
  }

  /**
   * Whether no two rows agree on the columns, NULL agreeing with NULL. With no columns, whether
   * there is at most one row.
   */
  public static boolean isUnique(Plan plan, ImmutableBitSet columns) {
    if (plan instanceof Table table) {
      TableStatistics statistics = table.statistics();
      return table.isOneRow()
          || (statistics != null
              && statistics.keys().stream()
                  .anyMatch(key -> columns.contains(key.shift(table.firstColumn()))));
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate.sets().size() == 1 && columns.contains(aggregate.sets().get(0));
    } else if (plan instanceof Filter filter) {
      return isUnique(filter.input(), columns.union(fixed(filter.conditions(), filter.input())));
    } else if (plan instanceof Join join) {
      return join.type() != JoinRelType.FULL
          && (!join.type().projectsRight() || matchesAtMostOnce(join))
          && isUnique(join.left(), columns);
    } else if (plan instanceof FirstMatches first) {
      return !first.padsLeft()
          && first.matchesAtMostOnce()
          && isUnique(first.pairs().left(), columns);
    } else if (plan instanceof Expand expand) {
      return columns.get(expand.position()) && isUnique(expand.input(), columns);
    } else if (plan instanceof Sort sort && sort.maxRows() <= 1) {
      return true;
    } else if (plan instanceof Positional operation && operation.isAttempt()) {
      return isUnique(plan.inputs().get(0), ImmutableBitSet.of());
    }
    return !(plan instanceof Positional || plan instanceof Reuse)
        && isUnique(plan.inputs().get(0), columns);
  }

  /** The columns of a plan that the conditions make equal to a value from outside it. */
  private static ImmutableBitSet fixed(List<RexNode> conditions, Plan plan) {
    ImmutableBitSet own = plan.columns();
    ImmutableBitSet.Builder fixed = ImmutableBitSet.builder();
    for (RexNode condition : conditions) {
      Comparison comparison = Comparison.of(condition, own);
      if (comparison != null
          && comparison.isEquality()
          && comparison.inside() instanceof RexInputRef ref
          && Risk.of(comparison.outside()) != Risk.VOLATILE) {
        fixed.set(ref.getIndex());
      }
    }
    return fixed.build();
  }
}
