package io.rangefold.engine.syntax;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The aggregates that make JSON, each of which is a function of an {@code array_agg}. */
public final class JsonAggregates {
  public static final List<String> ARRAYS = List.of("json_group_array", "json_agg");
  public static final List<String> OBJECTS = List.of("json_group_object", "json_object_agg");

  /** The function that makes an object of a list of pairs of a key and its JSON. */
  public static final String OBJECT_OF_PAIRS = "{:}";

  private JsonAggregates() {}

  /** What a call stands for, or null if it is of no such aggregate. */
  public static @Nullable FunctionCall expand(FunctionCall call) {
    List<SqlNode> arguments = call.arguments();
    if (ARRAYS.contains(call.name()) && arguments.size() == 1) {
      return ofList("to_json", arguments.get(0), call);
    } else if (OBJECTS.contains(call.name()) && arguments.size() == 2) {
      SqlNode value = FunctionCall.of("to_json", arguments.get(1));
      return ofList(OBJECT_OF_PAIRS, FunctionCall.of("row", arguments.get(0), value), call);
    }
    return null;
  }

  private static FunctionCall ofList(String function, SqlNode element, FunctionCall call) {
    FunctionCall list =
        new FunctionCall(
            call.place(),
            "array_agg",
            true,
            List.of(element),
            call.distinct(),
            call.ignoreNulls(),
            call.withinGroup(),
            call.order(),
            call.filter(),
            call.window());
    return FunctionCall.from(FunctionCall.of(call.place(), function, List.of(list.toNode())));
  }
}
