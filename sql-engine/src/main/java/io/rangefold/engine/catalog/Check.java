package io.rangefold.engine.catalog;

import io.rangefold.engine.syntax.ExpressionTemplate;
import io.rangefold.engine.syntax.TableName;
import java.util.Map;
import java.util.Set;

/**
 * A CHECK constraint. A row meets it unless the condition is FALSE. Its functions keep the meaning
 * that they had when it was created, whichever connection writes the rows.
 */
public record Check(String name, ExpressionTemplate condition, Calls calls) {
  /**
   * The macros that a condition calls.
   *
   * @param schemas the schema of each that it names without one, by its key with the case folded
   * @param macros their qualified and folded keys, with those of the macros that they call
   */
  public record Calls(Map<String, String> schemas, Set<TableName> macros) {
    /** What a function's key means in the condition. */
    public TableName qualify(TableName key) {
      return key.orIn(schemas.getOrDefault(Catalog.fold(key.name()), Macro.BUILT_IN));
    }
  }
}
