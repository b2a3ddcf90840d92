package io.rangefold.engine.catalog;

import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table's column, or a field of a STRUCT in it, which a scan can read as if it were a column.
 *
 * @param fields the names that lead from the column to the field; none for the column itself
 * @param field has a name such as {@code s.a.b}
 * @param firstChild the place among the table's paths of a STRUCT's first field; the others follow
 */
public record ColumnPath(int column, List<String> fields, Field field, int firstChild) {
  /** The columns themselves, and then the fields of their STRUCTs, level by level. */
  public static List<ColumnPath> of(List<Field> columns) {
    List<ColumnPath> paths = new ArrayList<>();
    columns.forEach(column -> paths.add(new ColumnPath(paths.size(), List.of(), column, 0)));
    for (int i = 0; i < paths.size(); i++) {
      ColumnPath path = paths.get(i);
      if (path.field.type().kind() == TypeKind.STRUCT) {
        paths.set(i, new ColumnPath(path.column, path.fields, path.field, paths.size()));
        path.field.type().fields().forEach(part -> paths.add(path.child(part)));
      }
    }
    return paths;
  }

  /** The places of this STRUCT's own fields. Any other type has none. */
  public List<Integer> children() {
    int count = field.type().kind() == TypeKind.STRUCT ? field.type().fields().size() : 0;
    return IntStream.range(firstChild, firstChild + count).boxed().toList();
  }

  private ColumnPath child(Field part) {
    List<String> names = new ArrayList<>(fields);
    names.add(part.name());
    return new ColumnPath(
        column, names, new Field(field.name() + "." + part.name(), part.type(), true), 0);
  }
}
