package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.InformationSchema;
import io.rangefold.engine.catalog.RegisteredTable;
import io.rangefold.engine.catalog.Schema;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.List;
import java.util.stream.Stream;

/** CREATE SCHEMA and DROP SCHEMA. */
final class Schemas {
  private Schemas() {}

  static Write create(Statement.CreateSchema create) {
    String name = create.name();
    return new Write(
        snapshot -> List.of(Schema.key(name)),
        (query, before) -> {
          if (!before.shared().hasSchema(name) && !name.equalsIgnoreCase(InformationSchema.NAME)) {
            return new Changed(before.withSchema(name, new Schema(name)), 0);
          } else if (create.ifNotExists()) {
            return new Changed(before, 0);
          }
          throw CreateAndDrop.alreadyExists("A schema", name);
        },
        null);
  }

  static Write drop(Statement.DropSchema drop) {
    return new Write(
        snapshot ->
            drop.names().stream()
                .flatMap(
                    name ->
                        Stream.concat(
                            Stream.of(Schema.key(name)), snapshot.shared().membersOf(name)))
                .toList(),
        (query, before) -> {
          Snapshot after = before;
          for (String name : drop.names()) {
            if (!drop.ifExists() || before.shared().hasSchema(name)) {
              before.checkSchema(name);
              after = drop(after, name, drop.cascade());
            }
          }
          // Only the checks of the tables that remain count.
          Macros.checkUnused(after, after.shared().changesSince(before.shared()));
          return new Changed(after, 0);
        },
        null);
  }

  private static Snapshot drop(Snapshot before, String name, boolean cascade) {
    if (Schema.isBuiltIn(name)) {
      throw new RangefoldException(
          ErrorCode.WRONG_OBJECT_KIND, "The schema \"%s\" cannot be dropped".formatted(name));
    }
    Snapshot after = before;
    for (TableName member : before.shared().membersOf(name).toList()) {
      if (before.entry(member) instanceof RegisteredTable) {
        throw inUse(name, member, "the application must unregister it first");
      } else if (!cascade) {
        throw inUse(name, member, "add CASCADE to drop all that it holds");
      }
      after = after.replace(member, null);
    }
    return after.withSchema(name, null);
  }

  private static RangefoldException inUse(String schema, TableName member, String advice) {
    return new RangefoldException(
        ErrorCode.DEPENDENT_OBJECTS,
        "Schema \"%s\" holds \"%s\"; %s".formatted(schema, member.name(), advice));
  }
}
