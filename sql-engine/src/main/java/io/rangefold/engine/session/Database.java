package io.rangefold.engine.session;

import io.rangefold.engine.Product;
import io.rangefold.engine.catalog.Catalog;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.RegisteredTable;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.codegen.Kernels;
import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.function.UserOverload;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.typing.Functions;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.memory.MemoryPool;
import java.lang.ref.Cleaner;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tables, functions and plans that sessions share. One with a name lives in this JVM until it is
 * closed; one without is also freed once it is unreachable. Thread-safe.
 */
public final class Database implements AutoCloseable {
  /** Returns the memory of databases, sessions and results that were never closed. */
  static final Cleaner CLEANER = Cleaner.create();

  /** Its monitor also guards every database's sessions, and whether it is closed. */
  private static final Map<String, Database> NAMED = new HashMap<>();

  private final String name;
  private final MemoryPool pool;
  private final Ledger ledger;
  private final Store store;
  private final PlanCache plans = new PlanCache();
  private final Set<Session> sessions = Collections.newSetFromMap(new WeakHashMap<>());
  private final Cleaner.Cleanable holdings;
  private volatile FunctionCatalog functions = FunctionCatalog.BUILT_IN;
  private boolean closed;

  Database(String name, MemoryPool pool) {
    this.name = name;
    this.pool = pool;
    ledger = new Ledger(pool);
    Ledger.Holder memory = ledger.newHolder();
    store = new Store(memory);
    Kernels.SHARED.retain();
    holdings = CLEANER.register(this, () -> release(memory));
  }

  /** The database with this name, made if there is none; or, for an empty name, a private one. */
  public static Database open(String name, Settings settings) {
    synchronized (NAMED) {
      Database database = NAMED.get(name);
      if (database == null) {
        MemoryPool pool =
            settings.memoryLimit().isPresent()
                ? new MemoryPool(settings.memoryLimit().getAsLong())
                : MemoryPool.SHARED;
        database = new Database(name, pool);
        if (!name.isEmpty()) {
          NAMED.put(name, database);
        }
      }
      return database;
    }
  }

  /** Opens a database and connects to it, with no gap in which another thread could close it. */
  static Session openSession(String name, Settings settings) {
    synchronized (NAMED) {
      return open(name, settings).connect(settings, name.isEmpty());
    }
  }

  public Session connect(Settings settings) {
    return connect(settings, false);
  }

  public String name() {
    return name;
  }

  /** Lets every session read a table by a name, in place of any that was registered under it. */
  public void register(String tableName, ScannableTable table) {
    TableName name = registeredName(tableName);
    setRegistered(name, new RegisteredTable(name.name(), table));
  }

  /** Forgets a registered table, if there is one. */
  public void unregister(String tableName) {
    setRegistered(registeredName(tableName), null);
  }

  public synchronized void registerFunction(UserOverload... overloads) {
    FunctionCatalog extended = functions;
    for (UserOverload overload : overloads) {
      extended = extended.with(overload);
    }
    functions = extended;
    plans.clear();
  }

  /** Closes every session, stopping its statements, and frees the tables and plans. */
  @Override
  public void close() {
    List<Session> open;
    synchronized (NAMED) {
      if (closed) {
        return;
      }
      closed = true;
      NAMED.remove(name, this);
      open = List.copyOf(sessions);
      sessions.clear();
    }
    open.forEach(Session::interrupt);
    open.forEach(Session::close);
    store.close();
    plans.clear();
    holdings.clean();
    RecordMethodCache.clear();
  }

  MemoryPool pool() {
    return pool;
  }

  /** Counts every version of a table that the store, a transaction or a statement can see. */
  Ledger ledger() {
    return ledger;
  }

  Store store() {
    return store;
  }

  PlanCache plans() {
    return plans;
  }

  public Set<String> functionNames() {
    return Functions.names(functions);
  }

  FunctionCatalog functions() {
    return functions;
  }

  private static void release(Ledger.Holder tables) {
    tables.release();
    Kernels.SHARED.release();
  }

  private Session connect(Settings settings, boolean owned) {
    if (settings.memoryLimit().orElse(pool.limit()) != pool.limit()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "The database is already open with another memory_limit, of %d bytes"
              .formatted(pool.limit()));
    }
    synchronized (NAMED) {
      if (closed) {
        throw new RangefoldException(ErrorCode.CONNECTION_CLOSED, "The database is closed");
      }
      Session session = new Session(this, settings, owned);
      sessions.add(session);
      return session;
    }
  }

  /** A name is in the main schema, unless it begins with that of another shared one. */
  private TableName registeredName(String text) {
    Snapshot shared = new Snapshot(store.committed(), Catalog.EMPTY, List.of(Product.SCHEMA));
    TableName name = shared.qualify(shared.parse(text));
    return name.isTemporary() ? new TableName(Product.SCHEMA, text) : name;
  }

  private void setRegistered(TableName tableName, @Nullable Entry entry) {
    store.excluding(
        List.of(tableName),
        new Cancellation(),
        () -> {
          Entry old = store.committed().find(tableName);
          if (old != null && !(old instanceof RegisteredTable)) {
            throw new RangefoldException(
                ErrorCode.ALREADY_EXISTS,
                "\"%s\" is already %s".formatted(tableName.name(), old.kind()));
          }
          store.publish(Map.of(tableName, Optional.ofNullable(entry)));
          return tableName;
        });
  }
}
