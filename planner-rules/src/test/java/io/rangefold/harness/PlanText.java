package io.rangefold.harness;

import static java.util.stream.Collectors.joining;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Table;
import io.rangefold.planner.plan.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** Writes a plan on one line, as in {@code LEFT[a.k = b.k](Filter[a.x < 5](a), b)}. */
final class PlanText {
  private final Planning planning;
  private final Map<Integer, String> tableColumns = new HashMap<>();

  private PlanText(Planning planning) {
    this.planning = planning;
  }

  static String of(Plan plan, Planning planning) {
    PlanText text = new PlanText(planning);
    text.noteTables(plan);
    Plans.readers(plan).keySet().forEach(subplan -> text.noteTables(subplan.plan()));
    return text.describe(plan);
  }

  private void noteTables(Plan plan) {
    if (plan instanceof Table table) {
      table.defines().forEach(i -> tableColumns.put(i, name(table) + "." + planning.name(i)));
    }
    plan.inputs().forEach(this::noteTables);
  }

  private String describe(Plan plan) {
    if (plan instanceof Table table) {
      return name(table);
    }
    List<Plan> inputs =
        plan instanceof Reuse reuse ? List.of(reuse.subplan().plan()) : plan.inputs();
    String terms = terms(plan).collect(joining(", "));
    return operator(plan)
        + (terms.isEmpty() ? "" : "[" + terms + "]")
        + inputs.stream().map(this::describe).collect(joining(", ", "(", ")"));
  }

  private static String operator(Plan plan) {
    if (plan instanceof Join join) {
      return join.type().name();
    } else if (plan instanceof FirstMatches first) {
      return "First"
          + first.top().count()
          + (first.top().withTies() ? "Tied" : "")
          + (first.top().optional() ? "Optional" : "")
          + "_"
          + first.pairs().type();
    } else if (plan instanceof Positional operation) {
      return operation.operator().getRelTypeName().replace("Logical", "");
    }
    return plan instanceof Sort sort && sort.dropsRows()
        ? "Limit"
        : plan.getClass().getSimpleName();
  }

  private Stream<String> terms(Plan plan) {
    if (plan instanceof Aggregate aggregate) {
      return Stream.concat(
          aggregate.keys().asList().stream().map(this::column),
          aggregate.calls().values().stream().map(call -> call.getAggregation().getName()));
    } else if (plan instanceof Window window) {
      return Stream.concat(
          window.partitionKeys().asList().stream().map(this::column),
          window.calls().values().stream().map(call -> call.getOperator().getName()));
    } else if (plan instanceof FirstMatches first) {
      return Stream.concat(
          terms(first.pairs()),
          first.top().order().stream()
              .map(key -> "by " + expression(key.value()) + (key.descending() ? " DESC" : "")));
    } else if (plan instanceof Compute compute) {
      return compute.definitions().values().stream().map(this::expression);
    }
    return plan.expressions().stream().map(this::expression);
  }

  private String expression(RexNode node) {
    if (node instanceof RexInputRef ref) {
      return column(ref.getIndex());
    }
    if (!(node instanceof RexCall call)) {
      return node.toString().replaceFirst(":[A-Z].*", "");
    }
    String name = call.getOperator().getName();
    List<String> operands = call.getOperands().stream().map(this::expression).toList();
    return switch (call.getOperator().getSyntax()) {
      case BINARY -> String.join(" " + name + " ", operands);
      case POSTFIX -> operands.get(0) + " " + name;
      default -> name + "(" + String.join(", ", operands) + ")";
    };
  }

  private String column(int column) {
    return tableColumns.getOrDefault(column, planning.name(column));
  }

  private static String name(Table table) {
    return table.source().getTable() == null
        ? "Values"
        : Util.last(table.source().getTable().getQualifiedName());
  }
}
