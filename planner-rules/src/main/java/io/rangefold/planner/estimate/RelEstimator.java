package io.rangefold.planner.estimate;

import io.rangefold.planner.logical.ExpandRows;
import io.rangefold.planner.logical.RowId;
import io.rangefold.planner.logical.Shared;
import io.rangefold.planner.logical.TopKJoin;
import io.rangefold.planner.logical.WindowCalls;
import io.rangefold.planner.plan.Sort;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.Converter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Applies the formulas of {@link Estimator} to Calcite's operators, whose columns are positions.
 * Each estimate is kept in the metadata query's cache, which a planner clears when a node changes.
 */
record RelEstimator(RelMetadataQuery metadata) {
  /** The keys of the cache. */
  private enum Kept {
    ESTIMATE,
    HAS_STATISTICS
  }

  Estimate of(RelNode node) {
    if (metadata.map.get(node, Kept.ESTIMATE) instanceof Estimate known) {
      return known;
    }
    // A Volcano planner's graph can have cycles, which end at this entry.
    metadata.map.put(node, Kept.ESTIMATE, Estimate.ofUnknownColumns(1));
    Estimate estimate = derive(node).cached();
    metadata.map.put(node, Kept.ESTIMATE, estimate);
    return estimate;
  }

  /** Whether every table beneath counts some column's values. Without that, keys look unique. */
  boolean hasStatistics(RelNode node) {
    if (metadata.map.get(node, Kept.HAS_STATISTICS) instanceof Boolean known) {
      return known;
    }
    metadata.map.put(node, Kept.HAS_STATISTICS, true);
    boolean counted =
        node.stripped() instanceof TableScan scan
            ? IntStream.range(0, width(scan)).anyMatch(i -> of(scan).columns().apply(i).counted())
            : node.stripped().getInputs().stream().allMatch(this::hasStatistics);
    metadata.map.put(node, Kept.HAS_STATISTICS, counted);
    return counted;
  }

  private Estimate derive(RelNode node) {
    if (!node.equals(node.stripped())) {
      return of(node.stripped());
    } else if (node instanceof TableScan || node instanceof Values) {
      return Estimator.ofTable(node);
    } else if (node instanceof TopKJoin join) {
      return JoinSize.ofFirst(
          join.top().maxMatches(),
          join.getJoinType(),
          ofJoin(join),
          of(join.getLeft()),
          of(join.getRight()));
    } else if (node instanceof Join join) {
      return ofJoin(join);
    } else if (node instanceof Filter filter) {
      return Estimator.filtered(of(filter.getInput()), conjuncts(filter.getCondition()));
    } else if (node instanceof Project project) {
      return projected(of(project.getInput()), project.getProjects());
    } else if (node instanceof Calc calc) {
      return ofCalc(of(calc.getInput()), calc.getProgram());
    } else if (node instanceof Aggregate aggregate) {
      Estimate input = of(aggregate.getInput());
      double rows = aggregate.getGroupSets().stream().mapToDouble(input::groups).sum();
      return passing(input, aggregate.getGroupSet(), rows);
    }
    return ofOther(node);
  }

  private Estimate ofOther(RelNode node) {
    if (node instanceof Union) {
      return Estimate.ofUnknownColumns(
          node.getInputs().stream().mapToDouble(input -> of(input).rows()).sum());
    } else if (node instanceof SetOp || node instanceof RepeatUnion) {
      return Estimate.ofUnknownColumns(of(node.getInput(0)).rows());
    } else if (node instanceof org.apache.calcite.rel.core.Sort sort) {
      Estimate input = of(sort.getInput());
      return new Estimate(Math.min(input.rows(), Sort.maxRows(sort.fetch)), input.columns());
    } else if (node instanceof ExpandRows expand) {
      Estimate input = of(expand.getInput());
      double rows = input.rows() * ExpandRows.VALUES_PER_ROW;
      return passing(input, ImmutableBitSet.range(width(expand.getInput())), rows);
    } else if (node instanceof Shared
        || node instanceof RowId
        || node instanceof WindowCalls
        || node instanceof Converter) {
      Estimate input = of(node.getInput(0));
      return passing(input, ImmutableBitSet.range(width(node.getInput(0))), input.rows());
    }
    return Estimate.ofUnknownColumns(node.estimateRowCount(metadata));
  }

  private Estimate ofJoin(Join join) {
    int leftWidth = width(join.getLeft());
    int width = leftWidth + width(join.getRight());
    Estimate left = of(join.getLeft());
    Estimate right = of(join.getRight()).numberedAs(ImmutableBitSet.range(leftWidth, width));
    List<RexNode> conditions = conjuncts(join.getCondition());
    JoinRelType type = join.getJoinType();
    if (type == JoinRelType.RIGHT) {
      return JoinSize.of(
          JoinRelType.LEFT, right, ImmutableBitSet.range(leftWidth, width), left, conditions);
    }
    ImmutableBitSet leftColumns = ImmutableBitSet.range(leftWidth);
    Estimate pairs = JoinSize.of(type, left, leftColumns, right, conditions);
    return type.projectsRight() ? pairs : passing(pairs, leftColumns, pairs.rows());
  }

  private static Estimate ofCalc(Estimate input, RexProgram program) {
    RexLocalRef test = program.getCondition();
    Estimate rows =
        test == null ? input : Estimator.filtered(input, conjuncts(program.expandLocalRef(test)));
    return projected(rows, program.expandList(program.getProjectList()));
  }

  private static Estimate projected(Estimate input, List<RexNode> values) {
    return new Estimate(input.rows(), column -> input.of(values.get(column)));
  }

  /** The estimate of rows that begin with some columns of an input, and go on with new ones. */
  private static Estimate passing(Estimate input, ImmutableBitSet columns, double rows) {
    return new Estimate(
        rows,
        column ->
            column < columns.cardinality()
                ? input.columns().apply(columns.nth(column))
                : ColumnEstimate.unknown(rows));
  }

  private static List<RexNode> conjuncts(RexNode condition) {
    return RelOptUtil.conjunctions(
        condition.isA(SqlKind.IS_TRUE) ? ((RexCall) condition).getOperands().get(0) : condition);
  }

  private static int width(RelNode node) {
    return node.getRowType().getFieldCount();
  }
}
