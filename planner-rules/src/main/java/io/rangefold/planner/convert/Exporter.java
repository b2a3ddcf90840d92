package io.rangefold.planner.convert;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rangefold.planner.logical.ExpandRows;
import io.rangefold.planner.logical.RowId;
import io.rangefold.planner.logical.Shared;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.logical.TopKJoin;
import io.rangefold.planner.logical.WindowCalls;
import io.rangefold.planner.logical.WorkTables;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expand;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Table;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Turns a plan that has no correlation into Calcite's logical operators, each over inputs that have
 * only the columns it needs.
 *
 * <p>Where Calcite's factory for an operator asks for metadata, whose handlers are compiled on
 * first use, the constructor is called instead.
 */
public final class Exporter {
  /** The most expression nodes that merging two projections may make from one definition. */
  private static final int MAX_REPEATED_NODES = 24;

  private final Planning planning;
  private final RelOptCluster cluster;
  private final Map<Subplan, Exported> subplans = new HashMap<>();

  /** The subplans that the step of a recursion reads, and so reads many times. */
  private final Set<Subplan> readAtEachStep = new HashSet<>();

  private Exporter(Planning planning) {
    this.planning = planning;
    this.cluster = planning.cluster();
  }

  /** Exports a plan that has been pruned. */
  public static RelNode export(Projected query, Planning planning) {
    Exporter exporter = new Exporter(planning);
    Map<Subplan, List<Reuse>> readers = Plans.readers(query.plan());
    exporter.noteRecursions(query.plan());
    readers.keySet().forEach(subplan -> exporter.noteRecursions(subplan.plan()));
    readers.forEach(exporter::exportSubplan);
    return exporter.project(query.plan(), query.columns()).node();
  }

  private void noteRecursions(Plan plan) {
    Plans.forEach(
        plan,
        operator -> {
          if (operator instanceof Positional union && union.operator() instanceof RepeatUnion) {
            readAtEachStep.addAll(Plans.readers(union.inputs().get(1)).keySet());
          }
        });
  }

  private void exportSubplan(Subplan subplan, List<Reuse> readers) {
    ImmutableBitSet.Builder read = ImmutableBitSet.builder();
    readers.forEach(reader -> read.addAll(reader.sources().values()));
    Exported rows = trimmed(subplan.plan(), read.build());
    boolean repeated =
        (readers.size() == 1 && !readAtEachStep.contains(subplan))
            || Table.isRepeatable(subplan.plan())
            || WorkTables.areRead(rows.node());
    RelNode node = repeated ? rows.node() : new Shared(rows.node(), subplans.size());
    subplans.put(subplan, new Exported(node, rows.columns()));
  }

  /** Those of the required columns that the plan has, and no others. */
  private Exported trimmed(Plan plan, ImmutableBitSet required) {
    ImmutableBitSet wanted = required.intersect(plan.columns());
    if (plan instanceof Compute) {
      return project(plan, wanted.asList());
    }
    Exported all = export(plan, wanted);
    return select(all, all.columns().stream().distinct().filter(wanted::get).toList());
  }

  private Exported select(Exported input, List<Integer> columns) {
    return input.project(planning.refs(columns), columns, planning);
  }

  private Exported project(Plan plan, List<Integer> columns) {
    return project(plan, planning.refs(columns), columns);
  }

  /** One projection takes in as many of the computations beneath it as it cheaply can. */
  private Exported project(Plan plan, List<RexNode> values, List<Integer> columns) {
    Plan input = plan;
    List<RexNode> merged = values;
    while (input instanceof Compute compute && canMerge(merged, compute.definitions())) {
      merged = Expressions.replace(merged, compute.definitions());
      input = compute.input();
    }
    return export(input, Expressions.columns(merged)).project(merged, columns, planning);
  }

  private static boolean canMerge(List<RexNode> values, Map<Integer, RexNode> definitions) {
    Map<Integer, Integer> uses = new HashMap<>();
    Expressions.forEachUse(values, column -> uses.merge(column, 1, Integer::sum));
    return definitions.entrySet().stream()
        .allMatch(entry -> canRepeat(entry.getValue(), uses.getOrDefault(entry.getKey(), 0)));
  }

  private static boolean canRepeat(RexNode definition, int times) {
    return times <= 1
        || !(definition instanceof RexCall)
        || (times * definition.nodeCount() <= MAX_REPEATED_NODES
            && Risk.of(definition) != Risk.VOLATILE);
  }

