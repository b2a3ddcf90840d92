package io.rangefold.engine.typing;

import com.fasterxml.jackson.core.JsonToken;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.syntax.JsonAggregates;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.JsonFunctions;
import io.rangefold.runtime.function.JsonPath;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Json;
import io.rangefold.runtime.value.JsonDecoder;
import io.rangefold.runtime.value.JsonReader;
import io.rangefold.runtime.value.JsonText;
import io.rangefold.runtime.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds the JSON functions and operators, whose types follow from their paths and structures. */
record JsonCalls(Casts casts, NestedCalls calls) {
  static final Set<String> NAMES =
      Set.of(
          JsonAggregates.OBJECT_OF_PAIRS,
          "->",
          "->>",
          "#>",
          "#>>",
          "json",
          "json_extract",
          "json_extract_path",
          "json_extract_string",
          "json_extract_path_text",
          "json_exists",
          "json_type",
          "json_keys",
          "json_array_length",
          "to_json",
          "row_to_json",
          "array_to_json",
          "json_array",
          "json_build_array",
          "json_object",
          "json_build_object",
          "from_json",
          "json_transform",
          "from_json_strict",
          "json_transform_strict");

  private static final DataType PAIR = DataType.tuple(List.of(DataType.VARCHAR, DataType.JSON));

  JsonCalls(Casts casts) {
    this(casts, new NestedCalls(casts));
  }

  /** A call of one of the names, or null if it takes no such arguments. */
  @Nullable RexNode call(String name, List<RexNode> arguments) {
    if (name.startsWith("json_extract_path") && arguments.size() > 2) {
      List<RexNode> steps =
          Util.skip(arguments).stream().map(step -> casts.to(step, DataType.VARCHAR)).toList();
      return call(
          name.endsWith("text") ? "#>>" : "#>", List.of(arguments.get(0), calls.list(steps)));
    }
    return switch (name) {
      case JsonAggregates.OBJECT_OF_PAIRS -> objectOfPairs(arguments.get(0));
      case "json" ->
          arguments.size() == 1 && isText(arguments.get(0))
              ? calls.routine(
                  JsonFunctions.class,
                  "compact",
                  DataType.JSON,
                  casts.to(arguments.get(0), DataType.JSON))
              : null;
      case "json_array", "json_build_array" ->
          toJson(arguments.isEmpty() ? calls.list(arguments) : calls.tuple(arguments));
      case "json_object", "json_build_object" ->
          arguments.size() % 2 == 0 ? object(arguments) : null;
      case "to_json", "row_to_json", "array_to_json" ->
          arguments.size() == 1 ? toJson(arguments.get(0)) : null;
      default ->
          arguments.isEmpty() || arguments.size() > 2 || !isText(arguments.get(0))
              ? null
              : read(
                  name,
                  casts.to(arguments.get(0), DataType.JSON),
                  arguments.size() == 2 ? arguments.get(1) : null);
    };
  }

  /** What a key, an index, a path or a list of paths finds, as JSON or as VARCHAR. */
  RexNode extract(RexNode json, RexNode path, DataType type) {
    if (Types.of(path).kind() == TypeKind.LIST) {
      return calls.transform(path, (each, position, none) -> extract(json, each, type));
    }
    RexNode text = pathText(path);
    boolean many =
        Constants.isConstant(text)
            && Constants.value(text) instanceof String written
            && new JsonPath(written).hasWildcard();
    String name = type.kind() == TypeKind.JSON ? "json_extract" : "json_extract_string";
    RexNode found =
        Routine.of(JsonFunctions.class, "extract")
            .call(
                casts.builder(),
                name,
                DataType.list(type),
                json,
                text,
                casts.constant(DataType.BOOLEAN, many));
    return many ? found : calls.firstPart(found, type);
  }

  /** It is no CAST to the planner, since it makes NULL of JSON's null. */
  RexNode decode(RexNode json, DataType type, JsonDecoder.Mode mode) {
    return calls.firstPart(
        Routine.of(JsonFunctions.class, "decode")
            .call(casts.builder(), "from_json", DataType.list(type), json, text(mode.name())),
        type);
  }

  private @Nullable RexNode read(String name, RexNode json, @Nullable RexNode second) {
    UnaryOperator<RexNode> property = property(name);
    if (second == null) {
      return property == null ? null : property.apply(json);
    } else if (property != null) {
      return forEach(extract(json, second, DataType.JSON), property);
    }
    return switch (name) {
      case "->", "json_extract", "json_extract_path" -> extract(json, second, DataType.JSON);
      case "->>", "json_extract_string", "json_extract_path_text" ->
          extract(json, second, DataType.VARCHAR);
      case "#>" -> extract(json, pointer(second), DataType.JSON);
      case "#>>" -> extract(json, pointer(second), DataType.VARCHAR);
      case "json_exists" -> exists(json, second);
      case "from_json", "json_transform" ->
          decode(json, structure(second), JsonDecoder.Mode.LENIENT);
      default -> decode(json, structure(second), JsonDecoder.Mode.PARTIAL);
    };
  }

