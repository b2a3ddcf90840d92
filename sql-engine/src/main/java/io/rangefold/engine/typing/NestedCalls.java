package io.rangefold.engine.typing;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Intrinsic;
import io.rangefold.engine.function.Lambda;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.type.NestedIntervals;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.ListSearches;
import io.rangefold.runtime.function.ListShapes;
import io.rangefold.runtime.function.NestedAccess;
import io.rangefold.runtime.function.Substrings;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Builds nested values, takes them apart and loops over them. The functions on nested types are
 * composed of these calls, and of routines that work on the encoded bytes.
 */
public record NestedCalls(Casts casts) {
  /** The body of a loop, given an element, its position from 1, and the result so far. */
  public interface LoopBody {
    RexNode apply(RexNode element, RexNode position, RexNode result);
  }

  /** A list of values in their common type. */
  public RexNode list(List<RexNode> elements) {
    return pack(DataType.list(elementType(elements)), elements);
  }

  DataType elementType(List<RexNode> elements) {
    return elements.stream().allMatch(casts.untypedNull()::equals)
        ? DataType.UNTYPED
        : Casts.commonType(elements, "A list");
  }

  public RexNode struct(List<String> names, List<RexNode> fields) {
    return pack(DataType.struct(names, fields.stream().map(this::partType).toList()), fields);
  }

  public RexNode tuple(List<RexNode> fields) {
    return pack(DataType.tuple(fields.stream().map(this::partType).toList()), fields);
  }

  /** A LIST or STRUCT of a type, to whose parts the values are cast. */
  public RexNode pack(DataType type, List<RexNode> parts) {
    List<RexNode> typed = new ArrayList<>();
    parts.forEach(part -> typed.add(casts.to(part, type.part(typed.size()))));
    if (typed.stream().allMatch(Constants::isConstant)) {
      List<@Nullable Object> values = new ArrayList<>();
      typed.forEach(part -> values.add(Constants.value(part)));
      return casts.constant(type, NestedValue.of(type, values));
    }
    String name = type.kind() == TypeKind.LIST ? "list_value" : "struct_pack";
    return intrinsic(name, Intrinsic.PACK, type, typed);
  }

  /** The MAP of a list of STRUCTs that each have a key and a value. */
  public RexNode toMap(RexNode entries) {
    DataType entry = Types.of(entries).element();
    DataType type = DataType.map(entry.part(0), entry.part(1));
    return Constants.isConstant(entries) && Constants.value(entries) instanceof NestedValue list
        ? casts.constant(type, NestedValue.of(type, list.parts()))
        : routine(NestedAccess.class, "toMap", type, entries);
  }

