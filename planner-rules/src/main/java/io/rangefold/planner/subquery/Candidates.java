package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Plan;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * The outer rows, each once, with the columns of the only row that a subquery might give for it.
 *
 * @param conditions whether the subquery does give that row
 */
record Candidates(Plan rows, List<RexNode> conditions) {}