  /** The functions of a value, or of each value that a path finds in it. */
  private @Nullable UnaryOperator<RexNode> property(String name) {
    return switch (name) {
      case "json_type" ->
          json -> calls.routine(JsonFunctions.class, "type", DataType.VARCHAR, json);
      case "json_keys" ->
          json -> calls.routine(JsonFunctions.class, "keys", DataType.list(DataType.VARCHAR), json);
      case "json_array_length" ->
          json -> calls.routine(JsonFunctions.class, "arrayLength", DataType.BIGINT, json);
      default -> null;
    };
  }

  private RexNode forEach(RexNode found, UnaryOperator<RexNode> function) {
    return Types.of(found).isNested()
        ? calls.transform(found, (each, position, none) -> function.apply(each))
        : function.apply(found);
  }

  private RexNode exists(RexNode json, RexNode path) {
    RexNode typed = casts.typed(path);
    return unlessNull(
        List.of(json, typed),
        once -> forEach(extract(once.get(0), once.get(1), DataType.JSON), this::isNotNull));
  }

  /** Unlike in a cast, text is a string, and is not parsed. */
  private RexNode toJson(RexNode value) {
    return unlessNull(
        List.of(Types.of(value).isNested() ? value : casts.typed(value)),
        once -> calls.routine(JsonFunctions.class, "encode", DataType.JSON, calls.list(once)));
  }

  /** Keys and values in turn. */
  private RexNode object(List<RexNode> arguments) {
    List<RexNode> entries = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      entries.add(calls.pack(PAIR, List.of(arguments.get(i), toJson(arguments.get(i + 1)))));
    }
    return objectOfPairs(calls.pack(DataType.list(PAIR), entries));
  }

  private RexNode objectOfPairs(RexNode pairs) {
    return calls.routine(
        JsonFunctions.class, "object", DataType.JSON, casts.to(pairs, DataType.list(PAIR)));
  }

  private RexNode pathText(RexNode path) {
    if (isText(path)) {
      return casts.to(path, DataType.VARCHAR);
    } else if (!Coercion.isExact(Types.of(path)) || Types.of(path).scale() > 0) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "A JSON path must be a text or an integer, not " + Casts.describe(path));
    }
    return function("||", function("||", text("$["), path), text("]"));
  }

  /** The pointer for PostgreSQL's form of a path, which is a list of keys and indexes. */
  private RexNode pointer(RexNode steps) {
    return calls.reduce(
        casts.to(steps, DataType.list(DataType.VARCHAR)),
        text(""),
        DataType.VARCHAR,
        (step, position, path) -> {
          RexNode escaped =
              function(
                  "replace",
                  function("replace", step, text("~"), text("~0")),
                  text("/"),
                  text("~1"));
          return function("||", function("||", path, text("/")), escaped);
        });
  }

  /** The type that a constant such as <code>{"a": ["INTEGER"]}</code> describes. */
  private static DataType structure(RexNode written) {
    Object value = Constants.isConstant(written) ? Constants.value(written) : null;
    if (!(value instanceof String || value instanceof Json)) {
      throw badStructure();
    }
    try (JsonReader in = new JsonReader(Json.check(new Text().append(value.toString())))) {
      in.next();
      return structure(in);
    }
  }

  private static DataType structure(JsonReader in) {
    JsonToken first = in.token();
    if (first == JsonToken.VALUE_STRING) {
      return Parser.type(JsonText.requireUnicode(in.string()).toString());
    }
    List<String> names = new ArrayList<>();
    List<DataType> types = new ArrayList<>();
    while (first.isStructStart() && in.next() != null && !in.token().isStructEnd()) {
      if (in.token() == JsonToken.FIELD_NAME) {
        names.add(in.key());
      } else {
        types.add(structure(in));
      }
    }
    if (first != JsonToken.START_OBJECT && types.size() != 1) {
      throw badStructure();
    }
    return first == JsonToken.START_OBJECT
        ? DataType.struct(names, types)
        : DataType.list(types.get(0));
  }

  private static RangefoldException badStructure() {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT,
        "The structure must be a constant such as '{\"id\": \"BIGINT\", \"tags\": [\"VARCHAR\"]}'");
  }

  private RexNode unlessNull(List<RexNode> values, Function<List<RexNode>, RexNode> body) {
    return Once.evaluate(
        casts.builder(),
        values,
        once -> {
          RexNode result = body.apply(once);
          RexNode none = casts.constant(Types.of(result), null);
          for (RexNode value : once) {
            result =
                casts.call(
                    Types.of(none),
                    SqlStdOperatorTable.CASE,
                    List.of(isNotNull(value), result, none));
          }
          return result;
        });
  }

  private RexNode isNotNull(RexNode value) {
    return casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, value);
  }

  private RexNode function(String name, RexNode... arguments) {
    return Functions.builtIn(casts).call(name, List.of(arguments));
  }

  private RexNode text(String value) {
    return casts.constant(DataType.VARCHAR, value);
  }

  private static boolean isText(RexNode value) {
    return Coercion.isText(Types.of(value)) || Casts.isUntyped(value);
  }
}
