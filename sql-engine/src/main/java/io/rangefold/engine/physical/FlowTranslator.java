package io.rangefold.engine.physical;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.logical.Attempt;
import io.rangefold.planner.logical.ExpandRows;
import io.rangefold.planner.logical.RowId;
import io.rangefold.planner.logical.Shared;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.flow.Limit;
import io.rangefold.runtime.flow.Recursion;
import io.rangefold.runtime.flow.RowNumbering;
import io.rangefold.runtime.flow.Spool;
import io.rangefold.runtime.flow.UnionAll;
import io.rangefold.runtime.flow.WorkTable;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Translates the nodes that produce rows or pass them on unchanged, and holds the state that such
 * nodes share within one plan.
 */
final class FlowTranslator {
  private final PlanBuilder plans;
  private final Map<Integer, Operator> spools = new HashMap<>();
  private final Map<List<String>, WorkTable> workTables = new HashMap<>();

  FlowTranslator(PlanBuilder plans) {
    this.plans = plans;
  }

  /** The operator, or null if the node is not of these kinds. */
  @Nullable Operator translate(RelNode node) {
    if (node instanceof Project project) {
      return project(project);
    } else if (node instanceof Filter filter) {
      return filter(filter);
    } else if (node instanceof Values values) {
      return values(values);
    } else if (node instanceof Union union && union.all) {
      return unionAll(union);
    } else if (node instanceof Sort sort && sort.getSortExps().isEmpty()) {
      return limit(sort, plans.build(sort.getInput()));
    } else if (node instanceof Shared shared) {
      return shared(shared);
    } else if (node instanceof Attempt attempt) {
      return attempt(attempt);
    } else if (node instanceof ExpandRows expand) {
      return ExpandTranslator.translate(expand, plans);
    } else if (node instanceof RowId rowId) {
      return new RowNumbering(plans.build(rowId.getInput()));
    } else if (node instanceof RepeatUnion union) {
      return recursion(union);
    } else if (node instanceof TableScan scan) {
      return workTable(scan);
    }
    return null;
  }

  private Operator values(Values values) {
    return ConstantRows.of(
        Types.columnTypes(values.getRowType()),
        values.getTuples().size(),
        (row, column) -> Constants.value(values.getTuples().get(row).get(column)));
  }

  private Operator filter(Filter filter) {
    return filter(filter, ImmutableBitSet.range(filter.getRowType().getFieldCount()).toList());
  }

  /** A scan, a filter or an expansion below is asked for just the columns that are used. */
  private Operator project(Project project) {
    RelNode input = project.getInput();
    if (input instanceof ExpandRows expand) {
      return ExpandTranslator.translate(project.getProjects(), expand, plans);
    }
    ScanPlan scan = ScanPlan.of(input);
    if (scan != null) {
      return scan.project(project.getProjects(), rows -> plans.measured(input, rows), plans);
    } else if (input instanceof Filter filter) {
      List<Integer> used = RelOptUtil.InputFinder.bits(project.getProjects(), null).toList();
      return plans.project(
          plans.measured(input, filter(filter, used)),
          Expressions.renumber(project.getProjects(), used::indexOf));
    }
    return plans.project(plans.build(input), project.getProjects());
  }

  private Operator filter(Filter filter, List<Integer> columns) {
    RelNode input = filter.getInput();
    RankLimit limit = new RankLimit(filter.getCondition(), ImmutableBitSet.of(columns));
    Operator rows =
        WindowTranslator.accepts(input)
            ? plans.measured(input, WindowTranslator.translate(input, limit, plans))
            : plans.build(input);
    return plans.filter(rows, filter.getCondition(), columns);
  }

  private Operator unionAll(Union union) {
    List<List<RexNode>> rows = new ArrayList<>();
    if (union.getInputs().stream().allMatch(input -> addKnownRows(input, rows))) {
      return knownRows(Types.columnTypes(union.getRowType()), rows);
    }
    return new UnionAll(union.getInputs().stream().map(plans::build).toList());
  }

  /** Whether a node's rows are made only of constants and parameters; if so, they are added. */
  private static boolean addKnownRows(RelNode node, List<List<RexNode>> rows) {
    if (node instanceof Values values) {
      values.getTuples().forEach(tuple -> rows.add(List.copyOf(tuple)));
      return true;
    }
    return node instanceof Project project
        && project.getInput() instanceof Values values
        && values.getTuples().size() == 1
        && project.getProjects().stream()
            .allMatch(cell -> cell instanceof RexDynamicParam || Constants.isConstant(cell))
        && rows.add(project.getProjects());
  }

  /** A VALUES list with more than literals arrives as a union of rows, and needs no code. */
  private Operator knownRows(List<DataType> types, List<List<RexNode>> rows) {
    List<List<Function<Query, @Nullable Object>>> cells =
        rows.stream().map(row -> row.stream().map(plans::constant).toList()).toList();
    return new Deferred(
        types,
        query ->
            ConstantRows.of(
                types, cells.size(), (row, column) -> cells.get(row).get(column).apply(query)));
  }

  private Operator shared(Shared shared) {
    Operator spool = spools.get(shared.sharedId());
    if (spool == null) {
      spool = new Spool(plans.build(shared.getInput()));
      spools.put(shared.sharedId(), spool);
    }
    return spool;
  }

  private Operator attempt(Attempt attempt) {
    RexBuilder builder = attempt.getCluster().getRexBuilder();
    List<RexNode> columns =
        new ArrayList<>(builder.identityProjects(attempt.getInput().getRowType()));
    columns.add(Constants.of(builder, DataType.VARCHAR, null));
    return new Attempted(new Spool(plans.project(plans.build(attempt.getInput()), columns)));
  }

  private Operator recursion(RepeatUnion union) {
    List<String> name = Objects.requireNonNull(union.getTransientTable()).getQualifiedName();
    Operator seed = plans.build(union.getSeedRel());
    WorkTable table = new WorkTable(Types.columnTypes(union.getRowType()));
    WorkTable hidden = workTables.put(name, table);
    Operator step = plans.build(union.getIterativeRel());
    workTables.compute(name, (key, own) -> hidden);
    return new Recursion(seed, step, table, !union.all);
  }

  private Operator workTable(TableScan scan) {
    return Objects.requireNonNull(workTables.get(scan.getTable().getQualifiedName()));
  }

  /** Applies the OFFSET and LIMIT of a sort to its rows. */
  Operator limit(Sort sort, Operator rows) {
    return sort.offset == null && sort.fetch == null
        ? rows
        : new Limit(rows, offset(sort), fetch(sort));
  }

  ToLongFunction<Query> offset(Sort sort) {
    return rowCount(sort.offset, "OFFSET", 0);
  }

  ToLongFunction<Query> fetch(Sort sort) {
    return rowCount(sort.fetch, "LIMIT", Long.MAX_VALUE);
  }

  private ToLongFunction<Query> rowCount(@Nullable RexNode count, String clause, long absent) {
    if (count == null) {
      return query -> absent;
    }
    Function<Query, @Nullable Object> value = plans.constant(count);
    return query -> {
      long rows = value.apply(query) instanceof Number number ? number.longValue() : absent;
      if (rows < 0) {
        throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, clause + " must not be negative");
      }
      return rows;
    };
  }
}
