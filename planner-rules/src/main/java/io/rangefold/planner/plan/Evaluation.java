package io.rangefold.planner.plan;

import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.sql.SqlOperator;

/**
 * What the optimiser needs from the engine that will run its plans.
 *
 * @param constants evaluates constant expressions, and returns those that fail as they are
 * @param singleRow takes a count, raises "more than one row" if it exceeds one, and is otherwise
 *     true; it must claim not to be deterministic, so that it stays where the subquery was
 * @param reached gives its operand, the guard of a subquery; it too must claim not to be
 *     deterministic
 * @param raise has the trait {@link ScalarTrait#RAISE}
 */
public record Evaluation(
    RexExecutor constants, SqlOperator singleRow, SqlOperator reached, SqlOperator raise) {}
