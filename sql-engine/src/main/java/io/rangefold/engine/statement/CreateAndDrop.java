package io.rangefold.engine.statement;

import io.rangefold.engine.Product;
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
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.TableVersion;
import io.rangefold.runtime.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** CREATE and DROP of tables and views. */
final class CreateAndDrop {
  private CreateAndDrop() {}

  static Write createTable(Statement.CreateTable create, TableSchema schema) {
    return create(
        create.name(), create.ifExists(), ObjectKind.TABLE, query -> StoredTable.empty(schema));
  }

  static Write createTableAs(Statement.CreateTableAs create, List<Field> fields, Operator rows) {
    TableSchema schema = TableSchema.of(create.name().name(), fields);
    return create(
        create.name(),
        create.ifExists(),
        ObjectKind.TABLE,
        query ->
            StoredTable.empty(schema)
                .append(query, TableVersion.load(query, rows.open(query), schema.types())));
  }

  /** As in PostgreSQL, a view that reads something temporary is itself temporary. */
  static Write createView(
      Statement.CreateView create, List<Field> fields, List<Dependencies.Name> used) {
    TableName name = create.name();
    Map<String, String> schemas = new HashMap<>();
    for (Dependencies.Name each : used) {
      if (each.qualified().isTemporary()) {
        name = name.orIn(Product.TEMPORARY_SCHEMA);
        if (!name.isTemporary()) {
          throw new RangefoldException(
              ErrorCode.SYNTAX,
              "The shared view \"%s\" cannot read \"%s\", which is temporary"
                  .formatted(name, each.name()));
        }
      }
      if (!each.name().isQualified()) {
        schemas.put(Catalog.fold(each.name().name()), each.qualified().schema());
      }
    }
    View view =
        new View(
            name.name(),
            create.query(),
            TableSchema.of(name.name(), fields).fields(),
            Map.copyOf(schemas));
    return create(name, create.ifExists(), ObjectKind.VIEW, query -> view);
  }

  static Write drop(Statement.Drop drop) {
    return new Write(
        Write.unlessTemporary(drop.names()),
        (query, before) -> {
          Snapshot after = before;
          // Every name is looked up in the old snapshot, where a temporary table still hides its
          // twin.
          for (TableName name : drop.names()) {
            if (!drop.ifExists() || before.find(name) != null) {
              checkKind(before.entry(name), drop.kind());
              after = after.replace(before.qualify(name), null);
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
      TableName written, IfExists ifExists, ObjectKind kind, Function<Query, Entry> make) {
    return new Write(
        snapshot -> Write.unlessTemporary(List.of(snapshot.place(written))).apply(snapshot),
        (query, before) -> {
          TableName name = before.place(written);
          before.checkSchema(name.schema());
          Entry old = before.find(name);
          if (old != null && ifExists == IfExists.IGNORE) {
            return new Changed(before, 0);
          } else if (old != null && ifExists == IfExists.FAIL) {
            throw alreadyExists(old instanceof View ? "A view" : "A table", old.name());
          } else if (old != null) {
            checkKind(old, kind);
          }
          Entry entry = make.apply(query);
          long rows = entry instanceof StoredTable table ? table.data().rows() : 0;
          return new Changed(before.replace(name, entry), rows);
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
