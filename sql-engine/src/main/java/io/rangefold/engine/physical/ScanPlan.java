package io.rangefold.engine.physical;

import io.rangefold.engine.catalog.AddressedTable;
import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A table scan together with the filters and choices of columns directly above it, which become one
 * operator. The operator finds its table anew in each execution, and so holds no data.
 *
 * @param columns the table's columns that make up the output
 * @param conditions over the table's columns, in the order in which they apply
 */
record ScanPlan(TableScan scan, List<Integer> columns, List<RexNode> conditions) {
  /** The scan that a node amounts to, or null if it is more than that. */
  static @Nullable ScanPlan of(RelNode node) {
    if (node instanceof TableScan scan && scan.getTable().unwrap(ScannableTable.class) != null) {
      int width = scan.getRowType().getFieldCount();
      return new ScanPlan(scan, IntStream.range(0, width).boxed().toList(), List.of());
    } else if (node instanceof Filter filter) {
      ScanPlan input = of(filter.getInput());
      return input == null ? null : input.filter(filter.getCondition());
    } else if (node instanceof Project project
        && project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
      ScanPlan input = of(project.getInput());
      return input == null
          ? null
          : input.select(
              project.getProjects().stream().map(ref -> ((RexInputRef) ref).getIndex()).toList());
    }
    return null;
  }

  private ScanPlan select(List<Integer> outputs) {
    return new ScanPlan(scan, outputs.stream().map(columns::get).toList(), conditions);
  }

  Operator translate(PlanBuilder plans) {
    List<RexNode> all = scan.getCluster().getRexBuilder().identityProjects(scan.getRowType());
    return translate(
        columns, extractionsFor(columns.stream().map(all::get).toList(), plans), plans);
  }

  /**
   * Computes expressions over the output, for which it reads no more than they need.
   *
   * @param measure is given the scan's own operator
   */
  Operator project(List<RexNode> expressions, UnaryOperator<Operator> measure, PlanBuilder plans) {
    List<RexNode> overTable = Expressions.renumber(expressions, columns::get);
    ScanExtractions extractions = extractionsFor(overTable, plans);
    List<RexNode> rest = overTable.stream().map(extractions::replaceIn).toList();
    List<Integer> used = Expressions.columns(rest).toList();
    return plans.project(
        measure.apply(translate(used, extractions, plans)),
        Expressions.renumber(rest, used::indexOf));
  }

  private ScanExtractions extractionsFor(List<RexNode> outputs, PlanBuilder plans) {
    return new ScanExtractions(scan, Expressions.concat(outputs, conditions), plans);
  }

  private Operator translate(
      List<Integer> outputs, ScanExtractions extractions, PlanBuilder plans) {
    ScannableTable table = scan.getTable().unwrapOrThrow(ScannableTable.class);
    Function<Query, ScannableTable> bound =
        plans.binding(table instanceof AddressedTable addressed ? addressed.table() : table);
    Function<Query, List<ColumnBound>> hints = ScanHints.of(scan, conditions, plans);
    List<ScanFilter> filters =
        tests().stream().map(each -> compile(extractions.replaceIn(each), plans)).toList();
    List<ScanFilter> partitionFilters =
        new PartitionFilters(
                scan.getCluster().getRexBuilder(), ImmutableBitSet.of(table.partitionColumns()))
            .impliedBy(conditions).stream().map(each -> compile(each, plans)).toList();
    table.expectScan(partitionFilters);
    List<Extraction> parts = extractions.list();
    if (table.isRemote()) {
      List<Integer> read = filters.isEmpty() ? outputs : ScanFilter.columnsRead(outputs, filters);
      plans
          .remoteQueries()
          .put(scan, query -> bound.apply(query).remoteSql(read, hints.apply(query)));
    }
    return new Deferred(
        types(outputs, parts),
        query ->
            bound.apply(query).scan(outputs, hints.apply(query), filters, partitionFilters, parts));
  }

  private ScanPlan filter(RexNode condition) {
    List<RexNode> all = new ArrayList<>(conditions);
    all.add(Expressions.renumber(condition, columns::get));
    return new ScanPlan(scan, columns, all);
  }

  /**
   * The conjuncts in order, with those that may move and read the same columns brought together.
   */
  private List<RexNode> tests() {
    List<List<RexNode>> groups = new ArrayList<>();
    Map<ImmutableBitSet, List<RexNode>> open = new HashMap<>();
    for (RexNode conjunct : RexUtil.flattenAnd(conditions)) {
      ImmutableBitSet inputs = RelOptUtil.InputFinder.bits(conjunct);
      boolean movable = isMovable(conjunct);
      if (!movable) {
        open.clear();
      }
      List<RexNode> group = open.get(inputs);
      if (group == null) {
        group = new ArrayList<>();
        groups.add(group);
      }
      group.add(conjunct);
      if (movable) {
        open.put(inputs, group);
      }
    }
    RexBuilder builder = scan.getCluster().getRexBuilder();
    return groups.stream().map(group -> RexUtil.composeConjunction(builder, group)).toList();
  }

  private static boolean isMovable(RexNode condition) {
    return Risk.isSafe(condition) && !ScalarTrait.UNLESS_FAILS.holdsFor(condition);
  }

  private static ScanFilter compile(RexNode condition, PlanBuilder plans) {
    List<Integer> inputs = RelOptUtil.InputFinder.bits(condition).asList();
    return new ScanFilter(
        List.copyOf(inputs),
        plans.condition(Expressions.renumber(condition, inputs::indexOf)),
        isMovable(condition));
  }

  private List<DataType> types(List<Integer> chosen, List<Extraction> extractions) {
    List<DataType> all = new ArrayList<>(Types.columnTypes(scan.getRowType()));
    extractions.forEach(extraction -> all.add(extraction.type()));
    return chosen.stream().map(all::get).toList();
  }
}
