package io.rangefold.planner.convert;

import io.rangefold.planner.logical.ExpandRows;
import io.rangefold.planner.logical.RowId;
import io.rangefold.planner.logical.Shared;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expand;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Numbered;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Table;
import io.rangefold.planner.plan.Uniqueness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** Makes a plan from a tree of Calcite's logical operators. */
public final class Importer {
  private final Planning planning;
  private final SharedUses uses;
  private final Map<CorrelationId, Projected> correlations = new HashMap<>();
  private final Map<Integer, Cte> ctes = new HashMap<>();

  private final StructFields structs = new StructFields();

  private record Cte(Subplan subplan, List<Integer> columns) {}

  private Importer(Planning planning, SharedUses uses) {
    this.planning = planning;
    this.uses = uses;
  }

  public static Projected convert(RelNode query, Planning planning) {
    return new Importer(planning, new SharedUses(query)).convert(query);
  }

  /** Each call gives the plan new columns. */
  Projected convert(RelNode node) {
    planning.checkCancelled();
    if (node instanceof TableScan || node instanceof Values) {
      Table table = new Table(node, planning.nextColumn());
      structs.add(table);
      return new Projected(table, newColumns(node));
    } else if (node instanceof Project project) {
      return project(project);
    } else if (node instanceof LogicalFilter filter) {
      Projected input = convert(filter.getInput());
      return new Projected(
          expressionsOf(filter, input).filter(filter.getCondition()), input.columns());
    } else if (node instanceof org.apache.calcite.rel.core.Join join) {
      return new JoinImporter(planning, this).convert(join);
    } else if (node instanceof Correlate correlate) {
      return lateral(correlate);
    } else if (node instanceof LogicalAggregate aggregate) {
      return new AggregateImporter(planning, convert(aggregate.getInput())).convert(aggregate);
    } else if (node instanceof LogicalSort sort) {
      Projected input = convert(sort.getInput());
      List<RelFieldCollation> keys = renumber(sort.getCollation(), input.columns());
      return new Projected(new Sort(input.plan(), keys, sort.offset, sort.fetch), input.columns());
    } else if (node instanceof Shared shared) {
      return cte(shared);
    } else if (node instanceof ExpandRows expand) {
      return expand(expand);
    } else if (node instanceof RowId) {
      Projected input = convert(node.getInput(0));
      int rowId = planning.newColumn("row_id", SqlTypeName.BIGINT);
      return new Projected(new Numbered(input.plan(), rowId), concat(input, List.of(rowId)));
    }
    List<Projected> branches = new ArrayList<>();
    addBranches(node, branches);
    List<Integer> outputs = newColumns(node);
    return new Projected(new Positional(node, branches, outputs), outputs);
  }

  /** The scope of an operator's expressions, whose subqueries may refer to its input. */
  ExpressionImporter expressionsOf(RelNode owner, Projected input) {
    owner.getVariablesSet().forEach(id -> correlations.put(id, input));
    return new ExpressionImporter(planning, this, input);
  }

  StructFields structs() {
    return structs;
  }

  Projected correlated(CorrelationId id) {
    return Objects.requireNonNull(correlations.get(id), id.getName());
  }

  private Projected project(Project project) {
    ExpressionImporter expressions = expressionsOf(project, convert(project.getInput()));
    List<RexNode> values = project.getProjects().stream().map(expressions::convert).toList();
    Plan rows = expressions.rows();
    ImmutableBitSet own = rows.columns();
    Map<Integer, RexNode> definitions = new HashMap<>();
    List<Integer> columns = new ArrayList<>();
    for (RelDataTypeField field : project.getRowType().getFieldList()) {
      RexNode value = values.get(field.getIndex());
      columns.add(
          value instanceof RexInputRef ref && own.get(ref.getIndex())
              ? ref.getIndex()
              : planning.define(field.getName(), value, definitions));
    }
    return new Projected(Compute.of(rows, definitions), columns);
  }

  private Projected expand(ExpandRows expand) {
    Projected input = convert(expand.getInput());
    List<Integer> columns = new ArrayList<>(input.columns());
    SortedMap<Integer, RexCall> generators = new TreeMap<>();
    for (RexCall call : expand.generators()) {
      List<RexNode> operands =
          call.operands.stream()
              .<RexNode>map(ref -> planning.ref(columns.get(((RexInputRef) ref).getIndex())))
              .toList();
      int column = planning.newColumn(call.op.getName(), call.getType());
      generators.put(column, call.clone(call.getType(), operands));
      columns.add(column);
    }
    int position = planning.newColumn("ordinality", SqlTypeName.BIGINT);
    columns.add(position);
    return new Projected(
        new Expand(input.plan(), generators, position, expand.isPadded()), columns);
  }

  private Projected lateral(Correlate correlate) {
    Projected left = convert(correlate.getLeft());
    correlations.put(correlate.getCorrelationId(), left);
    Projected right = convert(correlate.getRight());
    JoinRelType type = correlate.getJoinType();
    boolean neverPads = type == JoinRelType.LEFT && Uniqueness.isExactlyOneRow(right.plan());
    return new Projected(
        new Join(neverPads ? JoinRelType.INNER : type, left.plan(), right.plan(), List.of()),
        type.projectsRight() ? concat(left, right.columns()) : left.columns());
  }

  private Projected cte(Shared shared) {
    Cte cte = ctes.get(shared.sharedId());
    if (cte == null) {
      Projected rows = convert(shared.getInput());
      // Unnesting could move a volatile function to where it is called for each outer row.
      boolean inlines =
          uses.isOnlyReader(shared)
              && !shared.isMaterialized()
              && Risk.of(rows.plan()) != Risk.VOLATILE;
      if (inlines || Table.isRepeatable(rows.plan()) || Plans.isCorrelated(rows.plan())) {
        return rows;
      }
      cte = new Cte(new Subplan(rows.plan(), shared.isMaterialized()), rows.columns());
      ctes.put(shared.sharedId(), cte);
    }
    return structs.readAgain(cte.subplan(), cte.columns(), planning);
  }

  /** A chain of unions of one kind becomes one union. */
  private void addBranches(RelNode node, List<Projected> branches) {
    for (RelNode input : node.getInputs()) {
      if (node instanceof Union outer && input instanceof Union inner && outer.all == inner.all) {
        addBranches(input, branches);
      } else {
        branches.add(convert(input));
      }
    }
  }

  private List<Integer> newColumns(RelNode node) {
    return node.getRowType().getFieldList().stream()
        .map(field -> planning.newColumn(field.getName(), field.getType()))
        .toList();
  }

  static List<RelFieldCollation> renumber(RelCollation order, List<Integer> columns) {
    return order.getFieldCollations().stream()
        .map(key -> key.withFieldIndex(columns.get(key.getFieldIndex())))
        .toList();
  }

  static List<Integer> concat(Projected first, List<Integer> more) {
    return Expressions.concat(first.columns(), more);
  }
}
