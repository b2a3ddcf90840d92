package io.rangefold.engine.physical;

import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.planner.logical.ExpandRows;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.expand.Expand;
import io.rangefold.runtime.expand.Generator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** Translates UNNEST and the series whose arguments vary, with the projection above them. */
final class ExpandTranslator extends RexShuttle {
  private final ExpandRows node;
  private final List<Expand.Output> outputs = new ArrayList<>();

  private ExpandTranslator(ExpandRows node) {
    this.node = node;
  }

  static Operator translate(ExpandRows node, PlanBuilder plans) {
    ExpandTranslator translator = new ExpandTranslator(node);
    translator.visitList(node.getCluster().getRexBuilder().identityProjects(node.getRowType()));
    return translator.build(plans);
  }

  /** The expansion gives only the columns, and the fields of elements, that the expressions use. */
  static Operator translate(List<RexNode> expressions, ExpandRows node, PlanBuilder plans) {
    ExpandTranslator translator = new ExpandTranslator(node);
    List<RexNode> overOutputs = translator.visitList(expressions);
    return plans.project(plans.measured(node, translator.build(plans)), overOutputs);
  }

  @Override
  public RexNode visitInputRef(RexInputRef ref) {
    return use(Objects.requireNonNull(output(ref)), ref);
  }

  @Override
  public RexNode visitCall(RexCall call) {
    Expand.Output field = output(call);
    return field != null ? use(field, call) : super.visitCall(call);
  }

  private RexNode use(Expand.Output output, RexNode value) {
    if (!outputs.contains(output)) {
      outputs.add(output);
    }
    return new RexInputRef(outputs.indexOf(output), value.getType());
  }

  /** Null if the expression is left to the projection. */
  private Expand.@Nullable Output output(RexNode value) {
    if (value instanceof RexInputRef ref) {
      int generator = ref.getIndex() - node.getInput().getRowType().getFieldCount();
      if (generator < 0) {
        return new Expand.Repeated(ref.getIndex());
      }
      return generator < node.generators().size()
          ? new Expand.Generated(generator, List.of())
          : new Expand.Position();
    }
    if (value instanceof RexCall call
        && ScalarTrait.FIELD.holdsFor(call)
        && output(call.operands.get(0)) instanceof Expand.Generated struct) {
      List<Integer> field = List.of(RexLiteral.intValue(call.operands.get(1)));
      return new Expand.Generated(struct.generator(), Expressions.concat(struct.path(), field));
    }
    return null;
  }

  private Operator build(PlanBuilder plans) {
    return new Expand(
        plans.build(node.getInput()),
        node.generators().stream().map(ExpandTranslator::generator).toList(),
        node.isPadded(),
        List.copyOf(outputs));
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
