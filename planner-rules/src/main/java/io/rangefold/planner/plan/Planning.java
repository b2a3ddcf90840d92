package io.rangefold.planner.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * The state of one query's optimisation: its columns, and the means to build expressions over them.
 * Every column's type is nullable, since an outer join pads a column without renaming it.
 */
public final class Planning {
  private final RelOptCluster cluster;
  private final Evaluation evaluation;
  private final Simplifier simplifier;
  private final Runnable cancellationCheck;
  private final List<String> names = new ArrayList<>();
  private final List<RexInputRef> refs = new ArrayList<>();

  /**
   * Starts with no columns.
   *
   * @param cancellationCheck throws to stop the planning
   */
  public Planning(RelOptCluster cluster, Evaluation evaluation, Runnable cancellationCheck) {
    this.cluster = cluster;
    this.evaluation = evaluation;
    this.simplifier = new Simplifier(cluster.getRexBuilder(), evaluation.constants());
    this.cancellationCheck = cancellationCheck;
  }

  public Evaluation evaluation() {
    return evaluation;
  }

  public RelOptCluster cluster() {
    return cluster;
  }

  public RexBuilder rex() {
    return cluster.getRexBuilder();
  }

  public Simplifier simplifier() {
    return simplifier;
  }

  public void checkCancelled() {
    cancellationCheck.run();
  }

  /** The number that the next new column will have. */
  public int nextColumn() {
    return refs.size();
  }

  public int newColumn(String name, RelDataType type) {
    names.add(name);
    refs.add(new RexInputRef(refs.size(), nullable(type)));
    return refs.size() - 1;
  }

  public int newColumn(String name, SqlTypeName type) {
    return newColumn(name, type(type));
  }

  /** A new column with the name and type of another. */
  public int copyOf(int column) {
    return newColumn(name(column), ref(column).getType());
  }

  /** The column that an expression is, or else a new one, whose definition is added to the map. */
  public int columnFor(RexNode value, Map<Integer, RexNode> definitions) {
    return value instanceof RexInputRef ref ? ref.getIndex() : define("expr", value, definitions);
  }

  /** A new column, whose definition is added to the map. */
  public int define(String name, RexNode value, Map<Integer, RexNode> definitions) {
    int column = newColumn(name, value.getType());
    definitions.put(column, value);
    return column;
  }

  public String name(int column) {
    return names.get(column);
  }

  public RexInputRef ref(int column) {
    return refs.get(column);
  }

  public List<RexNode> refs(Iterable<Integer> columns) {
    List<RexNode> result = new ArrayList<>();
    columns.forEach(column -> result.add(ref(column)));
    return result;
  }

  public RelDataType type(SqlTypeName name) {
    return cluster.getTypeFactory().createSqlType(name);
  }

  public RelDataType nullable(RelDataType type) {
    return cluster.getTypeFactory().createTypeWithNullability(type, true);
  }

  public RexNode call(SqlOperator operator, RexNode... operands) {
    return rex().makeCall(operator, operands);
  }

  /**
   * An expression typed as if no column were declared NOT NULL. It then equals the same expression
   * from another place, where an outer join may have made its operands nullable.
   */
  public RexNode canonical(RexNode expression) {
    if (!(expression instanceof RexCall call)) {
      return expression;
    }
    List<RexNode> operands = canonical(call.getOperands());
    boolean passesNull =
        Strong.policy(call) != Strong.Policy.NOT_NULL
            && operands.stream().anyMatch(operand -> operand.getType().isNullable());
    return call.clone(passesNull ? nullable(call.getType()) : call.getType(), operands);
  }

  public List<RexNode> canonical(List<RexNode> expressions) {
    return expressions.stream().map(this::canonical).toList();
  }

  public RexNode and(List<RexNode> conditions) {
    return RexUtil.composeConjunction(rex(), conditions);
  }

  public RexNode nullOf(RelDataType type) {
    return rex().makeNullLiteral(type);
  }

  /** {@code CASE WHEN condition THEN value END}. */
  public RexNode onlyIf(RexNode condition, RexNode value) {
    RelDataType type = nullable(value.getType());
    return rex().makeCall(type, SqlStdOperatorTable.CASE, List.of(condition, value, nullOf(type)));
  }

  public RexNode coalesce(RexNode value, RexNode fallback) {
    return rex()
        .makeCall(fallback.getType(), SqlStdOperatorTable.COALESCE, List.of(value, fallback));
  }
}
