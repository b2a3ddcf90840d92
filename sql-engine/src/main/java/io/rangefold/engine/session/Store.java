package io.rangefold.engine.session;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.rangefold.engine.catalog.Catalog;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.memory.Ledger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A database's committed tables. Readers take the current catalog and never wait. Writers to the
 * same table run one at a time, and writers to different tables do not block each other.
 */
final class Store {
  private static final int LOCK_POLL_MILLIS = 10;
  private static final Comparator<TableName> LOCK_ORDER =
      Comparator.comparing(TableName::schema).thenComparing(TableName::name);

  private final Ledger.Holder memory;

  /** A lock is kept for as long as a thread holds it or waits for it. */
  private final LoadingCache<TableName, Lock> locks =
      Caffeine.newBuilder()
          .weakValues()
          .executor(Runnable::run)
          .build(name -> new ReentrantLock(true));

  private volatile Catalog committed = Catalog.EMPTY;
  private boolean closed;

  Store(Ledger.Holder memory) {
    this.memory = memory;
  }

  Catalog committed() {
    return committed;
  }

  /** Does work while no other thread can commit a change to these names. */
  <T> T excluding(Collection<TableName> names, Cancellation cancellation, Supplier<T> work) {
    List<Lock> held = new ArrayList<>();
    try {
      // In one order, so that no two writers wait for each other.
      for (TableName name : names.stream().map(TableName::folded).sorted(LOCK_ORDER).toList()) {
        held.add(acquire(locks.get(name), cancellation));
      }
      return work.get();
    } finally {
      held.forEach(Lock::unlock);
    }
  }

  /** Gives all the names their new meanings at once, or none if memory is short. */
  synchronized void publish(Map<TableName, Optional<Entry>> changes) {
    if (closed) {
      throw new RangefoldException(ErrorCode.CONNECTION_CLOSED, "The database is closed");
    }
    Catalog next = committed;
    for (Map.Entry<TableName, Optional<Entry>> change : changes.entrySet()) {
      next = next.with(change.getKey(), change.getValue().orElse(null));
    }
    next.checkSchemasOf(changes.keySet());
    memory.hold(Catalog.tablesOf(next));
    committed = next;
  }

  synchronized void close() {
    closed = true;
    committed = Catalog.EMPTY;
  }

  private static Lock acquire(Lock lock, Cancellation cancellation) {
    while (true) {
      cancellation.check();
      try {
        if (lock.tryLock(LOCK_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          return lock;
        }
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
