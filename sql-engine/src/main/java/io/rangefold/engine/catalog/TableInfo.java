package io.rangefold.engine.catalog;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.Expression;
import io.rangefold.runtime.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A description of a table or view.
 *
 * @param definition for anything but a stored table, one without columns or constraints
 */
public record TableInfo(
    String schema, String name, Kind kind, List<Field> fields, TableSchema definition) {
  public enum Kind {
    TABLE,
    TEMPORARY,
    VIEW,
    REGISTERED
  }

  public static TableInfo of(Entry entry, String schema) {
    if (!(entry instanceof StoredTable table)) {
      Kind kind = entry instanceof View ? Kind.VIEW : Kind.REGISTERED;
      return unconstrained(schema, entry.name(), kind, entry.fields());
    }
    Kind kind = schema.equals(Product.TEMPORARY_SCHEMA) ? Kind.TEMPORARY : Kind.TABLE;
    return new TableInfo(schema, table.name(), kind, table.fields(), table.schema());
  }

  static TableInfo unconstrained(String schema, String name, Kind kind, List<Field> fields) {
    return new TableInfo(schema, name, kind, fields, TableSchema.of(name, List.of()));
  }

  public List<Index> indexes() {
    return definition.indexes();
  }

  /** The text of a column's DEFAULT. */
  public @Nullable String defaultOf(int column) {
    Expression value =
        definition.columns().isEmpty() ? null : definition.columns().get(column).defaultValue();
    return value == null ? null : value.text();
  }

  public Statement.@Nullable Identity identityOf(int column) {
    return column == definition.identityColumn() ? definition.identity() : null;
  }
}
