package io.rangefold.engine.optimize;

import io.rangefold.engine.codegen.ConstantFolder;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.planner.JoinRules;
import io.rangefold.planner.LogicalRules;
import io.rangefold.planner.plan.Evaluation;
import io.rangefold.planner.plan.UnsupportedPlanException;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.function.SubqueryChecks;
import io.rangefold.runtime.type.DataType;
import org.apache.calcite.rel.RelNode;

/** Turns a validated query into the tree that is executed. */
public record Optimizer(boolean rangeRules, Cancellation cancellation) {

  private static final ScalarOperator SINGLE_ROW =
      new ScalarOperator(
          "single_row",
          Routine.of(SubqueryChecks.class, "singleRow"),
          DataType.BOOLEAN,
          /* safe= */ false);

  private static final ScalarOperator REACHED =
      new ScalarOperator(
          "reached",
          Routine.of(SubqueryChecks.class, "reached"),
          DataType.BOOLEAN,
          /* safe= */ false);

  private static final ScalarOperator RAISE =
      new ScalarOperator(
          "raise", Routine.of(SubqueryChecks.class, "raise"), DataType.BOOLEAN, /* safe= */ false);

  public RelNode optimize(RelNode query) {
    Evaluation evaluation =
        new Evaluation(new ConstantFolder(cancellation), SINGLE_ROW, REACHED, RAISE);
    try {
      return JoinRules.apply(
          LogicalRules.apply(query, evaluation, rangeRules, cancellation::check), rangeRules);
    } catch (UnsupportedPlanException e) {
      throw new RangefoldException(ErrorCode.UNSUPPORTED, String.valueOf(e.getMessage()), e);
    }
  }
}
