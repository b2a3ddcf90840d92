package io.rangefold.engine.physical;

import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.planner.logical.ExpandRows;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.expand.Expand;
import io.rangefold.runtime.expand.Generator;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;

/** Translates UNNEST and the series whose arguments vary. */
final class ExpandTranslator {
  private ExpandTranslator() {}

  /** The operator that gives some of the node's columns. */
  static Operator translate(ExpandRows node, List<Integer> columns, PlanBuilder plans) {
    return new Expand(
        plans.build(node.getInput()),
        node.generators().stream().map(ExpandTranslator::generator).toList(),
        node.isPadded(),
        List.copyOf(columns));
  }

  private static Generator generator(RexCall call) {
    int[] columns =
        call.operands.stream().mapToInt(ref -> ((RexInputRef) ref).getIndex()).toArray();
    GeneratorOperator.Kind kind = ((GeneratorOperator) call.op).generator();
    boolean inclusive = kind == GeneratorOperator.Kind.GENERATE_SERIES;
    return kind == GeneratorOperator.Kind.UNNEST
        ? new Generator.Elements(Types.of(call), columns[0])
        : new Generator.Terms(Types.of(call), inclusive, columns[0], columns[1], columns[2]);
  }
}
