package io.rangefold.planner.rank;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;

import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Extremes;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.SameRows;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the pairs of a join where a query keeps those that have their group's least or greatest
 * value, so that {@link RankedPairs} can leave the others out.
 *
 * <pre>
 * Join(k = k', x = m)
 *   pairs                                          Filter(n &lt;= 1, k and x are not NULL)
 *   Aggregate(k': m = MAX(x'))(pairs)        =>      Window(n = RANK() by k, ordered by x DESC)
 *                                                      pairs
 * Filter(x = m)
 *   Window(m = MAX(x) by k)(pairs)           =>    the same, but k may be NULL
 * </pre>
 *
 * If the join needs more of the aggregate than that, both stay, and only the pairs that it reads
 * are ranked. Rows that are no pairs are left as they are, since grouping is quicker than ranking.
 */
public final class GroupExtremes {
  private final Planning planning;

  public GroupExtremes(Planning planning) {
    this.planning = planning;
  }

  public Plan apply(Plan plan) {
    planning.checkCancelled();
    Plan rewritten = plan.mapInputs(this::apply);
    Plan ranked = null;
    if (rewritten instanceof Filter filter && filter.input() instanceof Window window) {
      ranked = comparedWithWindow(window, filter.conditions());
    } else if (rewritten instanceof Join join) {
      ranked = ofJoin(join);
    }
    return ranked == null ? rewritten : ranked;
  }

  private @Nullable Plan comparedWithWindow(Window window, List<RexNode> conditions) {
    if (window.calls().size() != 1 || !window.coversPartitions()) {
      return null;
    }
    RexOver call = window.calls().values().iterator().next();
    TopK top = Extremes.rowsAt(call.getOperator(), call.getOperands());
    if (top == null) {
      return null;
    }
    ExtremeRows rows = new ExtremeRows(window.input(), window.partitionKeys(), top);
    return replacing(new Groups(rows, Map.of(window.defines().nth(0), rows.value())), conditions);
  }

  private @Nullable Plan ofJoin(Join join) {
    return switch (join.type()) {
      case ANTI -> new UnbeatenPairs(planning).of(join.left(), join.right(), join.conditions());
      case SEMI -> joinedBack(join, join.left(), join.right());
      case LEFT -> joinedBack(join, join.right(), join.left());
      case INNER -> {
        Plan ranked = joinedBack(join, join.left(), join.right());
        yield ranked != null ? ranked : joinedBack(join, join.right(), join.left());
      }
      default -> null;
    };
  }

  /**
   * Some groups, by way of the rows at their extremes.
   *
   * @param values for each key of a group and for its extreme, the same value in those rows
   */
  private record Groups(ExtremeRows rows, Map<Integer, RexNode> values) {}

  /** One input of a join has the rows, and the other perhaps their groups. */
  private @Nullable Plan joinedBack(Join join, Plan input, Plan other) {
    List<Aggregate> aggregates = new ArrayList<>();
    Plans.forEach(
        other,
        operator -> {
          if (operator instanceof Aggregate aggregate
              && join.uses().intersects(aggregate.defines())) {
            aggregates.add(aggregate);
          }
        });
    for (Aggregate aggregate : aggregates) {
      for (int call : aggregate.defines().intersect(join.uses())) {
        Plan rewritten = joinedBack(join, input, aggregate, call);
        if (rewritten != null) {
          return rewritten;
        }
      }
    }
    return null;
  }

  private @Nullable Plan joinedBack(Join join, Plan input, Aggregate aggregate, int call) {
    Groups groups = groups(input, aggregate, call);
    List<RexNode> filters = List.of();
    if (groups == null && input instanceof Filter filter) {
      groups = groups(filter.input(), aggregate, call);
      filters = filter.conditions();
    }
    if (groups == null) {
      return null;
    } else if (join.type() != JoinRelType.LEFT
        && aggregate.calls().size() == 1
        && join.inputs().contains(aggregate)) {
      return replacing(groups, Expressions.concat(filters, join.conditions()));
    }
    List<RexNode> conditions = planning.canonical(join.conditions());
    boolean atExtremes =
        groups.values.entrySet().stream()
            .allMatch(each -> conditions.contains(compare(EQUALS, each)));
    if (!atExtremes || !groups.rows.arePairs(planning)) {
      return null;
    }
    Plan fewer = groups.rows.ranked(filters, planning);
    return join.mapInputs(each -> each == input ? fewer : each);
  }

  /** Returns null unless an aggregate groups the same rows, and its call is a MIN or MAX. */
  private @Nullable Groups groups(Plan rows, Aggregate aggregate, int call) {
    TopK own = Extremes.rowsAt(Objects.requireNonNull(aggregate.calls().get(call)), planning);
    Map<Integer, RexNode> twins = SameRows.twins(rows, aggregate.input(), planning);
    if (own == null || twins == null || aggregate.sets().size() != 1 || aggregate.isGlobal()) {
      return null;
    }
    ImmutableBitSet read = aggregate.keys().union(Expressions.columns(own.values()));
    if (!twins.keySet().containsAll(read.asSet())) {
      return null;
    }
    Map<Integer, RexNode> values = new HashMap<>(twins);
    values.keySet().retainAll(aggregate.keys().asSet());
    ImmutableBitSet keys = Expressions.columns(List.copyOf(values.values()));
    ExtremeRows extremes =
        new ExtremeRows(rows, keys, own.mapValues(value -> Expressions.replace(value, twins)));
    values.put(call, extremes.value());
    return new Groups(extremes, values);
  }

  /**
   * The rows at the extremes that meet the conditions, with the columns of their groups. Returns
   * null unless the conditions say that each of those equals its value in the row.
   */
  private @Nullable Plan replacing(Groups groups, List<RexNode> conditions) {
    List<RexNode> remaining = new ArrayList<>(planning.canonical(conditions));
    for (Map.Entry<Integer, RexNode> entry : groups.values.entrySet()) {
      if (remaining.remove(compare(EQUALS, entry))) {
        remaining.add(0, planning.call(IS_NOT_NULL, entry.getValue()));
      } else if (!remaining.remove(compare(IS_NOT_DISTINCT_FROM, entry))) {
        return null;
      }
    }
    return groups.rows.arePairs(planning)
        ? Compute.of(
            groups.rows.ranked(Expressions.replace(remaining, groups.values), planning),
            groups.values)
        : null;
  }

  private RexNode compare(SqlOperator equality, Map.Entry<Integer, RexNode> value) {
    return planning.call(equality, planning.ref(value.getKey()), value.getValue());
  }
}
