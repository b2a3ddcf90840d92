package io.rangefold.engine.typing;

import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * A typed call of an aggregate function.
 *
 * @param order the order in which the function sees its rows
 * @param filter which rows it sees
 */
public record Aggregation(
    AggregateKind kind,
    boolean distinct,
    List<RexNode> arguments,
    List<SortKey> order,
    @Nullable RexNode filter) {

  public SqlAggFunction operator() {
    return kind.operator;
  }

  /** Every expression that is computed from the aggregated rows. */
  public List<RexNode> inputs() {
    List<RexNode> inputs = new ArrayList<>(arguments);
    order.forEach(key -> inputs.add(key.value()));
    if (filter != null) {
      inputs.add(filter);
    }
    return inputs;
  }

  /** The values of a row that COUNT has taken apart, each of which occurs in two arguments. */
  public List<RexNode> rowValues() {
    return kind != AggregateKind.COUNT || arguments.size() < 2
        ? List.of()
        : arguments.stream()
            .filter(each -> each.isA(SqlKind.IS_NULL))
            .map(test -> ((RexCall) test).operands.get(0))
            .toList();
  }

  /** The same call, with no argument or sort key that could fail on a row that FILTER rejects. */
  public Aggregation guarded(Casts casts) {
    Predicates predicates = new Predicates(casts);
    List<RexNode> safe = new ArrayList<>();
    for (RexNode argument : arguments) {
      // A separator or a fraction must stay a constant.
      boolean constant =
          !safe.isEmpty()
              && Risk.of(argument) != Risk.VOLATILE
              && Expressions.columns(argument).isEmpty();
      safe.add(constant ? argument : predicates.guarded(filter, argument));
    }
    return new Aggregation(
        kind,
        distinct,
        safe,
        order.stream().map(key -> key.with(predicates.guarded(filter, key.value()))).toList(),
        filter);
  }

  public DataType type(Casts casts) {
    return Types.toDataType(casts.builder().deriveReturnType(kind.operator, arguments));
  }

  /** Turns {@code f(p) WITHIN GROUP (ORDER BY x)} into {@code f(x, p)}, where f has that form. */
  public Aggregation withinGroup(String name) {
    if (kind != AggregateKind.QUANTILE_CONT
        && kind != AggregateKind.QUANTILE_DISC
        && kind != AggregateKind.MODE) {
      return this;
    }
    if (order.size() != 1 || arguments.size() != kind.parameters.size() - 1) {
      throw Functions.mismatch(
          name,
          arguments,
          (kind == AggregateKind.MODE ? "no argument" : "one fraction")
              + " before WITHIN GROUP, and one key of ORDER BY");
    }
    List<RexNode> all = new ArrayList<>(order.stream().map(SortKey::value).toList());
    all.addAll(arguments);
    return new Aggregation(
        kind, distinct, all, order.get(0).descending() ? order : List.of(), filter);
  }

  /** Checks and coerces the arguments of a call that was written with this name. */
  public Aggregation checked(String name, Casts casts) {
    List<RexNode> given = new ArrayList<>(arguments);
    if (kind == AggregateKind.STRING_AGG && given.size() == 1) {
      given.add(casts.constant(DataType.VARCHAR, ","));
    }
    boolean anyNumber =
        kind == AggregateKind.COUNT || (kind == AggregateKind.GROUPING && !given.isEmpty());
    if (!anyNumber && given.size() != kind.parameters.size()) {
      throw mismatch(name);
    }
    for (int i = 0; i < given.size(); i++) {
      DataType type = kind.parameters.get(anyNumber ? 0 : i).coerce(given.get(i));
      if (type == null) {
        throw mismatch(name);
      }
      given.set(i, casts.to(given.get(i), type));
    }
    return switch (kind) {
      case COUNT_IF, REGR_COUNT -> asCount(given, casts);
      case ARG_MIN, ARG_MAX ->
          order.isEmpty()
              ? new Aggregation(kind, distinct, given, order, filter)
              : asFirst(given, casts);
      case APPROX_COUNT_DISTINCT ->
          new Aggregation(AggregateKind.COUNT, true, given, order, filter);
      default -> new Aggregation(kind, distinct, given, order, filter);
    };
  }

  /** With ORDER BY, the row that is chosen among ties is the first in that order. */
  private Aggregation asFirst(List<RexNode> given, Casts casts) {
    List<SortKey> keys =
        Expressions.concat(
            List.of(new SortKey(given.get(1), kind == AggregateKind.ARG_MAX, false)), order);
    RexNode present = casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, given.get(1));
    return new Aggregation(
        AggregateKind.ANY_VALUE,
        false,
        given.subList(0, 1),
        keys,
        filter == null ? present : new Predicates(casts).onlyIf(filter, present));
  }

  /** The planner knows that COUNT of no rows is 0, and folds it over ranges. */
  private Aggregation asCount(List<RexNode> given, Casts casts) {
    List<RexNode> conditions = new ArrayList<>();
    if (filter != null) {
      // AND goes on to its next operand after an unknown one.
      conditions.add(
          Risk.of(given) == Risk.NONE
              ? filter
              : casts.builder().makeCall(SqlStdOperatorTable.IS_TRUE, filter));
    }
    for (RexNode argument : given) {
      conditions.add(
          kind == AggregateKind.COUNT_IF
              ? argument
              : casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, argument));
    }
    RexNode all = new Predicates(casts).combine(SqlStdOperatorTable.AND, conditions);
    return new Aggregation(
        AggregateKind.COUNT, distinct, distinct ? given : List.of(), List.of(), all);
  }

  private RangefoldException mismatch(String name) {
    return Functions.mismatch(
        name,
        arguments,
        kind.parameters.stream()
            .map(each -> each.description)
            .collect(Collectors.joining(" and ")));
  }
}
