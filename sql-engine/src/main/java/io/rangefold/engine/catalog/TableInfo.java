package io.rangefold.engine.catalog;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.Statement.Expression;
import io.rangefold.runtime.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A description of a table or view.
 *
 * @param defaults the text of each DEFAULT, by the column's place
 */
public record TableInfo(
    String schema,
    String name,
    Kind kind,
    List<Field> fields,
    Map<Integer, String> defaults,
    List<Index> indexes) {
  public enum Kind {
    TABLE,
    TEMPORARY,
    VIEW,
    REGISTERED
  }

  public static TableInfo of(Entry entry, String schema) {
    if (!(entry instanceof StoredTable table)) {
      Kind kind = entry instanceof View ? Kind.VIEW : Kind.REGISTERED;
      return new TableInfo(schema, entry.name(), kind, entry.fields(), Map.of(), List.of());
    }
    Map<Integer, String> defaults = new HashMap<>();
    for (int i = 0; i < table.schema().columns().size(); i++) {
      Expression value = table.schema().columns().get(i).defaultValue();
      if (value != null) {
        defaults.put(i, value.text());
      }
    }
    Kind kind = schema.equals(Product.TEMPORARY_SCHEMA) ? Kind.TEMPORARY : Kind.TABLE;
    return new TableInfo(
        schema, table.name(), kind, table.fields(), defaults, table.schema().indexes());
  }
}
