package io.rangefold.engine.typing;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT_EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.function.ListSearches;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedValue;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;

/** The functions and predicates that compare the elements of lists. */
public record ListSearchFunctions(NestedCalls calls) {
  static void define(NestedFunctions.Family<ListSearchFunctions> all) {
    all.defineRepeating(
        "list_contains list_has array_contains array_has contains",
        "LIST, ELEMENT",
        (f, a) -> f.contains(a.get(0), a.get(1)));
    all.define(
        "list_position list_indexof array_position array_indexof",
        "LIST, ELEMENT",
        (f, a) -> f.predicates().nullIf(f.position(a.get(0), a.get(1)), f.calls.number(0)));
    all.define("&& list_has_any array_has_any", "LIST, LIST", (f, a) -> f.test("hasAny", a));
    all.define("@> list_has_all array_has_all", "LIST, LIST", (f, a) -> f.test("hasAll", a));
    all.define("<@", "LIST, LIST", (f, a) -> f.test("hasAll", List.of(a.get(1), a.get(0))));
    all.define("list_distinct array_distinct", "LIST", (f, a) -> f.distinct(a.get(0)));
    all.define(
        "list_unique array_unique list_approx_count_distinct",
        "LIST",
        (f, a) -> f.calls.length(f.distinct(a.get(0))));
    all.defineRepeating(
        "list_intersect array_intersect", "LIST, LIST", ListSearchFunctions::intersect);
    all.defineRepeating("array_positions", "LIST, ELEMENT", ListSearchFunctions::positions);
    all.defineRepeating("array_remove", "LIST, ELEMENT", ListSearchFunctions::remove);
    all.defineRepeating("array_replace", "LIST, ELEMENT, ELEMENT", ListSearchFunctions::replace);
  }

  /** {@code value operator ANY(list)}, which is NULL where an IN of the elements would be. */
  public RexNode some(SqlOperator operator, RexNode value, RexNode written) {
    Casts casts = calls.casts();
    RexNode list =
        Casts.isUntyped(written) ? casts.to(written, DataType.list(Casts.ownType(value))) : written;
    return Once.evaluate(
        casts.builder(),
        List.of(value, list),
        once ->
            operator.getKind() == SqlKind.EQUALS
                ? someEqual(once.get(0), once.get(1))
                : someOfExtremes(operator, once.get(0), once.get(1)));
  }

  /** Whether a LIST has an element, or a MAP a key; NULL if the value is. */
  RexNode contains(RexNode list, RexNode value) {
    RexNode found = isFound(position(list, value));
    return predicates().unlessNull(List.of(value), found);
  }

  /** A constant becomes IN, by which scans can skip rows. */
  private RexNode someEqual(RexNode value, RexNode list) {
    Casts casts = calls.casts();
    DataType element = Types.of(list).element();
    if (Constants.isConstant(list) && Constants.value(list) instanceof NestedValue constant) {
      List<RexNode> members = new ArrayList<>();
      for (Object part : constant.parts()) {
        members.add(part == null ? casts.untypedNull() : casts.constant(element, part));
      }
      return predicates().in(value, members);
    }
    return someOf(list, contains(list, value));
  }

  /** If any element will do, the least or the greatest will. */
  private RexNode someOfExtremes(SqlOperator operator, RexNode value, RexNode written) {
    Casts casts = calls.casts();
    DataType type = calls.comparisonType(Types.of(written).element(), value);
    RexNode list = casts.to(written, DataType.list(type));
    ListMeasures measures = new ListMeasures(calls);
    return someOf(
        list,
        predicates().compare(operator, value, measures.extreme(list, false)),
        predicates().compare(operator, value, measures.extreme(list, true)));
  }

  /** Whether one of some tests holds: FALSE if the list is empty, and unknown if it has a NULL. */
  private RexNode someOf(RexNode list, RexNode... tests) {
    Casts casts = calls.casts();
    RexNode hasNull = isFound(position(list, casts.untypedNull()));
    RexNode unknown = both(hasNull, casts.constant(DataType.BOOLEAN, null));
    return both(
        predicates().compare(NOT_EQUALS, list, calls.list(List.of())),
        predicates().combine(OR, Expressions.concat(List.of(tests), List.of(unknown))));
  }

  private RexNode position(RexNode list, RexNode value) {
    boolean isMap = Types.of(list).kind() == TypeKind.MAP;
    DataType element = Types.of(list).element();
    DataType sought = DataType.list(calls.comparisonType(isMap ? element.part(0) : element, value));
    return calls.routine(
        ListSearches.class,
        "position",
        DataType.BIGINT,
        isMap ? calls.keyedFor(list, value) : calls.casts().to(list, sought),
        calls.pack(sought, List.of(value)));
  }

  private RexNode test(String method, List<RexNode> lists) {
    Casts casts = calls.casts();
    DataType type = Predicates.comparisonType(lists);
    return calls.routine(
        ListSearches.class,
        method,
        DataType.BOOLEAN,
        casts.to(lists.get(0), type),
        casts.to(lists.get(1), type));
  }

  private RexNode distinct(RexNode list) {
    return calls.routine(ListSearches.class, "distinct", Types.of(list), list);
  }

  private RexNode intersect(List<RexNode> lists) {
    List<RexNode> alike = calls.casts().unify(lists, "list_intersect");
    return distinct(
        calls.filter(alike.get(0), (element, position, none) -> contains(alike.get(1), element)));
  }

  private RexNode positions(List<RexNode> arguments) {
    return calls.positions(
        arguments.get(0),
        element -> predicates().compare(IS_NOT_DISTINCT_FROM, element, arguments.get(1)));
  }

  private RexNode remove(List<RexNode> arguments) {
    return calls.filter(
        arguments.get(0),
        (element, position, none) ->
            predicates().compare(IS_DISTINCT_FROM, element, arguments.get(1)));
  }

  private RexNode replace(List<RexNode> arguments) {
    return calls.transform(
        arguments.get(0),
        (element, position, none) ->
            predicates()
                .choose(
                    List.of(predicates().compare(IS_NOT_DISTINCT_FROM, element, arguments.get(1))),
                    List.of(arguments.get(2), element),
                    "array_replace"));
  }

  private RexNode isFound(RexNode position) {
    return predicates().compare(GREATER_THAN, position, calls.number(0));
  }

  private RexNode both(RexNode one, RexNode other) {
    return predicates().combine(AND, List.of(one, other));
  }

  private Predicates predicates() {
    return new Predicates(calls.casts());
  }
}
