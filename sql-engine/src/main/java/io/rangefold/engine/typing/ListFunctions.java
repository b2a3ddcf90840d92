package io.rangefold.engine.typing;

import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.function.ListShapes;
import io.rangefold.runtime.function.ListSorter;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The functions that make lists, and that cut, join and reorder them. */
record ListFunctions(NestedCalls calls) {
  static void define(NestedFunctions.Family<ListFunctions> all) {
    all.define("list_value list_pack array_value", "[VALUE...]", (f, a) -> f.calls.list(a));
    defineCuts(all);
    defineJoins(all);
    defineOrders(all);
  }

  private static void defineCuts(NestedFunctions.Family<ListFunctions> all) {
    all.define(
        "[] list_extract list_element array_extract",
        "VALUE, VALUE",
        (f, a) -> f.calls.subscript(a.get(0), a.get(1)));
    all.define(
        "[:] list_slice array_slice",
        "VALUE, VALUE, VALUE",
        (f, a) -> f.calls.slice(a.get(0), a.get(1), a.get(2)));
    all.define(
        "[:] list_slice array_slice",
        "LIST, BIGINT, BIGINT, BIGINT",
        (f, a) -> f.shape("stride", a.toArray(RexNode[]::new)));
    all.define("list_first", "LIST", (f, a) -> f.calls.subscript(a.get(0), f.calls.number(1)));
    all.define("list_last", "LIST", (f, a) -> f.calls.subscript(a.get(0), f.calls.number(-1)));
    all.define("array_pop_front", "LIST", (f, a) -> f.slice(a.get(0), 2, -1));
    all.define("array_pop_back", "LIST", (f, a) -> f.slice(a.get(0), 1, -2));
    all.defineRepeating("list_select array_select", "LIST, VALUE", ListFunctions::select);
    all.defineRepeating("list_where array_where", "LIST, VALUE", ListFunctions::where);
    all.define("list_resize array_resize", "LIST, BIGINT, [ELEMENT]", ListFunctions::resize);
  }

  private static void defineJoins(NestedFunctions.Family<ListFunctions> all) {
    all.define("||", "VALUE, VALUE", (f, a) -> f.concatOperator(a.get(0), a.get(1)));
    all.define("list_concat list_cat array_concat array_cat", "LIST...", ListFunctions::concat);
    all.define(
        "list_append array_append array_push_back",
        "LIST, ELEMENT",
        (f, a) -> f.concat(List.of(a.get(0), f.single(a.get(1), a.get(0)))));
    all.define(
        "array_push_front",
        "LIST, ELEMENT",
        (f, a) -> f.concat(List.of(f.single(a.get(1), a.get(0)), a.get(0))));
    all.define(
        "list_prepend array_prepend",
        "ELEMENT, LIST",
        (f, a) -> f.concat(List.of(f.single(a.get(0), a.get(1)), a.get(1))));
    all.define("repeat", "LIST, BIGINT", (f, a) -> f.shape("repeat", a.get(0), a.get(1)));
    all.define("flatten", "LIST", (f, a) -> f.flatten(a.get(0)));
    all.define("list_zip array_zip", "VALUE...", ListFunctions::zip);
  }

  private static void defineOrders(NestedFunctions.Family<ListFunctions> all) {
    all.define("list_reverse array_reverse", "LIST", (f, a) -> f.shape("reverse", a.get(0)));
    all.define("list_sort array_sort", "LIST, [VARCHAR], [VARCHAR]", (f, a) -> f.sort(a, false));
    all.define(
        "list_grade_up array_grade_up grade_up",
        "LIST, [VARCHAR], [VARCHAR]",
        (f, a) -> f.sort(a, true));
    all.define(
        "list_reverse_sort array_reverse_sort",
        "LIST, [VARCHAR]",
        (f, a) ->
            f.sort(
                Expressions.concat(List.of(a.get(0), f.calls.text("DESC")), Util.skip(a)), false));
  }

  private Casts casts() {
    return calls.casts();
  }

  private RexNode shape(String method, RexNode... operands) {
    return calls.routine(ListShapes.class, method, Types.of(operands[0]), operands);
  }

  private RexNode slice(RexNode list, long first, long last) {
    return calls.slice(list, calls.number(first), calls.number(last));
  }

