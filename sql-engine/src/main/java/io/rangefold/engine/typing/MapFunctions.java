package io.rangefold.engine.typing;

import io.rangefold.engine.type.Types;
import io.rangefold.runtime.function.ListSearches;
import io.rangefold.runtime.function.ListShapes;
import io.rangefold.runtime.function.NestedAccess;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The functions that make maps and take them apart. A map is a list of its entries. */
record MapFunctions(NestedCalls calls) {
  private static final int KEY = 0;
  private static final int VALUE = 1;

  static void define(NestedFunctions.Family<MapFunctions> all) {
    all.define("{=}", "[VALUE...]", MapFunctions::ofPairs);
    all.define("map", "", MapFunctions::ofPairs);
    all.defineRepeating("map", "LIST, LIST", MapFunctions::ofLists);
    all.define("map_from_entries", "LIST", (f, a) -> f.ofEntries(a.get(0)));
    all.define("map_entries", "MAP", (f, a) -> f.entries(a.get(0)));
    all.define("map_keys", "MAP", (f, a) -> f.column(a.get(0), KEY));
    all.define("map_values", "MAP", (f, a) -> f.column(a.get(0), VALUE));
    all.define("cardinality", "MAP", (f, a) -> f.calls.length(a.get(0)));
    all.define("map_extract_value", "MAP, VALUE", (f, a) -> f.calls.subscript(a.get(0), a.get(1)));
    all.defineRepeating("map_extract element_at", "MAP, VALUE", MapFunctions::extract);
    all.defineRepeating(
        "map_contains contains", "MAP, VALUE", (f, a) -> f.contains(a.get(0), a.get(1)));
    all.defineRepeating(
        "map_contains_value",
        "MAP, VALUE",
        (f, a) -> f.contains(f.column(a.get(0), VALUE), a.get(1)));
    all.defineRepeating(
        "map_contains_entry",
        "MAP, VALUE, VALUE",
        (f, a) -> f.contains(f.entries(a.get(0)), f.calls.tuple(Util.skip(a))));
    all.defineRepeating("map_concat", "MAP...", MapFunctions::concat);
  }

  /** Keys and values in turn. */
  private RexNode ofPairs(List<RexNode> arguments) {
    DataType type =
        DataType.map(
            calls.elementType(StructFunctions.everyOther(arguments, KEY)),
            calls.elementType(StructFunctions.everyOther(arguments, VALUE)));
    List<RexNode> entries = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      entries.add(calls.pack(type.element(), arguments.subList(i, i + 2)));
    }
    return calls.toMap(calls.pack(DataType.list(type.element()), entries));
  }

  private RexNode ofLists(List<RexNode> lists) {
    RexNode paired =
        calls.routine(
            ListShapes.class,
            "pairUp",
            DataType.BOOLEAN,
            calls.length(lists.get(KEY)),
            calls.length(lists.get(VALUE)));
    return predicates().onlyIf(paired, calls.toMap(calls.zip(lists, calls.flag(false))));
  }

  private @Nullable RexNode ofEntries(RexNode list) {
    DataType entry = Types.of(list).element();
    if (entry.equals(DataType.UNTYPED)) {
      return calls.toMap(
          calls.casts().to(list, DataType.list(DataType.tuple(List.of(entry, entry)))));
    }
    return entry.kind() == TypeKind.STRUCT && entry.fields().size() == 2 ? calls.toMap(list) : null;
  }

  private RexNode entries(RexNode map) {
    return calls.routine(NestedAccess.class, "same", DataType.list(Types.of(map).element()), map);
  }

  private RexNode column(RexNode map, int field) {
    return calls.transform(map, (entry, position, none) -> calls.field(entry, field));
  }

  private RexNode contains(RexNode list, RexNode value) {
    return new ListSearchFunctions(calls).contains(list, value);
  }

  /** A list of the key's value, or an empty one. */
  private RexNode extract(List<RexNode> arguments) {
    RexNode map = arguments.get(0);
    RexNode key = arguments.get(1);
    List<RexNode> results =
        List.of(calls.list(List.of(calls.subscript(map, key))), calls.list(List.of()));
    return predicates()
        .unlessNull(
            List.of(map), predicates().choose(List.of(contains(map, key)), results, "map_extract"));
  }

  /** A later map's value replaces an earlier one's. NULL maps are skipped, unless all are NULL. */
  private RexNode concat(List<RexNode> maps) {
    RexNode list = calls.list(maps);
    DataType type = Types.of(list).element();
    RexNode entries = calls.routine(ListShapes.class, "flatten", type, list);
    return predicates()
        .unlessNull(
            List.of(predicates().coalesce(maps, "map_concat")),
            calls.routine(ListSearches.class, "lastEntries", type, entries));
  }

  private Predicates predicates() {
    return new Predicates(calls.casts());
  }
}
