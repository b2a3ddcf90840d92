package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import java.util.List;
import java.util.stream.IntStream;

/** ALTER TABLE. */
final class Alterations {
  private Alterations() {}

  static Write renameTable(Statement.RenameTable rename) {
    return new Write(
        snapshot ->
            Write.unlessTemporary(List.of(rename.table(), newName(rename, snapshot)))
                .apply(snapshot),
        (query, before) -> {
          StoredTable table = before.table(rename.table());
          TableName newName = newName(rename, before);
          Snapshot without = before.replace(rename.table(), null);
          if (without.find(newName) != null) {
            throw CreateAndDrop.alreadyExists("A table or view", rename.newName());
          }
          StoredTable renamed = table.redefined(query, table.schema().withName(rename.newName()));
          return new Changed(without.replace(newName, renamed), 0);
        },
        null);
  }

  private static TableName newName(Statement.RenameTable rename, Snapshot snapshot) {
    return new TableName(snapshot.qualify(rename.table()).schema(), rename.newName());
  }

  /** Gives a table another schema of the same types, against which its rows are checked. */
  static Write redefine(TableWriter writer, TableSchema schema) {
    return Write.of(
        writer.name(),
        (query, before) -> {
          StoredTable table = before.table(writer.name());
          writer.test(query, table.data());
          return new Changed(before.replace(writer.name(), table.redefined(query, schema)), 0);
        });
  }

  /** Gives a table another schema, and the rows to go with it. */
  static Write rewrite(TableWriter writer, TableSchema schema, Operator rows) {
    return Write.of(
        writer.name(),
        (query, before) -> {
          StoredTable empty = before.table(writer.name()).emptied(schema);
          StoredTable filled = writer.append(query, empty, TableWriter.load(query, empty, rows));
          return new Changed(before.replace(writer.name(), filled), 0);
        });
  }

  static Write dropConstraint(Statement.DropConstraint drop, TableSchema schema) {
    if (!drop.ifExists() && !schema.hasConstraint(drop.name())) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_CONSTRAINT,
          "Table \"%s\" has no constraint \"%s\"%s"
              .formatted(
                  schema.name(),
                  drop.name(),
                  NearMatch.hint(drop.name(), schema.constraintNames())));
    }
    return redefine(
        new TableWriter(drop.table(), List.of(), null), schema.withoutConstraint(drop.name()));
  }

  static Write restart(Statement.RestartIdentity restart, TableSchema schema) {
    if (schema.column(restart.column()) != schema.identityColumn()) {
      throw new RangefoldException(
          ErrorCode.WRONG_OBJECT_KIND,
          "\"%s\" is not an identity column".formatted(restart.column()));
    }
    return Write.of(
        restart.table(),
        (query, before) ->
            new Changed(
                before.replace(
                    restart.table(), before.table(restart.table()).restarted(restart.next())),
                0));
  }

  static Write dropColumn(Statement.DropColumn drop) {
    return Write.of(
        drop.table(),
        (query, before) -> {
          StoredTable table = before.table(drop.table());
          if (drop.ifExists() && !table.schema().hasColumn(drop.column())) {
            return new Changed(before, 0);
          }
          int dropped = table.schema().column(drop.column());
          List<Integer> kept =
              IntStream.range(0, table.fields().size()).filter(i -> i != dropped).boxed().toList();
          if (kept.isEmpty()) {
            throw new RangefoldException(
                ErrorCode.UNSUPPORTED, "The only column of a table cannot be dropped");
          }
          StoredTable narrowed =
              table.emptied(table.schema().select(kept)).append(query, table.data().select(kept));
          return new Changed(before.replace(drop.table(), narrowed), 0);
        });
  }
}
