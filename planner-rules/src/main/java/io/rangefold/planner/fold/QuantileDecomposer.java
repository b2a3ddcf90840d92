package io.rangefold.planner.fold;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.fold.Folding.Quantile;
import io.rangefold.planner.plan.Risk;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Makes the partial of a quantile. Its argument may be a value of either side, or a {@link
 * MonotoneArgument} over both.
 */
record QuantileDecomposer(
    JoinScope scope, JoinSide kept, AggregateCall call, @Nullable RexNode fraction) {

  /** Takes the arguments of the call, of which the second is the fraction if there is one. */
  static QuantileDecomposer of(
      JoinScope scope, JoinSide kept, AggregateCall call, List<RexNode> arguments)
      throws NotFoldable {
    RexNode fraction = arguments.size() > 1 ? arguments.get(1) : null;
    if (call.isDistinct()) {
      throw new NotFoldable(call.getAggregation() + "(DISTINCT)");
    } else if (fraction != null
        && (scope.reads(fraction, kept.other()) || !Risk.isSafe(fraction))) {
      throw new NotFoldable("a fraction of " + call.getAggregation() + " that may vary or fail");
    }
    return new QuantileDecomposer(scope, kept, call, fraction);
  }

  /**
   * The partial over the pairs whose folded rows pass some tests.
   *
   * @param pairWidth the number of fields of both inputs
   */
  Partial partial(int pairWidth, List<RexNode> tests, RexNode argument, Folding.Split split)
      throws NotFoldable {
    if (!scope.reads(argument, kept.other())) {
      return partial(
          List.of(scope.onlyIf(tests, scope.rex().makeLiteral(true))),
          new Folding.KeptValue(argument));
    } else if (!scope.reads(argument, kept)) {
      return partial(List.of(scope.onlyIf(tests, argument)), null);
    }
    MonotoneArgument monotone = MonotoneArgument.of(scope, kept.other(), argument);
    if (monotone == null) {
      throw new NotFoldable("an argument of " + call.getAggregation() + " that mixes both sides");
    }
    split.doubles().addAll(monotone.doubles());
    RexNode selected =
        new RexInputRef(
            pairWidth,
            scope
                .rex()
                .getTypeFactory()
                .createTypeWithNullability(monotone.value().getType(), true));
    return partial(
        List.of(scope.onlyIf(tests, monotone.value())),
        new Folding.Shift(monotone.over().apply(selected), monotone.falls()));
  }

  private Partial partial(List<RexNode> arguments, Folding.@Nullable QuantileValue value) {
    return new Partial(
        call.getAggregation(),
        arguments,
        call.getType(),
        false,
        new Quantile(call, fraction, value));
  }
}
