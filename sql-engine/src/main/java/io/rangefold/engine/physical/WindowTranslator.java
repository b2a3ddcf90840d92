package io.rangefold.engine.physical;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.DeclaredAggregate;
import io.rangefold.engine.type.SortKeys;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.logical.WindowCalls;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.RunFunction;
import io.rangefold.runtime.aggregate.SortingFunction;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.window.DistinctAggregate;
import io.rangefold.runtime.window.Frame;
import io.rangefold.runtime.window.FrameAggregate;
import io.rangefold.runtime.window.HolisticAggregate;
import io.rangefold.runtime.window.Lead;
import io.rangefold.runtime.window.NthValue;
import io.rangefold.runtime.window.Ntile;
import io.rangefold.runtime.window.Operand;
import io.rangefold.runtime.window.Picked;
import io.rangefold.runtime.window.Ranking;
import io.rangefold.runtime.window.Window;
import io.rangefold.runtime.window.WindowFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Translates the calls that share one window's keys. */
final class WindowTranslator {
  private final WindowCalls node;
  private final PlanBuilder plans;
  private final RexBuilder builder;
  private final RelDataType row;

  /** The input's columns, and then the constants that functions take as columns. */
  private final List<RexNode> columns;

  private final Map<RexNode, Operand> operands = new HashMap<>();

  private WindowTranslator(WindowCalls node, PlanBuilder plans) {
    this.node = node;
    this.plans = plans;
    builder = node.getCluster().getRexBuilder();
    row = node.getInput().getRowType();
    columns = new ArrayList<>(builder.identityProjects(row));
  }

  /** Whether a node is a window, or a projection of one. */
  static boolean accepts(RelNode node) {
    return (node instanceof Project project ? project.getInput() : node) instanceof WindowCalls;
  }

  /** Under a projection, the window passes on just the columns that are used. */
  static Operator translate(RelNode top, @Nullable RankLimit limit, PlanBuilder plans) {
    WindowCalls node = (WindowCalls) (top instanceof Project ? top.getInput(0) : top);
    WindowTranslator translator = new WindowTranslator(node, plans);
    int inputs = translator.row.getFieldCount();
    if (!(top instanceof Project project)) {
      return translator.window(ImmutableBitSet.range(inputs), limit);
    }
    ImmutableBitSet calls = ImmutableBitSet.range(inputs, node.getRowType().getFieldCount());
    ImmutableBitSet used = RelOptUtil.InputFinder.bits(project.getProjects(), null).union(calls);
    Operator window =
        translator.window(used.except(calls), limit == null ? null : limit.below(project));
    return plans.project(
        plans.measured(node, window), Expressions.renumber(project.getProjects(), used::indexOf));
  }

  private Operator window(ImmutableBitSet kept, @Nullable RankLimit limit) {
    RexWindow window = node.calls().get(0).getWindow();
    List<DataType> types = Types.columnTypes(row);
    List<SortKey> partitionKeys =
        window.partitionKeys.stream()
            .map(key -> SortKey.ascending(column(key), Types.of(key)))
            .toList();
    List<SortKey> orderKeys =
        window.orderKeys.stream()
            .map(
                key ->
                    new RelFieldCollation(
                        column(key.left), key.getDirection(), key.getNullDirection()))
            .map(key -> SortKeys.of(key, types))
            .toList();
    List<WindowFunction> functions = node.calls().stream().map(this::function).toList();
    Operator input = plans.build(node.getInput());

    if (columns.size() > types.size()) {
      input = plans.project(input, columns);
    }
    Window all = new Window(input, kept.toList(), partitionKeys, orderKeys, functions);
    return limit == null ? all : limit.apply(node, all);
  }

