package io.rangefold.engine.typing;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The functions that make structs and take them apart. A NULL struct has NULL fields. */
record StructFunctions(NestedCalls calls) {
  static void define(NestedFunctions.Family<StructFunctions> all) {
    all.define("row", "VALUE...", (f, a) -> f.calls.tuple(a));
    all.define("named_struct", "VALUE, VALUE...", StructFunctions::ofPairs);
    all.define(
        "struct_extract struct_extract_at",
        "STRUCT, VALUE",
        (f, a) -> f.calls.subscript(a.get(0), a.get(1)));
    all.defineRepeating("struct_concat struct_insert", "STRUCT...", (f, a) -> f.merge(a, false));
    all.defineRepeating("struct_update", "STRUCT, STRUCT", (f, a) -> f.merge(a, true));
    all.defineRepeating("struct_keys", "STRUCT", (f, a) -> f.ifPresent(a, f.keys(a.get(0))));
    all.defineRepeating(
        "struct_values", "STRUCT", (f, a) -> f.ifPresent(a, f.calls.tuple(f.fields(a.get(0)))));
  }

  static List<RexNode> everyOther(List<RexNode> values, int first) {
    return IntStream.iterate(first, i -> i < values.size(), i -> i + 2)
        .mapToObj(values::get)
        .toList();
  }

  /** Names and values in turn. */
  private @Nullable RexNode ofPairs(List<RexNode> arguments) {
    List<String> names = new ArrayList<>();
    for (RexNode name : everyOther(arguments, 0)) {
      if (!(Constants.isConstant(name) && Constants.value(name) instanceof String text)) {
        return null;
      }
      names.add(text);
    }
    return arguments.size() % 2 == 0 ? calls.struct(names, everyOther(arguments, 1)) : null;
  }

  /**
   * The fields of some structs in turn. Where one has the name of one of the first, it may replace
   * it.
   */
  private RexNode merge(List<RexNode> structs, boolean replaces) {
    DataType first = Types.of(structs.get(0));
    List<String> names = new ArrayList<>();
    List<RexNode> values = new ArrayList<>();
    for (RexNode struct : structs) {
      boolean mayReplace = replaces && !names.isEmpty();
      List<RexNode> fields = fields(struct);
      for (int i = 0; i < fields.size(); i++) {
        String name = Types.of(struct).fields().get(i).name();
        if (mayReplace && first.fieldIndex(name) >= 0) {
          values.set(first.fieldIndex(name), fields.get(i));
        } else {
          names.add(name);
          values.add(fields.get(i));
        }
      }
    }
    return structs.stream().allMatch(struct -> Types.of(struct).isTuple())
        ? calls.tuple(values)
        : calls.struct(names, values);
  }

  private RexNode keys(RexNode struct) {
    return calls.list(
        Types.of(struct).fields().stream().map(field -> calls.text(field.name())).toList());
  }

  private List<RexNode> fields(RexNode struct) {
    return IntStream.range(0, Types.of(struct).fields().size())
        .mapToObj(i -> calls.field(struct, i))
        .toList();
  }

  private RexNode ifPresent(List<RexNode> arguments, RexNode value) {
    return new Predicates(calls.casts()).unlessNull(arguments, value);
  }
}
