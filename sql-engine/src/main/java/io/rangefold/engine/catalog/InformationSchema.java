package io.rangefold.engine.catalog;

import static io.rangefold.engine.Product.CATALOG;
import static io.rangefold.engine.Product.SCHEMA;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that describe a snapshot: the standard's, and those of DESCRIBE and SHOW TABLES. */
public final class InformationSchema {
  public static final String NAME = "information_schema";

  public static final List<Field> DESCRIPTION =
      fields("column_name", "column_type", "null", "key", "default");
  public static final List<Field> TABLE_NAMES = fields("name");

  private InformationSchema() {}

  /** The table with this qualified name, or null if there is none. */
  public static @Nullable ListedTable table(TableName name, Snapshot snapshot) {
    if (!name.schema().equalsIgnoreCase(NAME)) {
      return null;
    }
    return switch (Catalog.fold(name.name())) {
      case "schemata" ->
          new ListedTable(
              fields("catalog_name", "schema_name"),
              schemas(snapshot).map(schema -> row(CATALOG, schema)).toList());
      case "tables" ->
          perTable(snapshot, fields("table_type"), table -> Stream.of(row(tableType(table))));
      case "views" ->
          perTable(
              snapshot,
              List.of(),
              table -> table.kind() == TableInfo.Kind.VIEW ? Stream.of(row()) : Stream.empty());
      case "columns" ->
          perTable(
              snapshot,
              fields(
                  "column_name",
                  "#ordinal_position",
                  "column_default",
                  "is_nullable",
                  "data_type",
                  "#character_maximum_length",
                  "#numeric_precision",
                  "#numeric_scale",
                  "is_identity",
                  "identity_generation"),
              table -> places(table.fields()).map(place -> column(table, place)));
      case "table_constraints" ->
          perTable(
              snapshot,
              fields("constraint_name", "constraint_type"),
              InformationSchema::constraints);
      case "check_constraints" ->
          perTable(snapshot, fields("constraint_name", "check_clause"), InformationSchema::checks);
      case "key_column_usage" ->
          perTable(
              snapshot,
              fields("constraint_name", "column_name", "#ordinal_position"),
              table -> keys(table).flatMap(key -> keyColumns(table, key)));
      default -> null;
    };
  }

  public static ListedTable tableNames(Snapshot snapshot) {
    return new ListedTable(TABLE_NAMES, snapshot.names().stream().map(name -> row(name)).toList());
  }

  public static ListedTable describe(TableName name, Snapshot snapshot) {
    ListedTable own = table(name, snapshot);
    return own != null
        ? describe(own.fields())
        : describe(TableInfo.of(snapshot.entry(name), SCHEMA));
  }

  /** Describes columns that have neither keys nor defaults. */
  public static ListedTable describe(List<Field> fields) {
    return describe(TableInfo.unconstrained(SCHEMA, "", TableInfo.Kind.VIEW, fields));
  }

  /** As in PostgreSQL, the temporary schema is listed only while it is in use. */
  private static Stream<String> schemas(Snapshot snapshot) {
    boolean used = !snapshot.temporary().entries().isEmpty();
    return Stream.concat(
        snapshot.schemas().stream(), Stream.ofNullable(used ? Product.TEMPORARY_SCHEMA : null));
  }

  private static ListedTable describe(TableInfo table) {
    return new ListedTable(
        DESCRIPTION, places(table.fields()).map(place -> description(table, place)).toList());
  }

  private static List<@Nullable Object> description(TableInfo table, int place) {
    Field field = table.fields().get(place);
    String key =
        keys(table)
            .filter(index -> index.columns().contains(place))
            .map(Index::kind)
            .sorted()
            .map(kind -> kind == Index.Kind.PRIMARY_KEY ? "PRI" : "UNI")
            .findFirst()
            .orElse(null);
    Statement.Identity identity = table.identityOf(place);
    String fallback =
        identity == null
            ? table.defaultOf(place)
            : "GENERATED " + identity.generation() + " AS IDENTITY";
    return row(field.name(), field.type().toString(), nullable(field), key, fallback);
  }

  private static Stream<List<@Nullable Object>> constraints(TableInfo table) {
    return Stream.concat(
        keys(table).map(key -> row(key.name(), key.kind().name().replace('_', ' '))),
        table.definition().checks().stream().map(check -> row(check.name(), "CHECK")));
  }

  private static Stream<List<@Nullable Object>> checks(TableInfo table) {
    List<String> names = table.definition().columnNames();
    return table.definition().checks().stream()
        .map(check -> row(check.name(), check.condition().text(names)));
  }

  private static List<@Nullable Object> column(TableInfo table, int place) {
    Field field = table.fields().get(place);
    DataType type = field.type();
    Statement.Identity identity = table.identityOf(place);
    boolean decimal = type.kind() == TypeKind.DECIMAL;
    return row(
        field.name(),
        place + 1,
        table.defaultOf(place),
        nullable(field),
        type.isNested() ? type.toString() : type.kind().name(),
        !decimal && type.precision() > 0 ? type.precision() : null,
        decimal ? type.precision() : null,
        decimal ? type.scale() : null,
        identity == null ? "NO" : "YES",
        identity == null ? null : identity.generation());
  }

  private static Stream<List<@Nullable Object>> keyColumns(TableInfo table, Index key) {
    return places(key.columns())
        .map(i -> row(key.name(), table.fields().get(key.columns().get(i)).name(), i + 1));
  }

  private static String tableType(TableInfo table) {
    return switch (table.kind()) {
      case TABLE -> "BASE TABLE";
      case TEMPORARY -> "LOCAL TEMPORARY";
      case VIEW -> "VIEW";
      case REGISTERED -> "FOREIGN";
    };
  }

  /** A table whose rows each begin with the full name of the table that they describe. */
  private static ListedTable perTable(
      Snapshot snapshot,
      List<Field> details,
      Function<TableInfo, Stream<List<@Nullable Object>>> describe) {
    List<Field> fields = new ArrayList<>(fields("table_catalog", "table_schema", "table_name"));
    fields.addAll(details);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (TableInfo table : snapshot.tables()) {
      for (List<@Nullable Object> detail : describe.apply(table).toList()) {
        List<@Nullable Object> row = new ArrayList<>(row(CATALOG, table.schema(), table.name()));
        row.addAll(detail);
        rows.add(row);
      }
    }
    return new ListedTable(fields, rows);
  }

  private static Stream<Index> keys(TableInfo table) {
    return table.indexes().stream().filter(Index::isUnique);
  }

  private static Stream<Integer> places(List<?> list) {
    return IntStream.range(0, list.size()).boxed();
  }

  private static String nullable(Field field) {
    return field.nullable() ? "YES" : "NO";
  }

  private static List<@Nullable Object> row(@Nullable Object... cells) {
    return Arrays.asList(cells);
  }

  /** Text columns, or INTEGER ones where the name follows a {@code #}. */
  private static List<Field> fields(String... names) {
    return Arrays.stream(names)
        .map(
            name ->
                name.startsWith("#")
                    ? new Field(name.substring(1), DataType.INTEGER, true)
                    : new Field(name, DataType.VARCHAR, true))
        .toList();
  }
}
