package io.rangefold.lowering;

import io.rangefold.planner.fold.Folding;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.fold.FoldPlan;
import io.rangefold.runtime.fold.HolisticFold;
import io.rangefold.runtime.fold.KeptQuantileFold;
import io.rangefold.runtime.fold.QuantileCall;
import io.rangefold.runtime.fold.QuantileFold;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Describes the quantiles of a fold. */
record QuantileLowering(ExpressionHost host, BranchLowering branches, Side kept) {
  /** For planning memory, a list is taken to be this long unless a constant says that it is not. */
  private static final int USUAL_LENGTH = 8;

  /** A limit above this is mostly one that no group reaches. */
  private static final int LONGEST_EXPECTED = 256;

  /** Takes the partial's arguments, and their places among those of its fold. */
  FoldPlan.Partial partial(
      Folding.Quantile quantile, List<RexNode> arguments, List<Integer> places) {
    HolisticFold fold;
    if (quantile.value() instanceof Folding.KeptValue own) {
      fold = new KeptQuantileFold(call(quantile, own.values(), null), overKept(own.values()));
    } else if (quantile.value() instanceof Folding.Shift shift) {
      fold = new QuantileFold(call(quantile, shift.values(), shift(shift, arguments.size())));
    } else {
      fold = new QuantileFold(call(quantile, arguments, null));
    }
    return new FoldPlan.Partial(
        Choice.anyValue(host.type(quantile.call().getType())), places, fold);
  }

  private QuantileCall call(
      Folding.Quantile quantile, List<RexNode> values, QuantileCall.@Nullable Shift shift) {
    RexNode parameter = quantile.parameter();
    List<RexNode> arguments =
        parameter == null ? values : Expressions.concat(values, List.of(parameter));
    return new QuantileCall(
        host.quantile(quantile.call(), arguments.stream().map(this::type).toList()),
        parameter == null ? null : overKept(List.of(parameter)),
        parameter == null || type(parameter).kind().isFloating() ? 0 : length(parameter),
        shift);
  }

  /** Takes a number of values, or a list of fractions. */
  private int length(RexNode parameter) {
    Long limit =
        parameter instanceof RexLiteral literal && type(literal).kind().isInteger()
            ? literal.getValueAs(Long.class)
            : null;
    return limit == null ? USUAL_LENGTH : (int) Math.max(1, Math.min(limit, LONGEST_EXPECTED));
  }

  private DataType type(RexNode value) {
    return host.type(value.getType());
  }

  /** Takes the number of the partial's arguments. */
  private QuantileCall.Shift shift(Folding.Shift shift, int selected) {
    Narrowed argument = Narrowed.of(shift.values());
    int first = kept == Side.LEFT ? 0 : branches.scope().leftWidth();
    List<Integer> fields = argument.fields().subList(0, argument.fields().size() - selected);
    return new QuantileCall.Shift(
        fields.stream().map(field -> field - first).toList(),
        host.projection(argument.expressions()),
        shift.falls());
  }

  private Projection overKept(List<RexNode> values) {
    return branches.projection(kept, values);
  }
}