  /** A list of one value, which takes the type of another list's elements if it has none. */
  private RexNode single(RexNode value, RexNode list) {
    return Casts.isUntyped(value) && !Types.of(list).element().equals(DataType.UNTYPED)
        ? calls.pack(Types.of(list), List.of(value))
        : calls.list(List.of(value));
  }

  /** Unlike {@code ||}, it takes a NULL list to be empty. */
  private RexNode concat(List<RexNode> lists) {
    if (lists.size() == 1) {
      return new Predicates(casts())
          .coalesce(List.of(lists.get(0), calls.list(List.of())), "list_concat");
    }
    int half = lists.size() / 2;
    return calls.concat(concat(lists.subList(0, half)), concat(Util.skip(lists, half)));
  }

  /** As in PostgreSQL, one operand may be an element. */
  private @Nullable RexNode concatOperator(RexNode left, RexNode right) {
    int excess = dimensions(Types.of(left)) - dimensions(Types.of(right));
    if (Types.of(excess > 0 ? left : right).kind() != TypeKind.LIST) {
      return null;
    }
    RexNode lesser = excess > 0 ? right : left;
    if (excess == 0
        || Casts.isUntyped(lesser)
        || Coercion.common(Types.of(left), Types.of(right)) != null) {
      return calls.concat(left, right);
    }
    return concat(
        excess > 0 ? List.of(left, single(right, left)) : List.of(single(left, right), right));
  }

  private static int dimensions(DataType type) {
    return type.kind() == TypeKind.LIST ? 1 + dimensions(type.element()) : 0;
  }

  private @Nullable RexNode flatten(RexNode lists) {
    DataType element = Types.of(lists).element();
    if (element.equals(DataType.UNTYPED)) {
      return flatten(casts().to(lists, DataType.list(Types.of(lists))));
    }
    return element.kind() == TypeKind.LIST
        ? calls.routine(ListShapes.class, "flatten", element, lists)
        : null;
  }

  /** The lists may be followed by TRUE, to stop at the end of the shortest. */
  private @Nullable RexNode zip(List<RexNode> arguments) {
    boolean hasFlag = Types.of(Util.last(arguments)).equals(DataType.BOOLEAN);
    List<RexNode> lists =
        NestedSignature.of("LIST...").bind(Util.skipLast(arguments, hasFlag ? 1 : 0), casts());
    return lists == null
        ? null
        : calls.zip(lists, hasFlag ? Util.last(arguments) : calls.flag(false));
  }

  private RexNode select(List<RexNode> arguments) {
    RexNode list = arguments.get(0);
    Predicates predicates = new Predicates(casts());
    return predicates.unlessNull(
        List.of(list),
        calls.transform(
            casts().to(arguments.get(1), DataType.list(DataType.BIGINT)),
            (wanted, position, none) ->
                calls.subscript(
                    list,
                    predicates.onlyIf(
                        predicates.compare(
                            SqlStdOperatorTable.GREATER_THAN, wanted, calls.number(0)),
                        wanted))));
  }

  private RexNode where(List<RexNode> arguments) {
    RexNode mask = casts().to(arguments.get(1), DataType.list(DataType.BOOLEAN));
    RexNode positions = calls.positions(mask, flag -> flag);
    return select(List.of(arguments.get(0), positions));
  }

  private RexNode resize(List<RexNode> arguments) {
    RexNode list = arguments.get(0);
    RexNode filler = single(arguments.size() > 2 ? arguments.get(2) : casts().untypedNull(), list);
    DataType type = Casts.commonType(List.of(list, filler), "list_resize");
    RexNode length =
        new Predicates(casts()).coalesce(List.of(arguments.get(1), calls.number(0)), "list_resize");
    return shape("resize", casts().to(list, type), length, casts().to(filler, type));
  }

  private RexNode sort(List<RexNode> arguments, boolean givesPositions) {
    RexNode list = arguments.get(0);
    return calls.routine(
        ListSorter.class,
        "sort",
        givesPositions ? DataType.list(DataType.BIGINT) : Types.of(list),
        list,
        option(arguments, 1, "ASC", "DESC"),
        option(arguments, 2, "NULLS LAST", "NULLS FIRST"),
        calls.flag(givesPositions));
  }

  private RexNode option(List<RexNode> arguments, int place, String usual, String other) {
    return place >= arguments.size()
        ? calls.flag(false)
        : calls.routine(
            ListSorter.class,
            "isSecond",
            DataType.BOOLEAN,
            arguments.get(place),
            calls.text(usual),
            calls.text(other));
  }
}
