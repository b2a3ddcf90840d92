package io.rangefold.engine.catalog;

import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/**
 * A table's column, or a field of a STRUCT in it, which a scan can read as if it were a column.
 *
 * @param fields the names that lead from the column to the field; none for the column itself
 * @param field has a name such as {@code s.a.b}
 */
public record ColumnPath(int column, List<String> fields, Field field) {
  /** The columns themselves, and then the fields of their STRUCTs, depth first. */
  public static List<ColumnPath> of(List<Field> columns) {
    List<ColumnPath> paths = new ArrayList<>();
    columns.forEach(column -> paths.add(new ColumnPath(paths.size(), List.of(), column)));
    for (int column = 0; column < columns.size(); column++) {
      paths.get(column).addFields(paths);
    }
    return paths;
  }

  /** The paths of this STRUCT's own fields. Any other type has none. */
  public List<ColumnPath> children() {
    return field.type().kind() == TypeKind.STRUCT
        ? field.type().fields().stream().map(this::child).toList()
        : List.of();
  }

  private ColumnPath child(Field part) {
    List<String> names = new ArrayList<>(fields);
    names.add(part.name());
    return new ColumnPath(
        column, names, new Field(field.name() + "." + part.name(), part.type(), true));
  }

  private void addFields(List<ColumnPath> paths) {
    for (ColumnPath child : children()) {
      paths.add(child);
      child.addFields(paths);
    }
  }
}
