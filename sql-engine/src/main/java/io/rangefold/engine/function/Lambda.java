package io.rangefold.engine.function;

import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A loop over the elements of a list, which is the call's first operand. Whatever the body needs of
 * the row is a further operand, so to the planner the call is an ordinary function of its operands.
 *
 * @param body its inputs are the {@link #ELEMENT}, its {@link #POSITION}, the {@link #RESULT} so
 *     far, and then the operands after the {@linkplain Kind#lists lists}
 */
public record Lambda(Kind kind, RexNode body) implements Body {
  public static final int ELEMENT = 0;
  public static final int POSITION = 1;
  public static final int RESULT = 2;
  public static final int PARAMETERS = 3;

  /** What becomes of the body's values. */
  public enum Kind {
    /** They make the result. */
    TRANSFORM,
    /** They choose the elements to keep. */
    FILTER,
    /** Each is the next result. The first and last are lists of one; the first is an operand. */
    REDUCE;

    public int lists() {
      return this == REDUCE ? 2 : 1;
    }
  }

  /**
   * A call with a body that is written in terms of the row.
   *
   * @param parameters what stands in the body for the element, its position and the result so far
   */
  public static RexNode call(
      RexBuilder builder,
      Kind kind,
      DataType result,
      List<RexNode> lists,
      List<RexNode> parameters,
      RexNode body) {
    Closure closure = new Closure(new ArrayList<>(parameters));
    Lambda lambda = new Lambda(kind, closure.close(body, false));
    List<RexNode> operands = new ArrayList<>(lists);
    operands.addAll(Util.skip(closure.inputs, PARAMETERS));
    // Digests hold an operator's name, and must tell two bodies apart.
    String name = kind + "[" + lambda.body + "]";
    return builder.makeCall(
        new ScalarOperator(name, lambda, result, Risk.isSafe(lambda.body)), operands);
  }

  /** Whether a part of a body has one value for all the elements of a list. */
  public static boolean isInvariant(RexNode part) {
    return RexUtil.isDeterministic(part)
        && !RelOptUtil.InputFinder.bits(part).intersects(ImmutableBitSet.range(PARAMETERS));
  }

  @Override
  public boolean isDeterministic() {
    return Risk.of(body) != Risk.VOLATILE;
  }

  @Override
  public @Nullable ScalarTrait trait() {
    return null;
  }

  /** Rewrites a body in terms of its own inputs, and collects those. */
  private record Closure(List<RexNode> inputs) {
    /** Within the last operand of a {@link Once}, stand-ins are that call's own. */
    RexNode close(RexNode node, boolean withinOnce) {
      if (node instanceof RexLiteral || Constants.isConstant(node)) {
        return node;
      }
      if (!(node instanceof RexCall call)) {
        return input(node);
      }
      if (Once.placeOf(call) >= 0) {
        return withinOnce ? node : input(node);
      }
      boolean varies = varies(call, withinOnce);
      if (needsRows(call) && varies) {
        throw new RangefoldException(
            ErrorCode.UNSUPPORTED,
            "An aggregate, window function, UNNEST or subquery cannot use a lambda's parameter");
      } else if (!varies && (needsRows(call) || Risk.isSafe(call))) {
        return input(node);
      }
      List<RexNode> operands = new ArrayList<>();
      for (RexNode operand : call.operands) {
        boolean isLast = operands.size() == call.operands.size() - 1;
        operands.add(close(operand, withinOnce || (isLast && ScalarTrait.ONCE.holdsFor(call))));
      }
      return call.clone(call.getType(), operands);
    }

    private boolean varies(RexNode node, boolean withinOnce) {
      return node instanceof RexCall call
          ? (withinOnce && Once.placeOf(call) >= 0)
              || call.operands.stream().anyMatch(operand -> varies(operand, withinOnce))
          : inputs.subList(0, PARAMETERS).contains(node);
    }

    private static boolean needsRows(RexCall call) {
      return call instanceof RexOver || call.op instanceof OverRows;
    }

    private RexNode input(RexNode value) {
      if (!inputs.contains(value)) {
        inputs.add(value);
      }
      return new RexInputRef(inputs.indexOf(value), value.getType());
    }
  }

  /** Marks an operator whose value comes from other rows, and so is computed outside any lambda. */
  public interface OverRows {}
}
