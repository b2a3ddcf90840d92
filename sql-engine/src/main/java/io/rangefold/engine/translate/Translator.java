package io.rangefold.engine.translate;

import com.google.common.collect.ImmutableSet;
import io.rangefold.engine.codegen.ConstantFolder;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.type.NestedIntervals;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.planner.logical.Shared;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalRepeatUnion;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Turns the validated queries of one statement into plans. */
public final class Translator {
  private final RelOptCluster cluster;
  private final Casts casts;
  private final Origins origins;
  private final Cancellation cancellation;
  private final Map<Integer, RelNode> uncorrelatedWithItems = new HashMap<>();
  private int selects;

  public Translator(
      RelOptCluster cluster, Casts casts, Origins origins, Cancellation cancellation) {
    this.cluster = cluster;
    this.casts = casts;
    this.origins = origins;
    this.cancellation = cancellation;
  }

  /** Plans a query that stands alone, with its columns cast to these types. */
  public RelNode translate(BoundQuery query, List<DataType> types) {
    return translate(query, types, null);
  }

  /** Translates an expression that names no column, and computes it if that is possible now. */
  public RexNode constant(RexNode expression, String clause) {
    return scope(oneRow(), null, clause).apply(fold(expression));
  }

  /** The value of a validated expression if it is known now; else the expression. */
  RexNode fold(RexNode expression) {
    cancellation.check();
    return expression instanceof RexCall
            && !AggregateOperator.occursIn(expression)
            && !SubqueryOperator.occursIn(expression)
            && !GeneratorOperator.occursIn(expression)
            && RelOptUtil.InputFinder.bits(expression).isEmpty()
        ? new ConstantFolder(cancellation)
            .fold(casts.builder(), scope(oneRow(), null, "").apply(expression))
        : expression;
  }

  RelNode translate(BoundQuery query, List<DataType> types, @Nullable InputScope outer) {
    RelNode plan;
    if (query instanceof BoundQuery.Select select) {
      StatementLimits.checkQueries(++selects);
      plan = new SelectTranslator(this, outer).translate(select, types);
    } else if (query instanceof BoundQuery.Values values) {
      plan = new ValuesTranslator(this, types, outer).translate(values.rows());
    } else if (query instanceof BoundQuery.SetOperation operation) {
      plan = setOperation(operation, outer);
    } else if (query instanceof BoundQuery.Recursion recursion) {
      plan = recursion(recursion, outer);
    } else if (query instanceof BoundQuery.Reused item) {
      plan = reused(item, outer);
    } else {
      plan = ((BoundQuery.Planned) query).plan();
    }
    return cast(plan, types);
  }

  private RelNode cast(RelNode plan, List<DataType> types) {
    if (Types.columnTypes(plan.getRowType()).equals(types)) {
      return plan;
    }
    List<RexNode> columns = columnsOf(plan);
    return project(
        PlanColumns.of(plan, columns),
        cast(columns, types),
        plan.getRowType().getFieldNames(),
        null,
        "");
  }

  List<RexNode> cast(List<RexNode> values, List<DataType> types) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> casts.to(values.get(i), types.get(i)))
        .toList();
  }

  private RelNode setOperation(BoundQuery.SetOperation operation, @Nullable InputScope outer) {
    List<RelNode> inputs =
        operation.inputs().stream()
            .map(input -> translate(input, operation.types(), outer))
            .toList();
    if (operation.kind() != SqlKind.UNION) {
      operation.types().forEach(type -> NestedIntervals.refuse(type, operation.kind().name()));
    } else if (!operation.all() && operation.types().stream().anyMatch(NestedIntervals::occurIn)) {
      RelNode all = LogicalUnion.create(inputs, true);
      List<RexNode> columns = columnsOf(all);
      PlanColumns rows =
          new SelectTranslator(this, null).distinct(PlanColumns.of(all, columns), columns);
      return project(rows, columns, all.getRowType().getFieldNames(), null, "");
    }
    return switch (operation.kind()) {
      case UNION -> LogicalUnion.create(inputs, operation.all());
      case INTERSECT -> LogicalIntersect.create(inputs, operation.all());
      default -> LogicalMinus.create(inputs, operation.all());
    };
  }

  private RelNode recursion(BoundQuery.Recursion recursion, @Nullable InputScope outer) {
    List<DataType> types = Types.columnTypes(recursion.workTable().getRowType());
    if (!recursion.all()) {
      types.forEach(type -> NestedIntervals.refuse(type, "A recursive UNION"));
    }
    return LogicalRepeatUnion.create(
        translate(recursion.seed(), types, outer),
        translate(recursion.step(), types, outer),
        recursion.all(),
        recursion.workTable());
  }

  private RelNode reused(BoundQuery.Reused item, @Nullable InputScope outer) {
    RelNode plan = uncorrelatedWithItems.get(item.id());
    if (plan == null) {
      plan = translate(item.query(), item.types(), outer);
      if (outer != null && isCorrelated(plan)) {
        return plan;
      }
      uncorrelatedWithItems.put(item.id(), plan);
    }
    return new Shared(plan, item.id(), item.materialized());
  }

  private static boolean isCorrelated(RelNode plan) {
    return !RelOptUtil.getVariablesUsed(plan).isEmpty();
  }

  List<RexNode> columnsOf(RelNode plan) {
    return new ArrayList<>(cluster.getRexBuilder().identityProjects(plan.getRowType()));
  }

  PlanColumns oneRow() {
    return PlanColumns.of(LogicalValues.createOneRow(cluster), List.of());
  }

  InputScope scope(PlanColumns input, @Nullable InputScope outer, String clause) {
    cancellation.check();
    return new InputScope(this, input.plan().getRowType(), input.columns(), outer, clause);
  }

  PlanColumns filter(
      PlanColumns input, @Nullable RexNode condition, @Nullable InputScope outer, String clause) {
    if (condition == null || condition.isAlwaysTrue()) {
      return input;
    }
    InputScope scope = scope(input, outer, clause);
    RexNode translated = scope.apply(condition);
    return input.with(
        LogicalFilter.create(input.plan(), translated, ImmutableSet.copyOf(scope.variables())));
  }

  RelNode project(
      PlanColumns input,
      List<RexNode> expressions,
      @Nullable List<String> names,
      @Nullable InputScope outer,
      String clause) {
    InputScope scope = scope(input, outer, clause);
    List<RexNode> translated = scope.visitList(expressions);
    return RexUtil.isIdentity(translated, input.plan().getRowType())
        ? input.plan()
        : LogicalProject.create(input.plan(), List.of(), translated, names, scope.variables());
  }

  RangefoldException misplaced(RexNode node, String template) {
    return origins.misplaced(node, template);
  }

  RelOptCluster cluster() {
    return cluster;
  }

  Casts casts() {
    return casts;
  }
}
