package io.rangefold.planner.plan;

import io.rangefold.planner.logical.TableStatistics;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A table scan or a list of values, whose fields are numbered from {@code firstColumn}. */
public record Table(RelNode source, int firstColumn) implements Plan {
  public @Nullable TableStatistics statistics() {
    return statistics(source);
  }

  public static @Nullable TableStatistics statistics(RelNode source) {
    RelOptTable table = source.getTable();
    return table == null ? null : table.unwrap(TableStatistics.class);
  }

  /** Whether a plan is a scan that can be made again in place of storing its rows. */
  public static boolean isRepeatable(Plan plan) {
    if (!(plan instanceof Table table)) {
      return false;
    }
    TableStatistics statistics = table.statistics();
    return statistics == null || statistics.isRepeatable();
  }

  boolean isOneRow() {
    return source instanceof Values values && values.getTuples().size() == 1;
  }

  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return this;
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.range(firstColumn, firstColumn + source.getRowType().getFieldCount());
  }
}
