package io.rangefold.engine.syntax;

import io.rangefold.engine.Product;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The name of a table, view or index, with the schema that was written before it. */
public record TableName(Schema schema, String name) {
  /** Where a name is looked for. */
  public enum Schema {
    /** No prefix: among the connection's temporary objects, and then among the shared ones. */
    ANY,
    MAIN,
    TEMP
  }

  /** Each schema answers to the names that PostgreSQL and DuckDB give theirs. */
  private static final Map<String, Schema> SCHEMAS =
      Map.of(
          Product.SCHEMA,
          Schema.MAIN,
          "public",
          Schema.MAIN,
          Product.TEMPORARY_SCHEMA,
          Schema.TEMP,
          "pg_temp",
          Schema.TEMP);

  public static TableName unqualified(String name) {
    return new TableName(Schema.ANY, name);
  }

  /** Any other prefix, such as {@code information_schema}, stays a part of the name. */
  public static TableName of(List<String> parts) {
    boolean ownCatalog = parts.size() == 3 && parts.get(0).equalsIgnoreCase(Product.CATALOG);
    List<String> rest = ownCatalog ? parts.subList(1, 3) : parts;
    Schema schema = rest.size() == 2 ? SCHEMAS.get(rest.get(0).toLowerCase(Locale.ROOT)) : null;
    return schema != null
        ? new TableName(schema, rest.get(1))
        : unqualified(String.join(".", rest));
  }

  public boolean isQualified() {
    return schema != Schema.ANY;
  }

  /** This name in a schema, unless it has one. */
  public TableName orIn(Schema fallback) {
    return isQualified() ? this : new TableName(fallback, name);
  }

  /** Whether the two are the same but for case. */
  public boolean matches(@Nullable TableName other) {
    return other != null && schema == other.schema && name.equalsIgnoreCase(other.name);
  }

  /** The schema's name, if there is one, and the object's. */
  public List<String> parts() {
    return switch (schema) {
      case ANY -> List.of(name);
      case MAIN -> List.of(Product.SCHEMA, name);
      case TEMP -> List.of(Product.TEMPORARY_SCHEMA, name);
    };
  }

  @Override
  public String toString() {
    return String.join(".", parts());
  }
}
