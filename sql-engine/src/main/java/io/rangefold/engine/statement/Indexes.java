package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Index;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.IfExists;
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
          if (owner(before, create.name()).isPresent()) {
            if (create.ifExists() == IfExists.IGNORE) {
              return new Changed(before, 0);
            }
            throw Definitions.alreadyExists("An index", create.name());
          }
          List<Index> indexes = new ArrayList<>(table.schema().indexes());
          indexes.add(
              new Index(
                  create.name(),
                  create.unique() ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
                  create.columns().stream().map(table.schema()::column).toList()));
          return new Changed(withIndexes(query, before, table, indexes), 0);
        });
  }

  static Write drop(Statement.Drop drop) {
    return new Write(
        snapshot ->
            drop.names().stream()
                .flatMap(name -> owner(snapshot, name).stream())
                .map(StoredTable::name)
                .toList(),
        (query, before) -> {
          Snapshot after = before;
          for (String name : drop.names()) {
            after = drop(query, after, name, drop.ifExists());
          }
          return new Changed(after, 0);
        },
        null);
  }

  private static Snapshot drop(Query query, Snapshot before, String name, boolean ifExists) {
    Optional<StoredTable> owner = owner(before, name);
    if (owner.isEmpty() && ifExists) {
      return before;
    }
    StoredTable table =
        owner.orElseThrow(
            () ->
                new RangefoldException(
                    ErrorCode.UNKNOWN_TABLE, "Index \"%s\" does not exist".formatted(name)));
    List<Index> kept =
        table.schema().indexes().stream().filter(index -> !isNamed(index, name)).toList();
    return withIndexes(query, before, table, kept);
  }

  private static Snapshot withIndexes(
      Query query, Snapshot before, StoredTable table, List<Index> indexes) {
    return before.replace(
        table.name(), StoredTable.of(query, table.schema().withIndexes(indexes), table.data()));
  }

  private static Optional<StoredTable> owner(Snapshot snapshot, String name) {
    return StoredTable.among(snapshot.entries().stream()).stream()
        .filter(table -> table.schema().indexes().stream().anyMatch(index -> isNamed(index, name)))
        .findFirst();
  }

  private static boolean isNamed(Index index, String name) {
    return index.name().equalsIgnoreCase(name);
  }
}
