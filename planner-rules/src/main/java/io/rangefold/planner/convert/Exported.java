package io.rangefold.planner.convert;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Planning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** One of Calcite's operators, and the plan's column that stands at each of its positions. */
final class Exported {
  private final RelNode node;
  private final List<Integer> columns;
  private final Binding binding;

  Exported(RelNode node, List<Integer> columns) {
    this.node = node;
    this.columns = columns;
    this.binding = new Binding(List.of(node), columns);
  }

  RelNode node() {
    return node;
  }

  List<Integer> columns() {
    return columns;
  }

  List<Integer> followedBy(List<Integer> more) {
    return Expressions.concat(columns, more);
  }

  int position(int column) {
    return binding.position(column);
  }

  List<Integer> positions(Iterable<Integer> wanted) {
    List<Integer> positions = new ArrayList<>();
    wanted.forEach(column -> positions.add(position(column)));
    return positions;
  }

  RexNode bind(RexNode expression) {
    return binding.bind(expression);
  }

  RelCollation bind(List<RelFieldCollation> keys) {
    return RelCollations.of(
        keys.stream().map(key -> key.withFieldIndex(position(key.getFieldIndex()))).toList());
  }

  /** Computes the values as the given columns. Adds no operator that would change nothing. */
  Exported project(List<RexNode> values, List<Integer> results, Planning planning) {
    List<RexNode> bound = values.stream().map(this::bind).toList();
    RelNode input = node;
    if (node instanceof LogicalProject renaming
        && renaming.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
      bound = RelOptUtil.pushPastProject(bound, renaming);
      input = renaming.getInput();
    }
    if (RexUtil.isIdentity(bound, input.getRowType())) {
      return new Exported(input, results);
    }
    RelOptCluster cluster = node.getCluster();
    RelDataTypeFactory.Builder fields = cluster.getTypeFactory().builder();
    for (int i = 0; i < bound.size(); i++) {
      fields.add(planning.name(results.get(i)), bound.get(i).getType());
    }
    RelDataType row = fields.uniquify().build();
    return new Exported(
        new LogicalProject(cluster, cluster.traitSet(), List.of(), input, bound, row, Set.of()),
        results);
  }
}
