package io.rangefold.engine.statement;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import io.rangefold.engine.validate.AnalyzedQuery;
import io.rangefold.planner.logical.Shared;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/**
 * Examines the queries that one change runs in turn: that of an INSERT's rows, that of the rows
 * which change, and that of RETURNING. A step that is null is absent.
 */
final class Steps {
  private Steps() {}

  /** Whether a step's values follow from its input alone, so that executions may share it. */
  static boolean dependsOnlyOnRows(@Nullable AnalyzedQuery step) {
    return step == null
        || operators(step.plan()).stream()
            .flatMap(node -> terms(node).stream())
            .noneMatch(term -> term instanceof RexSubQuery || term instanceof RexDynamicParam);
  }

  /** Each step computes its own WITH items, so two would see different rows in a volatile one. */
  static void checkWithItems(@Nullable AnalyzedQuery... steps) {
    List<AnalyzedQuery> present = Stream.of(steps).filter(Objects::nonNull).toList();
    if (present.size() > 1 && present.stream().filter(Steps::readsVolatileItem).count() > 1) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "RETURNING and DO UPDATE cannot share a volatile WITH item with the rest of the statement; store its rows in a temporary table");
    }
  }

  private static boolean readsVolatileItem(AnalyzedQuery step) {
    return operators(step.plan()).stream()
        .filter(Shared.class::isInstance)
        .flatMap(item -> operators(item).stream())
        .flatMap(node -> terms(node).stream())
        .anyMatch(term -> term instanceof RexCall call && !call.getOperator().isDeterministic());
  }

  /** Those of a plan and of its subqueries, each once. */
  private static List<RelNode> operators(RelNode plan) {
    return ImmutableList.copyOf(Traverser.forGraph(Steps::children).breadthFirst(plan));
  }

  private static List<RelNode> children(RelNode node) {
    List<RelNode> children = new ArrayList<>(node.getInputs());
    Iterables.filter(terms(node), RexSubQuery.class)
        .forEach(subquery -> children.add(subquery.rel));
    return children;
  }

  /** The calls, subqueries and parameters in an operator's own expressions. */
  private static List<RexNode> terms(RelNode node) {
    List<RexNode> terms = new ArrayList<>();
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            terms.add(call);
            return super.visitCall(call);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            terms.add(subquery);
            return super.visitSubQuery(subquery);
          }

          @Override
          public RexNode visitDynamicParam(RexDynamicParam parameter) {
            terms.add(parameter);
            return parameter;
          }
        });
    return terms;
  }
}