  /** The required columns, and perhaps others. */
  private Exported export(Plan plan, ImmutableBitSet required) {
    planning.checkCancelled();
    if (plan instanceof Compute) {
      return trimmed(plan, required);
    } else if (plan instanceof Table table) {
      return new Exported(table.source(), table.defines().asList());
    } else if (plan instanceof Reuse reuse) {
      Exported rows = Objects.requireNonNull(subplans.get(reuse.subplan()));
      List<RexNode> sources = planning.refs(reuse.sources().values());
      return rows.project(sources, List.copyOf(reuse.sources().keySet()), planning);
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (plan instanceof Positional operation) {
      List<RelNode> inputs =
          operation.branches().stream().map(b -> project(b.plan(), b.columns()).node()).toList();
      RelNode operator = operation.operator();
      return new Exported(operator.copy(operator.getTraitSet(), inputs), operation.outputs());
    }
    ImmutableBitSet needed = required.union(plan.uses());
    Exported input = trimmed(plan.inputs().get(0), needed);
    if (plan instanceof Join join) {
      boolean showsRight = join.type().projectsRight();
      return join(join, input, trimmed(join.right(), showsRight ? needed : join.uses()));
    } else if (plan instanceof FirstMatches first) {
      return firstMatches(first, input, trimmed(first.pairs().right(), needed));
    }
    return new Exported(over(input, plan), input.followedBy(plan.defines().asList()));
  }

  private RelNode over(Exported input, Plan plan) {
    RelNode rows = input.node();
    if (plan instanceof Filter filter) {
      RexNode condition = input.bind(planning.and(filter.conditions()));
      return condition instanceof RexLiteral && !condition.isAlwaysTrue()
          ? new LogicalValues(
              cluster, cluster.traitSet(), List.of(), rows.getRowType(), ImmutableList.of())
          : new LogicalFilter(cluster, cluster.traitSet(), rows, condition, ImmutableSet.of());
    } else if (plan instanceof Sort sort) {
      return LogicalSort.create(rows, input.bind(sort.keys()), sort.offset(), sort.fetch());
    } else if (plan instanceof Window window) {
      return new WindowCalls(
          rows, window.calls().values().stream().map(call -> (RexOver) input.bind(call)).toList());
    } else if (plan instanceof Expand expand) {
      List<RexCall> calls =
          expand.generators().values().stream()
              .map(
                  call ->
                      call.clone(call.getType(), call.operands.stream().map(input::bind).toList()))
              .toList();
      return new ExpandRows(rows, calls, expand.padded());
    }
    return new RowId(rows);
  }

  private Exported join(Join join, Exported left, Exported right) {
    List<Integer> both = left.followedBy(right.columns());
    Binding pair = new Binding(List.of(left.node(), right.node()), both);
    List<RexNode> conditions = join.conditions().stream().map(pair::bind).toList();
    RexNode condition = planning.and(conditions);
    if (join.type() == JoinRelType.LEFT_MARK && !conditions.isEmpty()) {
      condition = planning.call(SqlStdOperatorTable.IS_TRUE, condition);
    }
    return new Exported(
        LogicalJoin.create(left.node(), right.node(), List.of(), condition, Set.of(), join.type()),
        join.type().projectsRight() ? both : left.followedBy(join.defines().asList()));
  }

  private Exported firstMatches(FirstMatches first, Exported left, Exported right) {
    List<Integer> both = left.followedBy(right.columns());
    Binding pair = new Binding(List.of(left.node(), right.node()), both);
    RexNode condition = pair.bind(planning.and(first.pairs().conditions()));
    TopK top = first.top().mapValues(pair::bind);
    return new Exported(
        new TopKJoin(left.node(), right.node(), condition, first.pairs().type(), top), both);
  }

  private Exported aggregate(Aggregate aggregate) {
    Map<Integer, RexNode> tests = new HashMap<>();
    Map<Integer, Integer> twoValued = new HashMap<>();
    Map<Integer, AggregateCall> calls = new TreeMap<>(aggregate.calls());
    calls.replaceAll(
        (column, call) ->
            call.hasFilter()
                ? call.withFilter(twoValued.computeIfAbsent(call.filterArg, f -> isTrue(f, tests)))
                : call);
    ImmutableBitSet keys = aggregate.keys();
    List<Integer> columns = new ArrayList<>(keys.asList());
    columns.addAll(aggregate.withCalls(calls).uses().except(keys).asList());
    Exported input = project(Compute.of(aggregate.input(), tests), columns);
    List<ImmutableBitSet> sets =
        aggregate.sets().stream()
            .map(set -> ImmutableBitSet.of(input.positions(set.union(aggregate.carried()))))
            .sorted(ImmutableBitSet.ORDERING)
            .toList();
    List<AggregateCall> bound = new ArrayList<>();
    calls.forEach((column, call) -> bound.add(bind(call, column, input, aggregate.hasEmptySet())));
    RelNode node =
        LogicalAggregate.create(
            input.node(), List.of(), ImmutableBitSet.range(keys.cardinality()), sets, bound);
    return new Exported(
        node, ImmutableList.<Integer>builder().addAll(keys).addAll(calls.keySet()).build());
  }

  private int isTrue(int column, Map<Integer, RexNode> definitions) {
    RexNode test = planning.call(SqlStdOperatorTable.IS_TRUE, planning.ref(column));
    return planning.define("filter", test, definitions);
  }

  private AggregateCall bind(AggregateCall call, int column, Exported input, boolean mayBeEmpty) {
    return AggregateCall.create(
        call.getParserPosition(),
        call.getAggregation(),
        call.isDistinct(),
        call.isApproximate(),
        call.ignoreNulls(),
        call.rexList,
        input.positions(call.getArgList()),
        call.hasFilter() ? input.position(call.filterArg) : -1,
        /* distinctKeys= */ null,
        input.bind(call.collation.getFieldCollations()),
        mayBeEmpty,
        input.node(),
        /* type= */ null,
        planning.name(column));
  }
}
