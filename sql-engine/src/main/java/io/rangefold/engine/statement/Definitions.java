package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Catalog;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.catalog.View;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.IfExists;
import io.rangefold.engine.syntax.Statement.ObjectKind;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.TableData;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.function.Function;

/** CREATE and DROP of tables and views. */
final class Definitions {
  private Definitions() {}

  static Write createTable(Statement.CreateTable create) {
    TableSchema schema = TableSchema.of(create);
    return create(
        create.name(),
        create.temporary(),
        create.ifExists(),
        ObjectKind.TABLE,
        query -> StoredTable.of(query, schema, TableData.empty(schema.types())));
  }

  static Write createTableAs(Statement.CreateTableAs create, List<Field> fields, Operator rows) {
    TableSchema schema = TableSchema.of(create.name(), fields);
    return create(
        create.name(),
        create.temporary(),
        create.ifExists(),
        ObjectKind.TABLE,
        query ->
            StoredTable.of(query, schema, TableData.load(query, rows.open(query), schema.types())));
  }

  static Write createView(Statement.CreateView create, List<Field> fields) {
    View view =
        new View(create.name(), create.query(), TableSchema.of(create.name(), fields).fields());
    return create(
        create.name(), create.temporary(), create.ifExists(), ObjectKind.VIEW, query -> view);
  }

  static Write drop(Statement.Drop drop) {
    return new Write(
        Write.unlessTemporary(drop.names()),
        (query, before) -> {
          Snapshot after = before;
          for (String name : drop.names()) {
            if (!drop.ifExists() || after.find(name) != null) {
              checkKind(after.entry(name), drop.kind());
              after = after.replace(name, null);
            }
          }
          return new Changed(after, 0);
        },
        null);
  }

  static RangefoldException alreadyExists(String what, String name) {
    return new RangefoldException(
        ErrorCode.ALREADY_EXISTS, "%s named \"%s\" already exists".formatted(what, name));
  }

  private static Write create(
      String name,
      boolean temporary,
      IfExists ifExists,
      ObjectKind kind,
      Function<Query, Entry> make) {
    return new Write(
        snapshot -> temporary ? List.of() : List.of(name),
        (query, before) -> {
          Entry old = before.catalog(temporary).find(name);
          if (old != null && ifExists == IfExists.IGNORE) {
            return new Changed(before, 0);
          } else if (old != null && ifExists == IfExists.FAIL) {
            throw alreadyExists(old instanceof View ? "A view" : "A table", old.name());
          } else if (old != null) {
            checkKind(old, kind);
          }
          Entry entry = make.apply(query);
          long rows = entry instanceof StoredTable table ? table.data().rows() : 0;
          return new Changed(before.with(temporary, name, entry), rows);
        },
        null);
  }

  private static void checkKind(Entry entry, ObjectKind kind) {
    if (!(kind == ObjectKind.VIEW ? entry instanceof View : entry instanceof StoredTable)) {
      throw new RangefoldException(
          ErrorCode.WRONG_OBJECT_KIND,
          "\"%s\" is %s, not a %s"
              .formatted(entry.name(), entry.kind(), Catalog.fold(kind.name())));
    }
  }
}
