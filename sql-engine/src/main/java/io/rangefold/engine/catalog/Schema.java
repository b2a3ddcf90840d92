package io.rangefold.engine.catalog;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.type.Field;
import java.util.List;

/**
 * A schema that was created. A catalog holds it under its unqualified name, which no other entry
 * has, so it is locked, committed and rolled back as a table is.
 */
public record Schema(String name) implements Entry {
  public static TableName key(String name) {
    return TableName.unqualified(name);
  }

  /** Whether every database has this schema, which then has no entry. */
  public static boolean isBuiltIn(String name) {
    return name.equals(Product.SCHEMA) || name.equals(Product.TEMPORARY_SCHEMA);
  }

  @Override
  public String kind() {
    return "a schema";
  }

  @Override
  public List<Field> fields() {
    return List.of();
  }

  @Override
  public Object shape() {
    return this;
  }
}
