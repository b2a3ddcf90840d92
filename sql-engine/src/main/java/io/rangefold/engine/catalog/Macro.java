package io.rangefold.engine.catalog;

import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Map;

/**
 * A named expression or query with parameters. As in a {@link View}, the names in it keep the
 * meaning that they had when it was created.
 *
 * @param name its {@linkplain #key key}'s name, in the case in which it was created
 * @param definition the SQL that follows the name in CREATE MACRO
 * @param schemas the schema of each table and macro that it names, by the name with its case folded
 */
public record Macro(String name, String definition, Map<String, String> schemas) implements Entry {
  /** Stands for the schema of a function that is no macro. */
  public static final String BUILT_IN = "pg_catalog";

  private static final String SUFFIX = "()";

  /** A catalog holds a macro under its name with parentheses, so a table may have the same name. */
  public static TableName key(TableName function) {
    return new TableName(function.schema(), function.name() + SUFFIX);
  }

  static boolean isKey(TableName name) {
    return name.name().endsWith(SUFFIX);
  }

  @Override
  public String kind() {
    return "a macro";
  }

  @Override
  public List<Field> fields() {
    return List.of();
  }

  @Override
  public Object shape() {
    return this;
  }

  /** What a name in the definition means. One that meant nothing at first is in its own schema. */
  public TableName qualify(TableName used, String ownSchema) {
    return used.orIn(schemas.getOrDefault(Catalog.fold(used.name()), ownSchema));
  }
}
