package io.rangefold.engine.typing;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.function.NestedAccess;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The functions that take or give nested values, whose types follow from their arguments'. */
record NestedFunctions(Casts casts, NestedCalls calls) {
  /** Builds a call, or returns null if the arguments are not this form's. */
  private interface Form {
    @Nullable RexNode build(NestedFunctions functions, List<RexNode> arguments);
  }

  private static final Map<String, List<Form>> FORMS = new HashMap<>();

  static {
    define("list_value list_pack array_value", (f, a) -> f.calls.list(a));
    define("row", (f, a) -> f.calls.tuple(a));
    define("named_struct", NestedFunctions::namedStruct);
    define("{=}", NestedFunctions::mapOfPairs);
    define(
        "[] list_extract list_element array_extract",
        (f, a) -> a.size() == 2 ? f.calls.subscript(a.get(0), a.get(1)) : null);
    define(
        "[:] list_slice array_slice",
        (f, a) -> a.size() == 3 ? f.calls.slice(a.get(0), a.get(1), a.get(2)) : null);
    define(
        "||",
        (f, a) ->
            a.stream().anyMatch(NestedFunctions::isList)
                    && a.stream().allMatch(each -> isList(each) || Casts.isUntyped(each))
                ? f.calls.concat(a.get(0), a.get(1))
                : null);
    define(
        "len length",
        (f, a) ->
            a.size() == 1 && isList(a.get(0))
                ? f.calls.routine(NestedAccess.class, "length", DataType.BIGINT, a.get(0))
                : null);
  }

  static Set<String> names() {
    return FORMS.keySet();
  }

  /** A call, or null if no function of this name takes such arguments. */
  static @Nullable RexNode call(String name, List<RexNode> arguments, Casts casts) {
    NestedFunctions functions = new NestedFunctions(casts, new NestedCalls(casts));
    for (Form form : FORMS.getOrDefault(name, List.of())) {
      RexNode call = form.build(functions, arguments);
      if (call != null) {
        return call;
      }
    }
    return null;
  }

  private static void define(String names, Form form) {
    for (String name : names.split(" ", -1)) {
      FORMS.computeIfAbsent(name, key -> new ArrayList<>()).add(form);
    }
  }

  private static boolean isList(RexNode value) {
    return Types.of(value).kind() == TypeKind.LIST;
  }

  /** Names and values in turn. */
  private @Nullable RexNode namedStruct(List<RexNode> arguments) {
    List<String> names = new ArrayList<>();
    for (RexNode name : everyOther(arguments, 0)) {
      if (!(Constants.isConstant(name) && Constants.value(name) instanceof String text)) {
        return null;
      }
      names.add(text);
    }
    return arguments.size() % 2 == 0 ? calls.struct(names, everyOther(arguments, 1)) : null;
  }

  /** Keys and values in turn. */
  private RexNode mapOfPairs(List<RexNode> arguments) {
    DataType type =
        DataType.map(
            calls.elementType(everyOther(arguments, 0)),
            calls.elementType(everyOther(arguments, 1)));
    List<RexNode> entries = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      entries.add(calls.pack(type.element(), arguments.subList(i, i + 2)));
    }
    return calls.toMap(calls.pack(DataType.list(type.element()), entries));
  }

  private static List<RexNode> everyOther(List<RexNode> values, int first) {
    return IntStream.iterate(first, i -> i < values.size(), i -> i + 2)
        .mapToObj(values::get)
        .toList();
  }
}
