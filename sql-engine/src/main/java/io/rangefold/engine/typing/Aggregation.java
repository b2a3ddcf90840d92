package io.rangefold.engine.typing;

import io.rangefold.engine.function.DeclaredAggregate;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.RowChoice;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.aggregate.Argument;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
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
    AggregateDeclaration function,
    boolean distinct,
    List<RexNode> arguments,
    List<SortKey> order,
    @Nullable RexNode filter) {

  public SqlAggFunction operator() {
    RowChoice choice = RowChoices.operatorOf(this);
    if (choice != null) {
      return choice;
    }
    return function == AggregateSyntax.GROUPING
        ? SqlStdOperatorTable.GROUPING
        : DeclaredAggregate.operatorOf(function);
  }

  /** The operands of the {@link #operator}. */
  public List<RexNode> operands() {
    return RowChoices.operatorOf(this) == null ? arguments : argumentsAndKeys();
  }

  /** The order in which the {@link #operator} must be given its rows, if it can tell. */
  public List<SortKey> collation() {
    if (order.isEmpty()
        || function.is(Trait.MERGES)
        || function == AggregateSyntax.GROUPING
        || RowChoices.operatorOf(this) != null) {
      return List.of();
    }
    List<DataType> types = arguments.stream().map(Types::of).toList();
    Call call = new Call(types, function.resultType(types), orderKind());
    return call.order() == Order.DESCENDING || function.holistic(call).dependsOnOrder()
        ? order
        : List.of();
  }

  Order orderKind() {
    if (order.isEmpty()) {
      return Order.NONE;
    } else if (!order.get(0).value().equals(arguments.get(0))) {
      return Order.OTHER;
    }
    return order.get(0).descending() ? Order.DESCENDING : Order.ASCENDING;
  }

  List<RexNode> argumentsAndKeys() {
    return Expressions.concat(arguments, order.stream().map(SortKey::value).toList());
  }

  /** The order, over the places of {@link #argumentsAndKeys}. */
  List<RelFieldCollation> keysAmongOperands() {
    return IntStream.range(0, order.size())
        .mapToObj(i -> order.get(i).on(arguments.size() + i))
        .toList();
  }

  /** Every expression that is computed from the aggregated rows. */
  public List<RexNode> inputs() {
    List<RexNode> inputs = new ArrayList<>(argumentsAndKeys());
    if (filter != null) {
      inputs.add(filter);
    }
    return inputs;
  }

  /** The values of a row that COUNT has taken apart, each of which occurs in two arguments. */
  public List<RexNode> rowValues() {
    return !function.is(Trait.COUNTS) || arguments.size() < 2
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
      // A separator, a fraction or a count must stay a constant.
      boolean constant =
          !safe.isEmpty()
              && Risk.of(argument) != Risk.VOLATILE
              && Expressions.columns(argument).isEmpty();
      safe.add(constant ? argument : predicates.guarded(filter, argument));
    }
    return new Aggregation(
        function,
        distinct,
        safe,
        order.stream().map(key -> key.with(predicates.guarded(filter, key.value()))).toList(),
        filter);
  }

  public DataType type(Casts casts) {
    return Types.toDataType(casts.builder().deriveReturnType(operator(), operands()));
  }

  /** Turns {@code f(p) WITHIN GROUP (ORDER BY x)} into {@code f(x, p)}, where f has that form. */
  public Aggregation withinGroup(String name) {
    if (!function.is(Trait.ORDERED_SET)) {
      return this;
    }
    int direct = function.arguments().size() - 1;
    if (order.size() != 1 || arguments.size() != direct) {
      throw Functions.mismatch(
          name,
          arguments,
          (direct == 0 ? "no argument" : describe(function.arguments().subList(1, direct + 1)))
              + " before WITHIN GROUP, and one key of ORDER BY");
    }
    List<RexNode> all = new ArrayList<>(order.stream().map(SortKey::value).toList());
    all.addAll(arguments);
    return new Aggregation(
        function, distinct, all, order.get(0).descending() ? order : List.of(), filter);
  }

  /** Checks and coerces the arguments of a call that was written with this name. */
  public Aggregation checked(String name, Casts casts) {
    List<Argument> accepted = function.arguments();
    List<RexNode> given = new ArrayList<>(arguments);
    Argument last = accepted.get(accepted.size() - 1);
    if (given.size() == accepted.size() - 1 && last.byDefault() != null) {
      given.add(casts.constant(last.untyped(), last.byDefault()));
    }
    if (function.isVariadic()
        ? given.isEmpty() && !function.is(Trait.COUNTS)
        : given.size() != accepted.size()) {
      throw mismatch(name);
    }
    for (int i = 0; i < given.size(); i++) {
      Argument argument = function.isVariadic() ? last : accepted.get(i);
      DataType type = argument.coercion().apply(Casts.ownType(given.get(i)));
      if (type == null && !Casts.isUntyped(given.get(i))) {
        throw mismatch(name);
      }
      given.set(i, casts.to(given.get(i), type != null ? type : argument.untyped()));
    }
    Aggregation coerced = new Aggregation(function, distinct, given, order, filter);
    return new ComparedArguments(new NestedCalls(casts))
        .apply(AggregateSyntax.rewrite(coerced, casts), name);
  }

  private RangefoldException mismatch(String name) {
    return Functions.mismatch(name, arguments, describe(function.arguments()));
  }

  private static String describe(List<Argument> accepted) {
    return accepted.stream().map(Argument::description).collect(Collectors.joining(" and "));
  }
}