  public RexNode field(RexNode struct, String name) {
    DataType type = Types.of(struct);
    if (type.kind() == TypeKind.MAP || type.kind() == TypeKind.JSON) {
      return subscript(struct, casts.constant(DataType.VARCHAR, name));
    } else if (type.kind() != TypeKind.STRUCT) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "Only a STRUCT has a field such as \"" + name + "\", not " + Casts.describe(struct));
    } else if (type.fieldIndex(name) < 0) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_COLUMN, "There is no field \"" + name + "\" in " + type);
    }
    return field(struct, type.fieldIndex(name));
  }

  /** A STRUCT's field, by its place from 0. */
  public RexNode field(RexNode struct, int index) {
    DataType type = Types.of(struct).part(index);
    if (type.equals(DataType.UNTYPED)) {
      return casts.untypedNull();
    }
    return intrinsic(
        "field", Intrinsic.FIELD, type, List.of(struct, casts.constant(DataType.INTEGER, index)));
  }

  /** {@code value[index]}: an element, the value of a key, a field or a character. */
  public RexNode subscript(RexNode value, RexNode index) {
    DataType type = Types.of(value);
    return switch (type.kind()) {
      case LIST ->
          firstPart(
              routine(NestedAccess.class, "element", type, value, position(index)), type.element());
      case JSON -> new JsonCalls(casts).extract(value, index, DataType.JSON);
      case MAP -> lookUp(value, index);
      case STRUCT -> constantField(value, index);
      default ->
          Once.evaluate(
              casts.builder(),
              List.of(value, position(index)),
              once -> slice(once.get(0), once.get(1), once.get(1)));
    };
  }

  /** {@code value[first:last]}, of a list or a text. */
  public RexNode slice(RexNode value, RexNode first, RexNode last) {
    DataType type = Casts.ownType(value);
    if (value.equals(casts.untypedNull())) {
      return value;
    } else if (type.kind() != TypeKind.LIST && type.kind() != TypeKind.VARCHAR) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH, "A value of type " + type + " takes no such subscript");
    }
    RexNode[] operands = {casts.typed(value), position(first), position(last)};
    return type.isNested()
        ? routine(NestedAccess.class, "slice", type, operands)
        : routine(Substrings.class, "slice", DataType.VARCHAR, operands);
  }

  /** The elements of two lists in their common type, or NULL if either list is. */
  public RexNode concat(RexNode first, RexNode second) {
    DataType type = Casts.commonType(List.of(first, second), "||");
    return routine(
        NestedAccess.class, "concat", type, casts.to(first, type), casts.to(second, type));
  }

  /** The list of a body's values for the elements of a LIST, or for the entries of a MAP. */
  public RexNode transform(RexNode list, LoopBody body) {
    RexNode typed = casts.typed(list);
    List<RexNode> parameters = parameters(typed, DataType.BOOLEAN);
    RexNode value = casts.typed(apply(body, parameters));
    DataType type = DataType.list(Types.of(value));
    return Lambda.call(
        casts.builder(), Lambda.Kind.TRANSFORM, type, List.of(typed), parameters, value);
  }

  public RexNode filter(RexNode list, LoopBody body) {
    RexNode typed = casts.typed(list);
    List<RexNode> parameters = parameters(typed, DataType.BOOLEAN);
    RexNode kept = casts.toBoolean(apply(body, parameters), "A filter of a list");
    return Lambda.call(
        casts.builder(), Lambda.Kind.FILTER, Types.of(typed), List.of(typed), parameters, kept);
  }

  /** The body's last value, or the initial one for an empty list. Both are cast to a type. */
  public RexNode reduce(RexNode list, RexNode initial, DataType type, LoopBody body) {
    RexNode typed = casts.typed(list);
    List<RexNode> parameters = parameters(typed, type);
    DataType holder = DataType.list(type);
    List<RexNode> lists = List.of(typed, pack(holder, List.of(initial)));
    RexNode next = casts.to(apply(body, parameters), type);
    return firstPart(
        Lambda.call(casts.builder(), Lambda.Kind.REDUCE, holder, lists, parameters, next), type);
  }

  /** The same in the type that holds the initial value and the body's first, with room to grow. */
  public RexNode reduce(RexNode list, RexNode initial, LoopBody body) {
    RexNode first = apply(body, parameters(casts.typed(list), Casts.ownType(initial)));
    DataType type = Casts.commonType(List.of(initial, first), "A reduction").settled();
    boolean grows = type.kind() == TypeKind.DECIMAL;
    return reduce(
        list, initial, grows ? DataType.decimal(DataType.MAX_DIGITS, type.scale()) : type, body);
  }

  /**
   * A value as it must be compared, grouped or sorted. Only one that holds intervals changes, to a
   * form in which 1 month and 30 days are the same; see {@link NestedAccess#comparable}.
   */
  public RexNode comparable(RexNode value) {
    DataType type = Types.of(value);
    return NestedIntervals.occurIn(type)
        ? routine(NestedAccess.class, "comparable", type, value)
        : value;
  }

  /** The positions of the elements for which a condition is TRUE. */
  RexNode positions(RexNode list, UnaryOperator<RexNode> condition) {
    Predicates predicates = new Predicates(casts);
    return filter(
        transform(
            list,
            (element, position, none) -> predicates.onlyIf(condition.apply(element), position)),
        (position, place, none) ->
            casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, position));
  }

  /** A tuple for each position in some lists, up to the end of the longest or the shortest. */
  RexNode zip(List<RexNode> lists, RexNode shortest) {
    DataType row = DataType.tuple(lists.stream().map(list -> Types.of(list).element()).toList());
    return routine(ListShapes.class, "zip", DataType.list(row), tuple(lists), shortest);
  }

  /** The number of a LIST's elements, or of a MAP's entries. */
  RexNode length(RexNode list) {
    return routine(NestedAccess.class, "length", DataType.BIGINT, list);
  }

  /** The type in which a value is compared with parts of some type. */
  DataType comparisonType(DataType part, RexNode value) {
    return part.equals(DataType.UNTYPED)
        ? Casts.ownType(value)
        : Predicates.comparisonType(List.of(casts.lambdaParameter(part), value));
  }

  /** A map whose keys can be compared with a value. No value is rounded to match a key. */
  RexNode keyedFor(RexNode map, RexNode key) {
    DataType entry = Types.of(map).element();
    return casts.to(map, DataType.map(comparisonType(entry.part(0), key), entry.part(1)));
  }

  RexNode number(long value) {
    return casts.constant(DataType.BIGINT, value);
  }

  RexNode text(String value) {
    return casts.constant(DataType.VARCHAR, value);
  }

  RexNode flag(boolean value) {
    return casts.constant(DataType.BOOLEAN, value);
  }

  /** The part with which the bytes that a routine returns begin, or NULL if there are none. */
  public RexNode firstPart(RexNode bytes, DataType type) {
    return type.equals(DataType.UNTYPED)
        ? casts.untypedNull()
        : intrinsic("first_part", Intrinsic.FIRST_PART, type, List.of(bytes));
  }

  /** A call of a routine, whose nested operands and result have the types that they are given. */
  public RexNode routine(Class<?> owner, String method, DataType result, RexNode... operands) {
    return Routine.of(owner, method).call(casts.builder(), method, result, operands);
  }

  private RexNode lookUp(RexNode map, RexNode key) {
    RexNode keyed = keyedFor(map, key);
    DataType entry = Types.of(keyed).element();
    RexNode wanted = pack(DataType.list(entry.part(0)), List.of(key));
    return firstPart(
        routine(ListSearches.class, "lookUp", Types.of(keyed), keyed, wanted), entry.part(1));
  }

  private RexNode constantField(RexNode struct, RexNode index) {
    Object key = Constants.isConstant(index) ? Constants.value(index) : null;
    if (key instanceof String name) {
      return field(struct, name);
    } else if (key instanceof Integer place
        && place >= 1
        && place <= Types.of(struct).fields().size()) {
      return field(struct, place - 1);
    }
    throw new RangefoldException(
        ErrorCode.TYPE_MISMATCH,
        "The subscript of a STRUCT must be a constant: the name of a field, or its position");
  }

  private RexNode position(RexNode index) {
    return casts.toCount(index, "A subscript");
  }

  private List<RexNode> parameters(RexNode list, DataType result) {
    return Stream.of(Types.of(list).element(), DataType.BIGINT, result)
        .map(casts::lambdaParameter)
        .toList();
  }

  private static RexNode apply(LoopBody body, List<RexNode> parameters) {
    return body.apply(
        parameters.get(Lambda.ELEMENT),
        parameters.get(Lambda.POSITION),
        parameters.get(Lambda.RESULT));
  }

  private DataType partType(RexNode value) {
    if (value.equals(casts.untypedNull())) {
      return DataType.UNTYPED;
    }
    return Types.of(value).isNested() ? Types.of(value) : Casts.ownType(value);
  }

  private RexNode intrinsic(String name, Intrinsic body, DataType type, List<RexNode> operands) {
    return casts.builder().makeCall(new ScalarOperator(name, body, type, true), operands);
  }
}
