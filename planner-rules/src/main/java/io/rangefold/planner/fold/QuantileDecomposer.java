package io.rangefold.planner.fold;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.fold.Folding.Quantile;
import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes the partial of a quantile, or of a list of the first n values. The key by which it sorts
 * may be a value of either side, or a {@link MonotoneArgument} over both. A second value, which
 * only breaks ties, is computed from the columns of the rows that are selected.
 */
record QuantileDecomposer(
    JoinScope scope, JoinSide kept, AggregateCall call, @Nullable RexNode parameter) {
  static QuantileDecomposer of(
      JoinScope scope, JoinSide kept, AggregateCall call, List<RexNode> arguments)
      throws NotFoldable {
    RexNode parameter = arguments.size() > 1 ? arguments.get(arguments.size() - 1) : null;
    if (call.isDistinct()) {
      throw new NotFoldable(call.getAggregation() + "(DISTINCT)");
    } else if (parameter != null
        && (scope.reads(parameter, kept.other()) || !Risk.isSafe(parameter))) {
      String what = SqlTypeUtil.isIntType(parameter.getType()) ? "a count of " : "a fraction of ";
      throw new NotFoldable(what + call.getAggregation() + " that may vary or fail");
    }
    return new QuantileDecomposer(scope, kept, call, parameter);
  }

  /** A call's arguments without the fraction or the count. */
  static List<RexNode> values(List<RexNode> arguments) {
    return arguments.subList(0, Math.max(1, arguments.size() - 1));
  }

  /**
   * The partial over the pairs whose folded rows pass some tests.
   *
   * @param pairWidth the number of fields of both inputs
   */
  Partial partial(int pairWidth, List<RexNode> tests, List<RexNode> values, Folding.Split split)
      throws NotFoldable {
    if (values.stream().noneMatch(value -> scope.reads(value, kept.other()))) {
      return partial(
          List.of(scope.onlyIf(tests, scope.rex().makeLiteral(true))),
          new Folding.KeptValue(values));
    } else if (values.stream().noneMatch(value -> scope.reads(value, kept))) {
      return partial(values.stream().map(value -> scope.onlyIf(tests, value)).toList(), null);
    }
    MonotoneArgument key = key(values.get(0));
    split.doubles().addAll(key.doubles());
    List<RexNode> arguments = new ArrayList<>(List.of(scope.onlyIf(tests, key.value())));
    List<RexNode> shifted = new ArrayList<>();
    shifted.add(
        key.over().apply(new RexInputRef(pairWidth, scope.nullable(key.value().getType()))));
    for (RexNode value : values.subList(1, values.size())) {
      shifted.add(overArguments(value, pairWidth, arguments));
    }
    return partial(arguments, new Folding.Shift(shifted, key.falls()));
  }

  private MonotoneArgument key(RexNode key) throws NotFoldable {
    MonotoneArgument monotone =
        scope.isMixed(key)
            ? MonotoneArgument.of(scope, kept.other(), key)
            : new MonotoneArgument(key, false, UnaryOperator.identity(), List.of());
    if (monotone == null || !scope.reads(key, kept.other())) {
      throw new NotFoldable("an argument of " + call.getAggregation() + " that mixes both sides");
    }
    return monotone;
  }

  /** Adds a value's columns of the folded side to the arguments, and reads them from there. */
  private RexNode overArguments(RexNode value, int pairWidth, List<RexNode> arguments) {
    return value.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            if (scope.reads(column, kept)) {
              return column;
            }
            arguments.add(column);
            return new RexInputRef(pairWidth + arguments.size() - 1, column.getType());
          }
        });
  }

  private Partial partial(List<RexNode> arguments, Folding.@Nullable QuantileValue value) {
    return new Partial(
        call.getAggregation(),
        arguments,
        call.getType(),
        false,
        new Quantile(call, parameter, value));
  }
}
