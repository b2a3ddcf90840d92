package io.rangefold.engine.catalog;

import io.rangefold.runtime.type.Field;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/**
 * A named query, whose own names are looked up whenever it is used.
 *
 * @param fields the columns that it had when it was created
 */
public record View(String name, SqlNode query, List<Field> fields) implements Entry {
  @Override
  public String kind() {
    return "a view";
  }

  @Override
  public Object shape() {
    return query;
  }
}
