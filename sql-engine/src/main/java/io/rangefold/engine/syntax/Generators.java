package io.rangefold.engine.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Rewrites a function in FROM that expands the rows before it as a query of no table. */
public final class Generators {
  private static final String UNNEST = "unnest";

  /** The functions whose arguments may vary from row to row. */
  public static final Set<String> NAMES =
      Set.of(UNNEST, "generate_subscripts", "generate_series", "range");

  private Generators() {}

  /** {@code call WITH ORDINALITY}. */
  static SqlNode withOrdinality(SqlNode call) {
    if (!NAMES.contains(FunctionCall.from(call).name())) {
      throw SqlErrors.unsupported(
          call.getParserPosition(),
          "WITH ORDINALITY after a function other than UNNEST or a series");
    }
    return Construct.ORDINALITY.call(call.getParserPosition(), call);
  }

  /** Whether a FROM item without its alias is a call, perhaps WITH ORDINALITY. */
  public static boolean isCall(SqlNode item) {
    return Construct.CALL.matches(item) || Construct.ORDINALITY.matches(item);
  }

  /** Whether a FROM item is UNNEST or a series, perhaps sampled. */
  public static boolean isGenerator(SqlNode item) {
    return nameOf(item) != null;
  }

  /** The function of such an item, or null for any other. */
  public static @Nullable String nameOf(SqlNode item) {
    SqlNode source = SqlUtil.stripAs(Samples.source(item));
    return isCall(source) && NAMES.contains(call(source).name()) ? call(source).name() : null;
  }

  /** The call in an item that is one. */
  public static FunctionCall call(SqlNode item) {
    return FunctionCall.from(Construct.CALL.matches(item) ? item : ((SqlCall) item).operand(0));
  }

  /**
   * The query for such an item. {@code UNNEST(a, b)} is {@code SELECT UNNEST(a), UNNEST(b)}.
   *
   * @param alias also names the column of an UNNEST that has only one
   */
  public static SqlNode query(SqlNode item, String alias) {
    FunctionCall call = call(item);
    SqlParserPos place = call.place();
    List<SqlNode> items = new ArrayList<>();
    if (call.name().equals(UNNEST)) {
      List<SqlNode> lists = new ArrayList<>(call.arguments());
      List<SqlNode> options =
          lists.stream().filter(each -> each.getKind() == SqlKind.ARGUMENT_ASSIGNMENT).toList();
      lists.removeAll(options);
      for (SqlNode list : lists) {
        List<SqlNode> arguments = Stream.concat(Stream.of(list), options.stream()).toList();
        items.add(
            Queries.as(
                FunctionCall.of(place, UNNEST, arguments), lists.size() > 1 ? UNNEST : alias));
      }
    }
    if (items.isEmpty()) {
      SqlNode values = call.name().equals("range") ? unnest(call.toNode()) : call.toNode();
      items.add(Queries.as(values, call.name()));
    }
    if (Construct.ORDINALITY.matches(item)) {
      items.add(Queries.as(Construct.ORDINALITY.call(place), "ordinality"));
    }
    return Queries.select(place, items, null);
  }

  public static SqlNode unnest(SqlNode list) {
    return FunctionCall.of(list.getParserPosition(), UNNEST, List.of(list));
  }
}
