package io.rangefold.engine.function;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.type.SortKeys;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.RowChoice;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.Count;
import io.rangefold.runtime.aggregate.Sums;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/** An aggregate's declaration as a Calcite operator, and the way back from an operator. */
public final class DeclaredAggregate extends SqlAggFunction implements AggregateTrait.Carrier {
  /** For these we use Calcite's operators, which know when a result cannot be NULL. */
  private static final List<SqlAggFunction> STANDARD =
      List.of(
          SqlStdOperatorTable.COUNT,
          SqlStdOperatorTable.SUM,
          SqlStdOperatorTable.AVG,
          SqlStdOperatorTable.MIN,
          SqlStdOperatorTable.MAX);

  private final AggregateDeclaration declaration;
  private final Set<AggregateTrait> traits;
  private final Order order;
  private final List<RelFieldCollation> keys;

  private DeclaredAggregate(
      AggregateDeclaration declaration, Order order, List<RelFieldCollation> keys) {
    super(
        declaration.name(),
        null,
        SqlKind.OTHER_FUNCTION,
        call -> {
          List<DataType> types =
              call.collectOperandTypes().stream()
                  .limit((long) call.getOperandCount() - keys.size())
                  .map(Types::toDataType)
                  .toList();
          return Types.toRelType(call.getTypeFactory(), declaration.resultType(types), true);
        },
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        /* requiresOrder= */ false,
        /* requiresOver= */ false,
        Optionality.OPTIONAL);
    this.declaration = declaration;
    this.order = order;
    this.keys = keys;
    traits = EnumSet.noneOf(AggregateTrait.class);
    traits.addAll(traitsOf(declaration));
    if (!keys.isEmpty()) {
      traits.add(AggregateTrait.POSITIONAL);
    }
  }

  /** The window function of an aggregate that sorts each frame by its last operands. */
  public static SqlAggFunction sorting(
      AggregateDeclaration declaration, Order order, List<RelFieldCollation> keys) {
    return new DeclaredAggregate(declaration, order, keys);
  }

  public static SqlAggFunction operatorOf(AggregateDeclaration declaration) {
    return STANDARD.stream()
        .filter(operator -> declarationOf(operator) == declaration)
        .findAny()
        .orElseGet(() -> new DeclaredAggregate(declaration, Order.NONE, List.of()));
  }

  /**
   * The aggregate that one of our operators stands for, or the built-in counterpart of one of
   * Calcite's whose partial results merge. Null for any other.
   */
  public static @Nullable AggregateDeclaration declarationOf(SqlOperator operator) {
    if (operator instanceof DeclaredAggregate declared) {
      return declared.declaration;
    }
    return switch (operator.getKind()) {
      case SUM0 -> Sums.SUM0;
      case REGR_COUNT -> Count.COUNT;
      default ->
          AggregateTrait.MERGES.holdsFor(operator)
              ? Aggregates.named(operator.getKind().name())
              : null;
    };
  }

  /**
   * The runtime's function for a call without ORDER BY, of an operator that {@link
   * AggregateTrait#MERGES}.
   *
   * @param result what {@link AggregateDeclaration#resultType} gives, which for SUM and AVG is not
   *     what Calcite's default type system gives. A SUM of integers may also be a BIGINT.
   */
  public static AggregateFunction merging(
      SqlOperator operator, List<DataType> arguments, DataType result) {
    if (operator instanceof RowChoice choice) {
      return choice(choice, arguments);
    }
    AggregateDeclaration declaration = requireNonNull(declarationOf(operator), operator.getName());
    return requireNonNull(
        declaration.merging(new Call(arguments, result, Order.NONE)), operator.getName());
  }

  public static Choice choice(RowChoice operator, List<DataType> arguments) {
    return new Choice(
        arguments,
        operator.required(),
        operator.result(),
        operator.keys().stream().map(key -> SortKeys.of(key, arguments)).toList(),
        Choice.Pick.valueOf(operator.pick().name()));
  }

  /** The planner and the runtime share no class, so their traits correspond by name. */
  static Set<AggregateTrait> traitsOf(AggregateDeclaration declaration) {
    return Arrays.stream(AggregateTrait.values())
        .filter(
            trait -> declaration.traits().stream().anyMatch(own -> own.name().equals(trait.name())))
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public Set<AggregateTrait> traits() {
    return Collections.unmodifiableSet(traits);
  }

  /** How the {@link #keys} relate to the first argument. */
  public Order order() {
    return order;
  }

  /** The operands by which it sorts a frame. */
  public List<RelFieldCollation> keys() {
    return keys;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeclaredAggregate declared
        && super.equals(declared)
        && order == declared.order
        && keys.equals(declared.keys);
  }

  @Override
  public int hashCode() {
    return Objects.hash(getName(), keys);
  }
}
