package io.rangefold.engine.syntax;

import io.rangefold.engine.Product;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The name of a table, view or index.
 *
 * @param schema empty if none was written
 */
public record TableName(String schema, String name) {
  /** The built-in schemas answer to the names that PostgreSQL and DuckDB give theirs. */
  private static final Map<String, String> BUILT_IN =
      Map.of(
          Product.SCHEMA,
          Product.SCHEMA,
          "public",
          Product.SCHEMA,
          Product.TEMPORARY_SCHEMA,
          Product.TEMPORARY_SCHEMA,
          "pg_temp",
          Product.TEMPORARY_SCHEMA);

  public static TableName unqualified(String name) {
    return new TableName("", name);
  }

  public static TableName of(List<String> parts) {
    int last = parts.size() - 1;
    return new TableName(schemaOf(parts.subList(0, last)), parts.get(last));
  }

  /** The schema that a prefix names. A catalog other than ours stays a part of it. */
  public static String schemaOf(List<String> prefix) {
    boolean ownCatalog = prefix.size() == 2 && prefix.get(0).equalsIgnoreCase(Product.CATALOG);
    String schema = ownCatalog ? prefix.get(1) : String.join(".", prefix);
    return BUILT_IN.getOrDefault(schema.toLowerCase(Locale.ROOT), schema);
  }

  public boolean isQualified() {
    return !schema.isEmpty();
  }

  /** Whether it is qualified by the schema of temporary objects. */
  public boolean isTemporary() {
    return schema.equals(Product.TEMPORARY_SCHEMA);
  }

  /** This name in a schema, unless it has one. */
  public TableName orIn(String fallback) {
    return isQualified() ? this : new TableName(fallback, name);
  }

  /** The form in which names are compared. */
  public TableName folded() {
    return new TableName(schema.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }

  /** Whether the two are the same but for case. */
  public boolean matches(@Nullable TableName other) {
    return other != null && folded().equals(other.folded());
  }

  /** The schema's name, if there is one, and the object's. */
  public List<String> parts() {
    return isQualified() ? List.of(schema, name) : List.of(name);
  }

  @Override
  public String toString() {
    return String.join(".", parts());
  }
}
