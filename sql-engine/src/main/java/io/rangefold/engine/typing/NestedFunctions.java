package io.rangefold.engine.typing;

import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The table of the functions that take or give nested values, whose types follow from their
 * arguments'. Each is built of {@link NestedCalls}, and each family adds its own.
 */
final class NestedFunctions {
  private static final NestedFunctions ALL = new NestedFunctions();

  private final Map<String, List<Form>> forms = new HashMap<>();

  /** Builds a call, or returns null if the arguments do not suit it after all. */
  interface Builder<F> {
    @Nullable RexNode build(F family, List<RexNode> arguments);
  }

  private record Form(NestedSignature signature, Builder<NestedCalls> builder) {}

  /** Where one class of functions defines them. */
  record Family<F>(NestedFunctions table, Function<NestedCalls, F> make) {
    /** Defines some names, separated by spaces, with a builder that uses each argument once. */
    void define(String names, String signature, Builder<F> builder) {
      Form form =
          new Form(
              NestedSignature.of(signature),
              (calls, arguments) -> builder.build(make.apply(calls), arguments));
      for (String name : names.split(" ", -1)) {
        table.forms.computeIfAbsent(name, key -> new ArrayList<>()).add(form);
      }
    }

    /** The same with a builder that repeats an argument, or uses it within a loop. */
    void defineRepeating(
        String names, String signature, BiFunction<F, List<RexNode>, RexNode> builder) {
      new Family<>(table, calls -> calls)
          .define(
              names,
              signature,
              (calls, arguments) ->
                  Once.evaluate(
                      calls.casts().builder(),
                      arguments,
                      once -> builder.apply(make.apply(calls), once)));
    }
  }

  private NestedFunctions() {
    ListFunctions.define(new Family<>(this, ListFunctions::new));
    ListSearchFunctions.define(new Family<>(this, ListSearchFunctions::new));
    ListMeasures.define(new Family<>(this, ListMeasures::new));
    MapFunctions.define(new Family<>(this, MapFunctions::new));
    StructFunctions.define(new Family<>(this, StructFunctions::new));
    TextListFunctions.define(new Family<>(this, TextListFunctions::new));
  }

  static Set<String> names() {
    return ALL.forms.keySet();
  }

  /** The forms of a function, for an error message. */
  static List<String> signatures(String name) {
    return ALL.forms.getOrDefault(name, List.of()).stream()
        .map(form -> name + "(" + form.signature.text() + ")")
        .toList();
  }

  /** A call, or null if no function of this name takes such arguments. */
  static @Nullable RexNode call(String name, List<RexNode> arguments, Casts casts) {
    List<Form> forms = ALL.forms.getOrDefault(name, List.of());
    // A text is taken for a list only by a function that has no meaning for text.
    if (forms.isEmpty()
        || (arguments.stream().noneMatch(each -> Types.of(each).isNested())
            && FunctionCatalog.BUILT_IN.names().contains(name))) {
      return null;
    }
    for (Form form : forms) {
      List<RexNode> bound = form.signature.bind(arguments, casts);
      RexNode call = bound == null ? null : form.builder.build(new NestedCalls(casts), bound);
      if (call != null) {
        return call;
      }
    }
    return null;
  }
}
