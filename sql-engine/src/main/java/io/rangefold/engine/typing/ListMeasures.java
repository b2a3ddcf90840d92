package io.rangefold.engine.typing;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.aggregate.ElementAggregator;
import io.rangefold.runtime.aggregate.Extreme;
import io.rangefold.runtime.aggregate.Sums;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.ListTotals;
import io.rangefold.runtime.function.Vectors;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The functions that reduce a list to one value: its length, an aggregate, or a distance. */
record ListMeasures(NestedCalls calls) {
  /** The aggregates that have a function {@code list_NAME} of their own. */
  private static final String SHORTHANDS =
      "any_value avg bit_and bit_or bit_xor bool_and bool_or count entropy histogram kurtosis"
          + " kurtosis_pop mad max median min mode product sem skewness stddev_pop stddev_samp"
          + " string_agg sum var_pop var_samp";

  static void define(NestedFunctions.Family<ListMeasures> all) {
    all.define("len length array_length cardinality", "LIST", (f, a) -> f.calls.length(a.get(0)));
    all.define("array_length array_upper", "LIST, BIGINT", (f, a) -> f.length(a.get(0), a.get(1)));
    all.defineRepeating(
        "list_aggregate list_aggr array_aggregate array_aggr aggregate",
        "LIST, VARCHAR, [VALUE...]",
        (f, a) -> f.aggregate(a.get(0), name(a.get(1)), Util.skip(a, 2)));
    for (String name : SHORTHANDS.split(" ", -1)) {
      if (AggregateSyntax.named(name) != null) {
        all.define("list_" + name, "LIST", (f, a) -> f.aggregate(a.get(0), name, List.of()));
      }
    }
    defineVectors(all, "", "dotProduct", "dot_product", "inner_product");
    defineVectors(all, "", "negativeDotProduct", "negative_dot_product", "negative_inner_product");
    defineVectors(all, "", "cosineSimilarity", "cosine_similarity");
    defineVectors(all, " <=>", "cosineDistance", "cosine_distance");
    defineVectors(all, " <->", "distance", "distance");
  }

  private static void defineVectors(
      NestedFunctions.Family<ListMeasures> all, String operator, String method, String... names) {
    String prefixed =
        Arrays.stream(names)
            .map("list_%1$s array_%1$s"::formatted)
            .collect(Collectors.joining(" "));
    all.define(prefixed + operator, "VALUE, VALUE", (f, a) -> f.vectors(method, a));
  }

  private @Nullable RexNode vectors(String method, List<RexNode> lists) {
    List<RexNode> typed = new ArrayList<>();
    for (RexNode list : lists) {
      DataType type = Types.of(list);
      if (!Casts.isUntyped(list)
          && !(type.kind() == TypeKind.LIST && Coercion.isNumber(type.element()))) {
        return null;
      }
      // The elements of both floating types are encoded alike.
      boolean isReal = type.equals(DataType.list(DataType.REAL));
      typed.add(isReal ? list : calls.casts().to(list, DataType.list(DataType.DOUBLE)));
    }
    return calls.routine(Vectors.class, method, DataType.DOUBLE, typed.get(0), typed.get(1));
  }

  /** The length in a dimension after the first is that of the first element. */
  private RexNode length(RexNode list, RexNode dimension) {
    if (!Constants.isConstant(dimension)) {
      throw new RangefoldException(ErrorCode.UNSUPPORTED, "A dimension must be a constant");
    }
    RexNode inner = list;
    long left = Constants.value(dimension) instanceof Long number ? number : 0;
    for (; left > 1 && Types.of(inner).element().kind() == TypeKind.LIST; left--) {
      inner = calls.subscript(inner, calls.number(1));
    }
    return left == 1 ? calls.length(inner) : calls.casts().constant(DataType.BIGINT, null);
  }

  private static String name(RexNode written) {
    if (Constants.isConstant(written) && Constants.value(written) instanceof String name) {
      return name;
    }
    throw new RangefoldException(
        ErrorCode.INVALID_ARGUMENT, "The name of a list's aggregate must be a constant");
  }

  /** A declared aggregate of the elements, which may take further arguments. */
  private RexNode aggregate(RexNode written, String name, List<RexNode> others) {
    AggregateDeclaration function = Aggregates.named(name.toUpperCase(Locale.ROOT));
    if (function == null) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_FUNCTION, "There is no aggregate \"" + name + "\" for a list");
    }
    RexNode list = calls.casts().typed(written);
    DataType element = Types.of(list).element();
    if (others.isEmpty() && (function == Extreme.MIN || function == Extreme.MAX)) {
      return extreme(list, function == Extreme.MAX);
    } else if (others.isEmpty()
        && function == Sums.SUM
        && Coercion.isExact(element)
        && element.isOneWord()) {
      DataType total = function.resultType(List.of(element));
      return total("sum", total, list, total.isWide());
    }
    return declared(function, name, list, others);
  }

  /** The least or the greatest element that is not NULL. */
  RexNode extreme(RexNode list, boolean greatest) {
    DataType element = Types.of(list).element();
    return total(element.isOneWord() ? "extremeWord" : "extreme", element, list, greatest);
  }

  private RexNode total(String method, DataType result, RexNode list, boolean option) {
    return calls.firstPart(
        calls.routine(ListTotals.class, method, DataType.list(result), list, calls.flag(option)),
        result);
  }

  private RexNode declared(
      AggregateDeclaration function, String name, RexNode list, List<RexNode> others) {
    Casts casts = calls.casts();
    UnaryOperator<List<RexNode>> coerce =
        given ->
            new Aggregation(function, false, given, List.of(), null)
                .checked(name, casts)
                .arguments();
    RexNode sample = casts.lambdaParameter(Types.of(list).element());
    List<RexNode> arguments = coerce.apply(Expressions.concat(List.of(sample), others));
    DataType result = function.resultType(arguments.stream().map(Types::of).toList());
    RexNode rows =
        arguments.equals(List.of(sample))
            ? list
            : calls.transform(
                list,
                (element, position, none) -> {
                  List<RexNode> row = coerce.apply(Expressions.concat(List.of(element), others));
                  return row.size() == 1 ? row.get(0) : calls.tuple(row);
                });
    RexNode arity = casts.constant(DataType.INTEGER, arguments.size());
    return calls.firstPart(
        calls.routine(
            ElementAggregator.class,
            "aggregate",
            DataType.list(result),
            rows,
            calls.text(function.name()),
            arity),
        result);
  }
}
