package io.rangefold.engine.session;

import io.rangefold.engine.Product;
import io.rangefold.engine.catalog.Catalog;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session's private state: its current schema, its temporary tables and its open transaction. A
 * transaction is a pair of snapshots, the one at which it began and the one that includes its
 * changes.
 */
final class Workspace {
  private static final List<String> DEFAULT_PATH = List.of(Product.SCHEMA);

  private final Store store;
  private final Ledger.Holder memory;
  private Catalog temporary = Catalog.EMPTY;
  private volatile List<String> path = DEFAULT_PATH;
  private volatile @Nullable Transaction transaction;

  private record Transaction(Snapshot base, Snapshot current) {}

  Workspace(Store store, Ledger.Holder memory) {
    this.store = store;
    this.memory = memory;
  }

  boolean inTransaction() {
    return transaction != null;
  }

  /** What the next statement sees. */
  Snapshot snapshot() {
    Transaction open = transaction;
    return open != null
        ? new Snapshot(open.current.shared(), open.current.temporary(), path)
        : new Snapshot(store.committed(), temporary, path);
  }

  List<String> path() {
    return path;
  }

  /**
   * Sets the search path, or resets it if none is given. As for any setting, a rollback keeps it.
   */
  void use(List<String> schemas) {
    path =
        schemas.isEmpty() ? DEFAULT_PATH : schemas.stream().map(snapshot()::checkSchema).toList();
  }

  void begin() {
    Snapshot now = snapshot();
    proceed(new Transaction(now, now));
  }

  /**
   * Applies a change, and commits it unless a transaction is open. Outside one it takes its
   * snapshot only once it has its targets to itself, and so meets no conflict.
   */
  long write(
      Function<Snapshot, List<TableName>> targets,
      Planner planner,
      Function<Snapshot, Changed> change) {
    Transaction open = transaction;
    if (open != null) {
      Changed changed = change.apply(snapshot());
      proceed(new Transaction(open.base, changed.snapshot()));
      return changed.count();
    }
    while (true) {
      List<TableName> names = targets.apply(snapshot());
      Optional<Changed> done =
          store.excluding(
              names,
              planner.cancellation(),
              () -> {
                // While this waited, another connection may have changed what the names mean.
                Snapshot before = snapshot();
                return names.containsAll(targets.apply(before))
                    ? Optional.of(commit(before, change.apply(before), planner))
                    : Optional.empty();
              });
      if (done.isPresent()) {
        return done.get().count();
      }
    }
  }

  private Changed commit(Snapshot before, Changed changed, Planner planner) {
    memory.hold(Catalog.tablesOf(temporary, changed.snapshot().temporary()));
    publish(new Transaction(before, changed.snapshot()), planner);
    return changed;
  }

  /** Ends the transaction, if one is open. If its changes cannot be kept, none of them is. */
  void commit(Planner planner) {
    Transaction open = transaction;
    if (open != null) {
      transaction = null;
      publish(open, planner);
    }
  }

  void rollback() {
    transaction = null;
    memory.hold(Catalog.tablesOf(temporary));
  }

  void close() {
    temporary = Catalog.EMPTY;
    rollback();
  }

  private void proceed(Transaction next) {
    memory.hold(
        Catalog.tablesOf(
            temporary, next.base.shared(), next.current.shared(), next.current.temporary()));
    transaction = next;
  }

  /**
   * The caller holds the new temporary tables, so that nothing fails after the shared ones change.
   */
  private void publish(Transaction done, Planner planner) {
    try {

      List<TableName> names = done.current.shared().changesSince(done.base.shared());
      if (!names.isEmpty()) {
        store.excluding(
            names,
            planner.cancellation(),
            () -> {
              store.publish(
                  merged(names, done, new Query(planner.queryOptions(), planner.cancellation())));
              return names;
            });
      }
      temporary = done.current.temporary();
    } finally {
      memory.hold(Catalog.tablesOf(temporary));
    }
  }

  private Map<TableName, Optional<Entry>> merged(
      List<TableName> names, Transaction done, Query query) {
    try (query) {
      Map<TableName, Optional<Entry>> changes = new HashMap<>();
      for (TableName name : names) {
        Entry entry =
            store.committed().merge(query, name, done.base.shared(), done.current.shared());
        changes.put(name, Optional.ofNullable(entry));
      }
      return changes;
    }
  }
}
