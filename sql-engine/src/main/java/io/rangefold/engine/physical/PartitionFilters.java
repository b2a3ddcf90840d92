package io.rangefold.engine.physical;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a scan's conditions imply about the partition columns alone. For {@code (day = 1 AND x
 * > 0) OR (day = 2 AND x < 0)}, that is {@code day = 1 OR day = 2}.
 */
record PartitionFilters(RexBuilder builder, ImmutableBitSet columns) {
  /** Deterministic conditions that every row which passes the given ones passes too. */
  List<RexNode> impliedBy(List<RexNode> conditions) {
    return columns.isEmpty()
        ? List.of()
        : RexUtil.flattenAnd(conditions).stream()
            .map(this::implied)
            .filter(Objects::nonNull)
            .toList();
  }

  private @Nullable RexNode implied(RexNode condition) {
    if (columns.contains(RelOptUtil.InputFinder.bits(condition))
        && RexUtil.isDeterministic(condition)) {
      return condition;
    } else if (!condition.isA(SqlKind.OR)) {
      return null;
    }
    List<RexNode> branches = new ArrayList<>();
    for (RexNode branch : RelOptUtil.disjunctions(condition)) {
      List<RexNode> parts = impliedBy(List.of(branch));
      if (parts.isEmpty()) {
        return null;
      }
      branches.add(RexUtil.composeConjunction(builder, parts));
    }
    return RexUtil.composeDisjunction(builder, branches);
  }
}
