package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Index;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.IfExists;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** CREATE INDEX and DROP INDEX. An index belongs to its table's schema, and goes with the table. */
final class Indexes {
  private Indexes() {}

  static Write create(Statement.CreateIndex create) {
    return Write.of(
        create.table(),
        (query, before) -> {
          StoredTable table = before.table(create.table());
          if (owner(before, new TableName(before.qualify(create.table()).schema(), create.name()))
              .isPresent()) {
            if (create.ifExists() == IfExists.IGNORE) {
              return new Changed(before, 0);
            }
            throw CreateAndDrop.alreadyExists("An index", create.name());
          }
          List<Index> indexes = new ArrayList<>(table.schema().indexes());
          indexes.add(
              new Index(
                  create.name(),
                  create.unique() ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
                  create.columns().stream().map(table.schema()::column).toList()));
          return new Changed(withIndexes(query, before, create.table(), indexes), 0);
        });
  }

  static Write drop(Statement.Drop drop) {
    return new Write(
        snapshot ->
            drop.names().stream()
                .flatMap(name -> owner(snapshot, name).stream())
                .filter(table -> !snapshot.isTemporary(table))
                .toList(),
        (query, before) -> {
          Snapshot after = before;
          for (TableName name : drop.names()) {
            Optional<TableName> owner = owner(before, name);
            if (owner.isPresent()) {
              after = drop(query, after, owner.get(), name.name());
            } else if (!drop.ifExists()) {
              throw new RangefoldException(
                  ErrorCode.UNKNOWN_TABLE, "Index \"%s\" does not exist".formatted(name));
            }
          }
          return new Changed(after, 0);
        },
        null);
  }

  private static Snapshot drop(Query query, Snapshot before, TableName table, String name) {
    List<Index> kept =
        before.table(table).schema().indexes().stream()
            .filter(index -> !isNamed(index, name))
            .toList();
    return withIndexes(query, before, table, kept);
  }

  private static Snapshot withIndexes(
      Query query, Snapshot before, TableName name, List<Index> indexes) {
    StoredTable table = before.table(name);
    return before.replace(name, table.redefined(query, table.schema().withIndexes(indexes)));
  }

  /** The table that has an index. An unqualified name is looked for where a table's would be. */
  private static Optional<TableName> owner(Snapshot snapshot, TableName index) {
    return (index.isQualified() ? List.of(index.schema()) : snapshot.searchedSchemas())
        .stream()
            .flatMap(
                schema ->
                    snapshot
                        .qualifiedNames()
                        .filter(name -> name.schema().equalsIgnoreCase(schema)))
            .filter(
                name ->
                    snapshot.find(name) instanceof StoredTable table
                        && table.schema().indexes().stream()
                            .anyMatch(each -> isNamed(each, index.name())))
            .findFirst();
  }

  private static boolean isNamed(Index index, String name) {
    return index.name().equalsIgnoreCase(name);
  }
}
