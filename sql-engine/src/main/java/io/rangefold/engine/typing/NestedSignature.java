package io.rangefold.engine.typing;

import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that one form of a function on nested values takes, written as a message shows
 * them: {@code LIST, BIGINT, [ELEMENT]}. Those in brackets may be left out, and a last one that
 * ends in {@code ...} may be repeated.
 */
record NestedSignature(String text, List<Kind> kinds, int required, boolean variadic) {
  /** What one argument may be. An ELEMENT is any value, but gives its type to an untyped LIST. */
  enum Kind {
    LIST,
    MAP,
    STRUCT,
    ELEMENT,
    VALUE,
    BIGINT,
    VARCHAR,
    BOOLEAN
  }

  static NestedSignature of(String text) {
    List<String> words = text.isEmpty() ? List.of() : List.of(text.split(", ", -1));
    return new NestedSignature(
        text,
        words.stream().map(word -> Kind.valueOf(word.replaceAll("\\W", ""))).toList(),
        (int) words.stream().filter(word -> !word.startsWith("[")).count(),
        text.contains("..."));
  }

  /** The arguments with the types that their places give them, or null if they do not fit. */
  @Nullable List<RexNode> bind(List<RexNode> arguments, Casts casts) {
    if (arguments.size() < required || (arguments.size() > kinds.size() && !variadic)) {
      return null;
    }
    if (!IntStream.range(0, arguments.size()).allMatch(i -> fits(kind(i), arguments.get(i)))) {
      return null;
    }
    List<RexNode> bound = new ArrayList<>();
    for (RexNode argument : arguments) {
      Kind kind = kind(bound.size());
      bound.add(
          switch (kind) {
            case ELEMENT, VALUE, STRUCT -> argument;
            case BIGINT -> casts.to(argument, DataType.BIGINT);
            case VARCHAR -> casts.to(argument, DataType.VARCHAR);
            case BOOLEAN -> casts.to(argument, DataType.BOOLEAN);
            case LIST, MAP ->
                Casts.isUntyped(argument)
                    ? casts.to(argument, guess(kind, argument, arguments))
                    : argument;
          });
    }
    return bound;
  }

  private Kind kind(int place) {
    return kinds.get(Math.min(place, kinds.size() - 1));
  }

  private static boolean fits(Kind kind, RexNode argument) {
    DataType type = Types.of(argument);
    boolean untyped = Casts.isUntyped(argument);
    return switch (kind) {
      case ELEMENT, VALUE -> true;
      case STRUCT -> type.kind() == TypeKind.STRUCT;
      case LIST -> untyped || type.kind() == TypeKind.LIST;
      case MAP -> untyped || type.kind() == TypeKind.MAP;
      case BIGINT -> untyped || (Coercion.isExact(type) && type.scale() == 0);
      case VARCHAR -> untyped || Coercion.isText(type) || type.kind() == TypeKind.UUID;
      case BOOLEAN -> untyped || type.kind() == TypeKind.BOOLEAN;
    };
  }

  /** The type of an untyped list or map follows the other arguments. Failing that it holds text. */
  private DataType guess(Kind wanted, RexNode untyped, List<RexNode> arguments) {
    boolean isNull = RexLiteral.isNullLiteral(untyped);
    for (int i = 0; i < arguments.size() && !isNull; i++) {
      RexNode other = arguments.get(i);
      if (!Casts.isUntyped(other) && kind(i) == wanted) {
        return Casts.ownType(other);
      } else if (!Casts.isUntyped(other) && kind(i) == Kind.ELEMENT && wanted == Kind.LIST) {
        return DataType.list(Casts.ownType(other));
      }
    }
    DataType part = isNull ? DataType.UNTYPED : DataType.VARCHAR;
    return wanted == Kind.LIST ? DataType.list(part) : DataType.map(part, part);
  }
}
