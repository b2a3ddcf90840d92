package io.rangefold.lowering;

import io.rangefold.planner.fold.Folding;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.fold.FoldPlan;
import io.rangefold.runtime.fold.HolisticFold;
import io.rangefold.runtime.fold.KeptQuantileFold;
import io.rangefold.runtime.fold.QuantileCall;
import io.rangefold.runtime.fold.QuantileFold;
import io.rangefold.runtime.match.Side;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Describes the quantiles of a fold. */
record QuantileLowering(ExpressionHost host, BranchLowering branches, Side kept) {
  /** Takes the partial's arguments, and their places among those of its fold. */
  FoldPlan.Partial partial(
      Folding.Quantile quantile, List<RexNode> arguments, List<Integer> places) {
    HolisticFold fold;
    if (quantile.value() instanceof Folding.KeptValue own) {
      fold = new KeptQuantileFold(call(quantile, own.value(), null), overKept(own.value()));
    } else if (quantile.value() instanceof Folding.Shift shift) {
      fold = new QuantileFold(call(quantile, shift.argument(), shift(shift)));
    } else {
      fold = new QuantileFold(call(quantile, arguments.get(0), null));
    }
    return new FoldPlan.Partial(
        Choice.anyValue(host.type(quantile.call().getType())), places, fold);
  }

  private QuantileCall call(
      Folding.Quantile quantile, RexNode argument, QuantileCall.@Nullable Shift shift) {
    RexNode fraction = quantile.fraction();
    return new QuantileCall(
        host.quantile(quantile.call(), host.type(argument.getType())),
        fraction == null ? null : overKept(fraction),
        shift);
  }

  private QuantileCall.Shift shift(Folding.Shift shift) {
    Narrowed argument = Narrowed.of(List.of(shift.argument()));
    int first = kept == Side.LEFT ? 0 : branches.scope().leftWidth();
    List<Integer> fields = argument.fields().subList(0, argument.fields().size() - 1);
    return new QuantileCall.Shift(
        fields.stream().map(field -> field - first).toList(),
        host.projection(argument.expressions()),
        shift.falls());
  }

  private Projection overKept(RexNode value) {
    return branches.projection(kept, List.of(value));
  }
}
