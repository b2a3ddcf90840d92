package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.file.Export;
import io.rangefold.engine.file.FileAccess;
import io.rangefold.engine.file.FileCall;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.type.Field;
import java.util.List;

/** COPY. From a file it is an INSERT, and to a file it is a write that changes no table. */
final class Copies {
  private Copies() {}

  static FileCall source(Statement.CopyFrom copy, TableSchema schema) {
    List<String> names = copy.columns().isEmpty() ? schema.columnNames() : copy.columns();
    List<Field> target =
        names.stream().map(name -> schema.fields().get(schema.column(name))).toList();
    return FileCall.ofCopy(copy.path(), copy.options(), target);
  }

  static Write export(Statement.CopyTo copy, FileAccess access, List<Field> fields, Operator rows) {
    Export export = new Export(access, copy.path(), copy.options(), fields);
    return new Write(
        snapshot -> List.of(),
        (query, before) -> new Changed(before, export.run(query, rows)),
        null);
  }
}
