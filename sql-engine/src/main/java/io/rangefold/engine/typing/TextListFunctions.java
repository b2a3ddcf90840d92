package io.rangefold.engine.typing;

import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.function.Printer;
import io.rangefold.runtime.function.StableHash;
import io.rangefold.runtime.function.TextLists;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/**
 * The functions between texts and lists, and those that take any number of values of any type,
 * which reach their routines as one tuple.
 */
record TextListFunctions(NestedCalls calls) {
  private static final DataType TEXTS = DataType.list(DataType.VARCHAR);

  static void define(NestedFunctions.Family<TextListFunctions> all) {
    all.defineRepeating(
        "string_split str_split split string_to_array",
        "VARCHAR, VARCHAR, [VARCHAR]",
        TextListFunctions::split);
    all.define(
        "string_split_regex str_split_regex regexp_split_to_array",
        "VARCHAR, VARCHAR, [VARCHAR]",
        (f, a) -> f.texts("splitRegex", a.get(0), a.get(1), or(a, 2, f.calls.text(""))));
    all.define(
        "regexp_extract_all",
        "VARCHAR, VARCHAR, [BIGINT], [VARCHAR]",
        (f, a) ->
            f.texts(
                "extractAll",
                a.get(0),
                a.get(1),
                or(a, 2, f.calls.number(0)),
                or(a, 3, f.calls.text(""))));
    all.defineRepeating("array_to_string", "LIST, VARCHAR, [VARCHAR]", TextListFunctions::join);
    all.defineRepeating("printf", "VARCHAR, [VALUE...]", (f, a) -> f.print(a, true));
    all.defineRepeating("format", "VARCHAR, [VALUE...]", (f, a) -> f.print(a, false));
    all.define(
        "hash",
        "VALUE...",
        (f, a) -> f.calls.routine(StableHash.class, "hash", DataType.BIGINT, f.calls.tuple(a)));
  }

  private static RexNode or(List<RexNode> arguments, int place, RexNode otherwise) {
    return place < arguments.size() ? arguments.get(place) : otherwise;
  }

  private RexNode texts(String method, RexNode... operands) {
    return calls.routine(TextLists.class, method, TEXTS, operands);
  }

  /** A NULL separator separates nothing. A third argument is the text that stands for NULL. */
  private RexNode split(List<RexNode> arguments) {
    RexNode text = arguments.get(0);
    RexNode separator = arguments.get(1);
    RexNode pieces = texts("split", text, separator);
    if (separator.getType().isNullable()) {
      RexNode whole = predicates().unlessNull(List.of(text), calls.pack(TEXTS, List.of(text)));
      pieces = predicates().coalesce(List.of(pieces, whole), "string_split");
    }
    return arguments.size() < 3
        ? pieces
        : calls.transform(
            pieces, (piece, position, none) -> predicates().nullIf(piece, arguments.get(2)));
  }

  /** A third argument is the text that stands for NULL, which is otherwise left out. */
  private RexNode join(List<RexNode> arguments) {
    RexNode list = calls.casts().to(arguments.get(0), TEXTS);
    if (arguments.size() > 2) {
      list =
          calls.transform(
              list,
              (piece, position, none) ->
                  predicates().coalesce(List.of(piece, arguments.get(2)), "array_to_string"));
    }
    return calls.routine(TextLists.class, "join", DataType.VARCHAR, list, arguments.get(1));
  }

  private RexNode print(List<RexNode> arguments, boolean isC) {
    List<RexNode> values = new ArrayList<>();
    Util.skip(arguments).forEach(value -> values.add(printable(calls.casts().typed(value))));
    values.add(calls.flag(true));
    return predicates()
        .unlessNull(
            arguments,
            calls.routine(
                Printer.class,
                "print",
                DataType.VARCHAR,
                calls.tuple(values),
                arguments.get(0),
                calls.flag(isC)));
  }

  /** A value as {@link Printer} takes it. */
  private RexNode printable(RexNode value) {
    DataType type = Types.of(value);
    if (type.kind().isFloating()) {
      RexNode sign = Functions.builtIn(calls.casts()).call("signbit", List.of(value));
      return calls.tuple(List.of(value, sign));
    }
    return Coercion.isExact(type) || type.kind() == TypeKind.BOOLEAN
        ? value
        : calls.casts().to(value, DataType.VARCHAR);
  }

  private Predicates predicates() {
    return new Predicates(calls.casts());
  }
}
