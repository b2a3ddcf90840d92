package io.rangefold.lowering;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.join.Difference;
import io.rangefold.planner.join.TopKMethod;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.description.PairDescription;
import io.rangefold.runtime.description.TopKDescription;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.JoinPlan;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.topk.Cutoff;
import io.rangefold.runtime.topk.Distance;
import io.rangefold.runtime.topk.TopKPlan;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Describes the order of a top-k join. */
final class TopKLowering {
  private final TopKMethod method;
  private final BranchLowering branches;
  private final ExpressionHost host;

  /** What stands for each key that is computed text. */
  private final Map<RexNode, RexNode> measured = new HashMap<>();

  /**
   * Further keys that raise the errors of such text. They break no tie, since they follow from it.
   */
  private final List<TopK.Key> checks = new ArrayList<>();

  /** May widen the right input, and so comes before its columns are described. */
  TopKLowering(TopKMethod method, BranchLowering branches, ExpressionHost host) {
    this.method = method;
    this.branches = branches;
    this.host = host;
    for (TopK.Key key : method.rightKeys()) {
      if (!(key.value() instanceof RexInputRef)
          && host.type(key.value().getType()).isVariableSize()) {
        measured.put(key.value(), asColumn(key.value()));
      }
    }
  }

  /**
   * A join knows how much text it will hold only if that is in its inputs. Where the text fails,
   * its column is NULL, and a check evaluates it again if the row is in a pair.
   */
  private RexNode asColumn(RexNode text) {
    JoinScope scope = branches.scope();
    RexNode isNull = scope.call(SqlStdOperatorTable.IS_NULL, text);
    RexNode present = scope.call(SqlStdOperatorTable.NOT, host.unlessFails(isNull));
    RexNode stored = Risk.isSafe(text) ? text : scope.onlyIf(List.of(present), text);
    RexNode column =
        new RexInputRef(scope.leftWidth() + branches.column(Side.RIGHT, stored), stored.getType());
    if (!Risk.isSafe(text)) {
      RexNode check =
          scope.onlyIf(List.of(scope.call(SqlStdOperatorTable.IS_NULL, column)), isNull);
      checks.add(new TopK.Key(check, false, false));
    }
    return column;
  }

  /**
   * Adds the order to a join whose branches have been described.
   *
   * @param planned those branches
   */
  TopKDescription lower(PairDescription pairs, List<Branch> planned) {
    JoinPlan join = pairs.plan();
    Sides<Projection> columns = pairs.columns();
    List<DataType> right = columns.right().types();
    List<TopK.Key> position =
        needsPosition(planned) ? List.of(position(right.size())) : List.<TopK.Key>of();
    JoinShape shape =
        new JoinShape(
            join.shape().kind(),
            new Sides<>(columns.left().types(), Expressions.concat(right, types(values(position)))),
            join.shape().outputs());
    TopK top = method.top();
    List<TopK.Key> last = Expressions.concat(checks, position);
    Cutoff cutoff = new Cutoff((int) Math.min(top.count(), Integer.MAX_VALUE), top.withTies());
    TopKPlan plan =
        new TopKPlan(
            new JoinPlan(shape, join.branches(), join.smaller()),
            cutoff,
            order(Expressions.concat(top.order(), last)),
            prefix(method.isWhole() ? last : checks, planned));
    Projection limit = top.limit() == null ? null : host.projection(List.of(top.limit()));
    return new TopKDescription(columns, !position.isEmpty(), plan, limit);
  }

  /**
   * Whether matches that tie could lose the order of the input. They keep it if the right side is
   * sorted by nothing, or only by a key on which they are equal.
   */
  private boolean needsPosition(List<Branch> planned) {
    Branch first = planned.get(0);
    boolean stable =
        planned.size() == 1
            && method.difference() == null
            && (first.dimensions().isEmpty()
                || (first.dimensions().size() == 1 && method.leadingDimension(first) == 0));
    return !stable && !method.top().withTies();
  }

  private TopK.Key position(int rightColumn) {
    JoinScope scope = branches.scope();
    RelDataType type = scope.rex().getTypeFactory().createSqlType(SqlTypeName.BIGINT);
    return new TopK.Key(new RexInputRef(scope.leftWidth() + rightColumn, type), true, false);
  }

  private TopKPlan.Order order(List<TopK.Key> keys) {
    Narrowed read = Narrowed.of(values(keys));
    return new TopKPlan.Order(
        read.fields().stream().map(branches::inputColumn).toList(),
        host.projection(read.expressions()),
        sortKeys(keys));
  }

  private TopKPlan.Prefix prefix(List<TopK.Key> last, List<Branch> planned) {
    List<TopK.Key> keys = Expressions.concat(method.rightKeys(), last);
    Difference difference = method.difference();
    List<RexNode> left = difference == null ? List.of() : List.of(difference.pivot());
    List<RexNode> right =
        Expressions.concat(
            values(keys), difference == null ? List.of() : List.of(difference.key()));
    int leftWidth = branches.scope().leftWidth();
    return new TopKPlan.Prefix(
        new Sides<>(
            host.projection(left),
            host.projection(Expressions.renumber(right, field -> field - leftWidth))),
        difference == null ? null : distance(difference),
        sortKeys(keys),
        planned.stream().map(method::leadingDimension).toList(),
        method.isWhole());
  }

  private static Distance distance(Difference difference) {
    return new Distance(
        Distance.Arithmetic.valueOf(difference.arithmetic().name()),
        difference.divisors(),
        difference.absolute(),
        difference.descending());
  }

  private List<SortKey> sortKeys(List<TopK.Key> keys) {
    List<DataType> types = types(values(keys));
    return IntStream.range(0, keys.size())
        .mapToObj(
            i -> new SortKey(i, types.get(i), keys.get(i).descending(), keys.get(i).nullsFirst()))
        .toList();
  }

  private List<RexNode> values(List<TopK.Key> keys) {
    return keys.stream()
        .map(key -> host.compared(measured.getOrDefault(key.value(), key.value())))
        .toList();
  }

  private List<DataType> types(List<RexNode> values) {
    return values.stream().map(value -> host.type(value.getType())).toList();
  }
}
