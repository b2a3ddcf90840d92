package io.rangefold.planner.order;

import io.rangefold.planner.convert.Importer;
import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.logical.TableStatistics;
import io.rangefold.planner.plan.Evaluation;
import io.rangefold.planner.plan.Planning;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** The optimiser's guess at how many rows a tree of logical operators gives. */
public final class RowCounts {
  /** A plan that is only measured needs no folding, and any operators will do for its checks. */
  private static final Evaluation NEVER_RUN =
      new Evaluation(
          (rex, constants, reduced) -> reduced.addAll(constants),
          SqlStdOperatorTable.IS_NOT_NULL,
          SqlStdOperatorTable.IS_NOT_NULL,
          SqlStdOperatorTable.IS_NOT_NULL,
          SqlStdOperatorTable.IS_NOT_FALSE);

  private RowCounts() {}

  /** At least one. Takes time in proportion to the size of the tree. */
  public static double estimate(RelNode node) {
    Planning planning = new Planning(node.getCluster(), NEVER_RUN, () -> {});
    return new Estimator().of(new Importer(planning).convert(node).plan()).rows();
  }

  /** Whether every table in the tree knows something of its values. Others' keys look unique. */
  public static boolean isMeasured(RelNode node) {
    return isMeasured(node, new HashSet<>());
  }

  private static boolean isMeasured(RelNode node, Set<Integer> seen) {
    if (!(node instanceof TableScan scan)) {
      return !seen.add(node.getId())
          || node.getInputs().stream().allMatch(input -> isMeasured(input, seen));
    }
    TableStatistics statistics = scan.getTable().unwrap(TableStatistics.class);
    return statistics != null
        && IntStream.range(0, scan.getRowType().getFieldCount())
            .anyMatch(column -> !Double.isNaN(statistics.column(column).distinct()));
  }
}
