package io.rangefold.engine.translate;

import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.planner.logical.TopKJoin;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Plans the tables and joins of a FROM clause. */
record FromTranslator(Translator translator) {
  private static final String CLAUSE = "a join's condition";

  PlanColumns translate(BoundQuery.From from, @Nullable InputScope outer) {
    if (from instanceof BoundQuery.Item item) {
      return PlanColumns.of(translator.translate(item.query(), item.types(), outer), columns(item));
    }
    if (from instanceof BoundQuery.Extended extended) {
      return extend(translate(extended.input(), outer), extended.columns(), outer);
    }
    BoundQuery.Join join = (BoundQuery.Join) from;
    PlanColumns left = translate(join.left(), outer);
    InputScope leftScope = translator.scope(left, outer, CLAUSE);
    PlanColumns right = translate(join.right(), join.lateral() ? leftScope : outer);
    RelNode plan =
        leftScope.variables().isEmpty()
            ? join(join, left, right, outer)
            : correlate(join, left, right, leftScope);
    return new PlanColumns(plan, join.type().projectsRight() ? left.beside(right) : left.columns());
  }

  /** An item's columns, as validated expressions have them. */
  List<RexNode> columns(BoundQuery.Item item) {
    List<RexNode> columns = new ArrayList<>();
    for (DataType type : item.types()) {
      columns.add(
          new RexInputRef(item.firstColumn() + columns.size(), translator.casts().nullable(type)));
    }
    return columns;
  }

  private PlanColumns extend(
      PlanColumns input, Map<RexInputRef, RexNode> added, @Nullable InputScope outer) {
    InputScope scope = translator.scope(input, outer, "a condition");
    List<RexNode> projects = translator.columnsOf(input.plan());
    Map<RexNode, Integer> columns = new HashMap<>(input.columns());
    added.forEach(
        (column, value) -> {
          columns.put(column, projects.size());
          projects.add(scope.apply(value));
        });
    List<String> names = new ArrayList<>(input.plan().getRowType().getFieldNames());
    names.addAll(Collections.nCopies(added.size(), "expr"));
    return new PlanColumns(
        LogicalProject.create(input.plan(), List.of(), projects, names, scope.variables()),
        columns);
  }

  private RelNode correlate(
      BoundQuery.Join join, PlanColumns left, PlanColumns right, InputScope leftScope) {
    if (join.type().generatesNullsOnLeft() || join.asof()) {
      throw SqlErrors.unsupported(join.place(), "LATERAL in a RIGHT, FULL or ASOF join");
    }
    return LogicalCorrelate.create(
        left.plan(),
        translator.filter(right, join.condition(), leftScope, CLAUSE).plan(),
        List.of(),
        leftScope.variables().iterator().next(),
        leftScope.correlatedColumns(),
        join.type());
  }

  private RelNode join(
      BoundQuery.Join join, PlanColumns left, PlanColumns right, @Nullable InputScope outer) {
    RexBuilder builder = translator.cluster().getRexBuilder();
    Map<Boolean, List<RexNode>> deferred =
        RelOptUtil.conjunctions(join.condition()).stream()
            .collect(
                Collectors.partitioningBy(
                    term ->
                        join.type() == JoinRelType.INNER
                            && !join.asof()
                            && SubqueryOperator.occursIn(term)));
    RelDataType pair =
        SqlValidatorUtil.deriveJoinRowType(
            left.plan().getRowType(),
            right.plan().getRowType(),
            JoinRelType.INNER,
            builder.getTypeFactory(),
            null,
            List.of());
    InputScope scope = new InputScope(translator, pair, left.beside(right), outer, CLAUSE);
    List<RexNode> terms = scope.visitList(deferred.getOrDefault(false, List.of()));
    if (join.asof()) {
      AsOfOrder order =
          AsOfOrder.of(terms, left.width(), right.width(), join.place(), translator.casts());
      // A semi or anti join asks only whether there is a match.
      if (join.type().projectsRight()) {
        return new TopKJoin(
            left.plan(),
            right.plan(),
            and(order.conditions()),
            scope.variables(),
            join.type(),
            order.nearest());
      }
    }
    RelNode plan =
        LogicalJoin.create(
            left.plan(), right.plan(), List.of(), and(terms), scope.variables(), join.type());
    PlanColumns joined = new PlanColumns(plan, left.beside(right));
    return translator
        .filter(joined, and(deferred.getOrDefault(true, List.of())), outer, CLAUSE)
        .plan();
  }

  private RexNode and(List<RexNode> terms) {
    return new Predicates(translator.casts()).combine(SqlStdOperatorTable.AND, terms);
  }
}
