package io.rangefold.engine.catalog;

import io.rangefold.runtime.type.Field;
import java.util.List;

/** An application's data under a name. SQL can only read it. */
public record RegisteredTable(String name, ScannableTable table) implements Entry {
  @Override
  public List<Field> fields() {
    return table.fields();
  }

  @Override
  public String kind() {
    return "data that the application registered";
  }

  @Override
  public Object shape() {
    return List.of(fields(), table.keys());
  }
}
