package io.rangefold.engine.session;

import io.rangefold.engine.catalog.Catalog;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one session has of its own: its temporary tables and its open transaction. A transaction is
 * the snapshot at which it began and the snapshot that its statements have made of that.
 */
final class Workspace {
  private final Store store;
  private final Reservation memory;
  private Catalog temporary = Catalog.EMPTY;
  private volatile @Nullable Transaction transaction;

  private record Transaction(Snapshot base, Snapshot current) {}

  Workspace(Store store, Reservation memory) {
    this.store = store;
    this.memory = memory;
  }

  boolean inTransaction() {
    return transaction != null;
  }

  /** What the next statement sees. */
  Snapshot snapshot() {
    Transaction open = transaction;
    return open != null ? open.current : new Snapshot(store.committed(), temporary);
  }

  void begin() {
    Snapshot now = snapshot();
    transaction = new Transaction(now, now);
  }

  /**
   * Applies a change, and commits it unless a transaction is open. Outside one it takes its
   * snapshot only once it has its targets to itself, and so meets no conflict.
   */
  long write(List<String> targets, Planner planner, Function<Snapshot, Changed> change) {
    Transaction open = transaction;
    if (open != null) {
      Changed changed = change.apply(open.current);
      Snapshot next = changed.snapshot();
      memory.resize(
          temporary.bytes()
              + next.temporary().bytesBeyond(temporary)
              + next.shared().bytesBeyond(open.base.shared()));
      transaction = new Transaction(open.base, next);
      return changed.count();
    }
    return store.excluding(
        targets,
        planner.cancellation(),
        () -> {
          Snapshot before = snapshot();
          Changed changed = change.apply(before);
          publish(new Transaction(before, changed.snapshot()), planner);
          return changed.count();
        });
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
    memory.resize(temporary.bytes());
  }

  void close() {
    temporary = Catalog.EMPTY;
    rollback();
  }

  private void publish(Transaction done, Planner planner) {
    try {
      Catalog nextTemporary = done.current.temporary();
      memory.resize(Math.max(temporary.bytes(), nextTemporary.bytes()));
      List<String> names = done.current.shared().changesSince(done.base.shared());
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
      temporary = nextTemporary;
    } finally {
      memory.resize(temporary.bytes());
    }
  }

  private Map<String, Optional<Entry>> merged(List<String> names, Transaction done, Query query) {
    try (query) {
      Map<String, Optional<Entry>> changes = new HashMap<>();
      for (String name : names) {
        Entry entry =
            store.committed().merge(query, name, done.base.shared(), done.current.shared());
        changes.put(name, Optional.ofNullable(entry));
      }
      return changes;
    }
  }
}
