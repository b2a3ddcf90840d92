package io.rangefold.planner.convert;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;

/**
 * Points expressions at the positions of an operator's inputs. A call's type becomes nullable where
 * a rewrite has made its operands so.
 */
final class Binding extends RexShuttle {
  private final RelDataTypeFactory typeFactory;
  private final Map<Integer, RexInputRef> refs = new HashMap<>();

  Binding(List<RelNode> inputs, List<Integer> columns) {
    this.typeFactory = inputs.get(0).getCluster().getTypeFactory();
    int position = 0;
    for (RelNode input : inputs) {
      for (RelDataTypeField field : input.getRowType().getFieldList()) {
        refs.putIfAbsent(columns.get(position), new RexInputRef(position, field.getType()));
        position++;
      }
    }
  }

  RexNode bind(RexNode expression) {
    return expression.accept(this);
  }

  int position(int column) {
    return ref(column).getIndex();
  }

  private RexInputRef ref(int column) {
    return Objects.requireNonNull(refs.get(column), () -> "column " + column + " is out of scope");
  }

  @Override
  public RexNode visitInputRef(RexInputRef ref) {
    return ref(ref.getIndex());
  }

  @Override
  public RexNode visitCall(RexCall call) {
    List<RexNode> operands = call.getOperands().stream().map(this::bind).toList();
    boolean nullable = call.getType().isNullable() || mayPassNull(call.getKind(), operands);
    return call.clone(typeFactory.createTypeWithNullability(call.getType(), nullable), operands);
  }

  private static boolean mayPassNull(SqlKind kind, List<RexNode> operands) {
    return switch (kind) {
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE -> false;
      case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> false;
      case COALESCE -> operands.stream().allMatch(operand -> operand.getType().isNullable());
      default -> operands.stream().anyMatch(operand -> operand.getType().isNullable());
    };
  }
}
