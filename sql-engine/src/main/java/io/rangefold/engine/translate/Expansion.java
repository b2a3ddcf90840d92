package io.rangefold.engine.translate;

import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.planner.logical.ExpandRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.jspecify.annotations.Nullable;

/** Plans the functions of a SELECT that give several rows, such as UNNEST. */
record Expansion(Translator translator, @Nullable InputScope outer) {
  /**
   * The rows with a column for each generator in some expressions. The outermost generators run
   * side by side, after any that are in their arguments.
   */
  PlanColumns apply(PlanColumns start, List<RexNode> expressions, String clause) {
    Set<RexCall> calls = new LinkedHashSet<>();
    expressions.forEach(expression -> collect(expression, start, calls));
    if (calls.isEmpty()) {
      return start;
    }
    List<RexNode> arguments =
        calls.stream().flatMap(call -> call.operands.stream()).distinct().toList();
    PlanColumns rows = apply(start, arguments, clause);
    InputScope scope = translator.scope(rows, outer, clause);
    List<RexNode> projects = translator.columnsOf(rows.plan());
    projects.addAll(scope.visitList(arguments));
    List<String> names = new ArrayList<>(rows.plan().getRowType().getFieldNames());
    names.addAll(Collections.nCopies(arguments.size(), "$argument"));
    RelNode input =
        LogicalProject.create(rows.plan(), List.of(), projects, names, scope.variables());
    Function<RexNode, RexNode> column =
        argument -> RexInputRef.of(rows.width() + arguments.indexOf(argument), input.getRowType());
    return expand(rows.with(input), calls, column);
  }

  private static PlanColumns expand(
      PlanColumns rows, Set<RexCall> calls, Function<RexNode, RexNode> column) {
    Map<RexNode, Integer> columns = new HashMap<>(rows.columns());
    List<RexCall> generators = new ArrayList<>();
    for (RexCall call : calls) {
      if (((GeneratorOperator) call.op).generator() != GeneratorOperator.Kind.ORDINALITY) {
        columns.put(call, rows.width() + generators.size());
        generators.add(call.clone(call.getType(), call.operands.stream().map(column).toList()));
      }
    }
    calls.forEach(call -> columns.putIfAbsent(call, rows.width() + generators.size()));
    return new PlanColumns(new ExpandRows(rows.plan(), generators, false), columns);
  }

  private static void collect(RexNode expression, PlanColumns rows, Set<RexCall> calls) {
    if (!(expression instanceof RexCall call) || rows.columns().containsKey(call)) {
      return;
    }
    if (call.op instanceof GeneratorOperator) {
      calls.add(call);
    } else if (!(call instanceof RexOver || call.op instanceof AggregateOperator)) {
      call.operands.forEach(operand -> collect(operand, rows, calls));
    }
  }
}
