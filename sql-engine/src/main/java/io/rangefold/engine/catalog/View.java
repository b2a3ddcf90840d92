package io.rangefold.engine.catalog;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;

/**
 * A named query. Its names are looked up whenever it is used, each in the schema where it was found
 * when the view was created, so neither a later table nor the reader's current schema changes what
 * the view reads.
 *
 * @param fields the columns that it had when it was created
 * @param schemas the schema of each unqualified name in the query, by the name with its case folded
 */
public record View(String name, SqlNode query, List<Field> fields, Map<String, String> schemas)
    implements Entry {
  @Override
  public String kind() {
    return "a view";
  }

  @Override
  public Object shape() {
    return List.of(query, schemas);
  }

  /** What a name in the query means. */
  public TableName qualify(TableName used) {
    String otherwise = Macro.isKey(used) ? Macro.BUILT_IN : Product.SCHEMA;
    return used.orIn(schemas.getOrDefault(Catalog.fold(used.name()), otherwise));
  }
}