  private WindowFunction function(RexOver call) {
    SqlKind kind = call.getKind();
    return switch (kind) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST ->
          new Ranking(Ranking.Kind.valueOf(kind.name()));
      case NTILE -> new Ntile(count(call, 0));
      case LAG, LEAD ->
          new Lead(
              picked(call),
              kind == SqlKind.LAG ? -1 : 1,
              count(call, 1),
              call.getOperands().size() > 2 ? operand(call.getOperands().get(2)) : null);
      case FIRST_VALUE, NTH_VALUE, LAST_VALUE ->
          new NthValue(picked(call), count(call, 1), kind == SqlKind.LAST_VALUE, frame(call));
      default -> aggregate(call);
    };
  }

  private WindowFunction aggregate(RexOver call) {
    List<Integer> arguments = call.getOperands().stream().map(this::column).toList();
    List<DataType> types = call.getOperands().stream().map(Types::of).toList();
    AggregateFunction merging =
        AggregateCalls.merging(call.getOperator(), new Call(types, Types.of(call), Order.NONE));
    boolean distinct = call.isDistinct() && !AggregateTrait.IDEMPOTENT.holdsFor(call.getOperator());
    if (merging == null) {
      return holistic(call, arguments, types, distinct);
    }
    return distinct
        ? new DistinctAggregate(merging, arguments, types, frame(call))
        : new FrameAggregate(merging, arguments, frame(call));
  }

  private WindowFunction holistic(
      RexOver call, List<Integer> operands, List<DataType> types, boolean distinct) {
    DeclaredAggregate operator = (DeclaredAggregate) call.getOperator();
    List<SortKey> keys = operator.keys().stream().map(key -> SortKeys.of(key, types)).toList();
    List<DataType> arguments = types.subList(0, types.size() - keys.size());
    RunFunction function =
        AggregateCalls.declarationOf(operator)
            .holistic(new Call(arguments, Types.of(call), operator.order()));
    boolean sorts = !keys.isEmpty() && function.dependsOnOrder();
    return new HolisticAggregate(
        sorts ? new SortingFunction(function, keys) : function,
        sorts ? operands : operands.subList(0, arguments.size()),
        arguments,
        distinct,
        frame(call));
  }

  private Picked picked(RexOver call) {
    RexNode value = call.getOperands().get(0);
    return new Picked(column(value), Types.of(value), call.ignoreNulls());
  }

  /** An operand that is 1 if it is left out. */
  private Operand count(RexOver call, int index) {
    return operand(
        index < call.getOperands().size()
            ? call.getOperands().get(index)
            : Constants.of(builder, DataType.BIGINT, 1L));
  }

  private Frame frame(RexOver call) {
    RexWindow window = call.getWindow();
    return new Frame(
        window.isRows() ? Frame.Unit.ROWS : Frame.Unit.RANGE,
        edge(window.getLowerBound()),
        edge(window.getUpperBound()),
        switch (window.getExclude()) {
          case EXCLUDE_NO_OTHER -> Frame.Exclusion.NO_OTHERS;
          case EXCLUDE_CURRENT_ROW -> Frame.Exclusion.CURRENT_ROW;
          case EXCLUDE_GROUP -> Frame.Exclusion.GROUP;
          case EXCLUDE_TIES -> Frame.Exclusion.TIES;
        });
  }

  private Frame.Edge edge(RexWindowBound bound) {
    RexNode offset = bound.getOffset();
    int direction = bound.isCurrentRow() ? 0 : bound.isPreceding() ? -1 : 1;
    return new Frame.Edge(direction, offset == null ? null : operand(offset));
  }

  /** Equal expressions give one operand, so that equal frames are found once. */
  private Operand operand(RexNode value) {
    return operands.computeIfAbsent(
        value,
        key ->
            key instanceof RexInputRef input
                ? new Operand.OfColumn(input.getIndex())
                : new Operand.Constant(plans.projection(List.of(key))));
  }

  private int column(RexNode value) {
    if (value instanceof RexInputRef input) {
      return input.getIndex();
    } else if (!columns.contains(value)) {
      columns.add(value);
    }
    return columns.indexOf(value);
  }
}
