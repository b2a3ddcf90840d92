package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.MacroDefinition;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.type.Field;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What the names in a statement mean. Names match without regard to case. */
public interface Namespace {
  /** The functions that {@link #tableFunction} knows, from which an error suggests one. */
  List<String> TABLE_FUNCTIONS =
      List.of(
          "generate_series",
          "range",
          "read_arrow",
          "read_csv",
          "read_json",
          "read_ndjson",
          "read_parquet",
          "unnest");

  /** A view's query, and what the table names in it mean. */
  record ViewQuery(SqlNode query, UnaryOperator<TableName> names) {}

  /** A macro's full key, its definition, and what the names of tables and macros in that mean. */
  record MacroBody(TableName key, MacroDefinition definition, UnaryOperator<TableName> names) {}

  /** The table, which may be one such as {@code information_schema.tables}; null if none. */
  @Nullable Table table(TableName name);

  /** The view's query; null if none. It is asked for only where {@link #table} has no answer. */
  @Nullable ViewQuery view(TableName name);

  /** The macro with a {@linkplain Macro#key key}; null if none. */
  @Nullable MacroBody macro(TableName key);

  /** The name with the schema in which it is looked up. */
  TableName qualify(TableName name);

  String currentSchema();

  /** The names of the tables and views, from which an error suggests one. */
  Collection<String> namesLike(TableName unknown);

  /**
   * The table that a function in FROM gives; null if there is no such function. Names are in lower
   * case, and arguments are boxed constants.
   */
  @Nullable Table tableFunction(
      String name, List<@Nullable Object> arguments, Map<String, Object> options);

  /** The terms of a series, given one row of its start, stop and step. */
  Table series(ConstantRows arguments, boolean inclusive, Cancellation cancellation);

  /** A table of rows that an earlier step of the statement makes, about so many. */
  Table transition(List<Field> fields, double rowCount);

  /** Notes that the result depends on which columns some table has, as that of a star does. */
  void noteAllColumns();

  /** The table that {@code FROM 'path'} means. */
  Table file(String path);
}
