package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Index;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.TableVersion;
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
          TableSchema old = table.schema();
          TableSchema schema = new TableSchema(rename.newName(), old.columns(), old.indexes());
          StoredTable renamed = StoredTable.of(query, schema, table.data());
          return new Changed(without.replace(newName, renamed), 0);
        },
        null);
  }

  private static TableName newName(Statement.RenameTable rename, Snapshot snapshot) {
    return new TableName(snapshot.qualify(rename.table()).schema(), rename.newName());
  }

  /** Gives a table another schema of the same types, against which its rows are checked. */
  static Write redefine(TableName name, TableSchema schema) {
    return Write.of(
        name, (query, before) -> replaced(query, before, name, schema, before.table(name).data()));
  }

  /** Gives a table another schema, and the rows to go with it. */
  static Write rewrite(TableName name, TableSchema schema, Operator rows) {
    return Write.of(
        name,
        (query, before) ->
            replaced(
                query,
                before,
                name,
                schema,
                TableVersion.load(query, rows.open(query), schema.types())));
  }

  /** The indexes that hold the column go with it, as in PostgreSQL. */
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
          return replaced(
              query, before, drop.table(), select(table.schema(), kept), table.data().select(kept));
        });
  }

  private static TableSchema select(TableSchema schema, List<Integer> kept) {
    List<Index> indexes =
        schema.indexes().stream()
            .filter(index -> kept.containsAll(index.columns()))
            .map(
                index ->
                    new Index(
                        index.name(),
                        index.kind(),
                        index.columns().stream().map(kept::indexOf).toList()))
            .toList();
    return new TableSchema(
        schema.name(), kept.stream().map(schema.columns()::get).toList(), indexes);
  }

  private static Changed replaced(
      Query query, Snapshot before, TableName name, TableSchema schema, TableVersion data) {
    return new Changed(before.replace(name, StoredTable.of(query, schema, data)), 0);
  }
}
