package io.rangefold.planner.estimate;

import io.rangefold.planner.logical.ExpandRows;
import io.rangefold.planner.logical.TableStatistics;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expand;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Table;
import io.rangefold.planner.plan.Uniqueness;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Guesses the size of plans, and remembers its guesses. A column is looked at only on demand. */
public final class Estimator {
  private static final double UNKNOWN_TABLE_ROWS = 1000;

  private final IdentityHashMap<Plan, Estimate> known = new IdentityHashMap<>();
  private final boolean pessimistic;

  public Estimator() {
    this(false);
  }

  private Estimator(boolean pessimistic) {
    this.pessimistic = pessimistic;
  }

  /**
   * An estimator for choices that a wrong guess would make quadratic. It takes filters and bounds
   * to keep every row; see also {@link JoinSize#pessimistic}.
   */
  public static Estimator pessimistic() {
    return new Estimator(true);
  }

  public Estimate of(Plan plan) {
    Estimate estimate = known.get(plan);
    if (estimate == null) {
      estimate = derive(plan).cached();
      known.put(plan, estimate);
    }
    return estimate;
  }

  private Estimate derive(Plan plan) {
    if (plan instanceof Table table) {
      return ofTable(table.source()).numberedAs(table.defines());
    } else if (plan instanceof Reuse reuse) {
      Estimate shared = of(reuse.subplan().plan());
      return new Estimate(
          shared.rows(),
          column -> shared.columns().apply(reuse.sources().getOrDefault(column, column)));
    }
    Estimate input = of(plan.inputs().get(0));
    if (plan instanceof Join join) {
      ImmutableBitSet left = join.left().columns();
      return pessimistic && !Uniqueness.matchesAtMostOnce(join)
          ? JoinSize.pessimistic(join.type(), input, left, of(join.right()), join.conditions())
          : JoinSize.of(join.type(), input, left, of(join.right()), join.conditions());
    } else if (plan instanceof FirstMatches first) {
      Join pairs = first.pairs();
      return JoinSize.ofFirst(
          first.top().maxMatches(), pairs.type(), of(pairs), input, of(pairs.right()));
    } else if (plan instanceof Filter filter) {
      return pessimistic ? input : filtered(input, filter.conditions());
    } else if (plan instanceof Compute compute) {
      return new Estimate(
          input.rows(),
          column ->
              compute.definitions().containsKey(column)
                  ? input.of(compute.definitions().get(column))
                  : input.columns().apply(column));
    }
    double rows = rows(plan, input);
    ImmutableBitSet made = plan.defines();
    return new Estimate(
        rows,
        column -> made.get(column) ? ColumnEstimate.unknown(rows) : input.columns().apply(column));
  }

  private double rows(Plan plan, Estimate input) {
    if (plan instanceof Aggregate aggregate) {
      return aggregate.sets().stream().mapToDouble(input::groups).sum();
    } else if (plan instanceof Sort sort) {
      return Math.min(input.rows(), sort.maxRows());
    } else if (plan instanceof Expand) {
      return input.rows() * ExpandRows.VALUES_PER_ROW;
    } else if (plan instanceof Positional operation && operation.operator() instanceof Union) {
      return plan.inputs().stream().mapToDouble(branch -> of(branch).rows()).sum();
    }
    return input.rows();
  }

  /** The estimate of a scan or a list of values, with its columns numbered from 0. */
  static Estimate ofTable(RelNode source) {
    TableStatistics statistics = Table.statistics(source);
    if (statistics == null) {
      return Estimate.ofUnknownColumns(declaredRows(source));
    }
    double rows = Math.max(1, statistics.rowCount());
    return new Estimate(rows, column -> ColumnEstimate.of(statistics.column(column), rows));
  }

  /** A table of another Calcite project may give its size in Calcite's way. */
  private static double declaredRows(RelNode source) {
    if (source instanceof Values values) {
      return values.getTuples().size();
    }
    return Optional.ofNullable(source.getTable())
        .flatMap(table -> table.maybeUnwrap(AbstractTable.class))
        .map(table -> table.getStatistic().getRowCount())
        .orElse(UNKNOWN_TABLE_ROWS);
  }

  /** The estimate of the rows that meet the conditions. */
  public static Estimate filtered(Estimate input, List<RexNode> conditions) {
    Selectivity selectivity = new Selectivity(input);
    IntFunction<ColumnEstimate> columns =
        column -> {
          ImmutableBitSet only = ImmutableBitSet.of(column);
          List<RexNode> own =
              conditions.stream().filter(c -> Expressions.columns(c).equals(only)).toList();
          ColumnEstimate before = input.columns().apply(column);
          return before.withDistinct(before.distinct() * selectivity.ofAll(own));
        };
    return new Estimate(input.rows() * selectivity.ofAll(conditions), columns);
  }
}
