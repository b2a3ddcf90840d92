package io.rangefold.engine.session;

import io.rangefold.engine.catalog.ListedTable;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.TableInfo;
import io.rangefold.engine.file.FileContext;
import io.rangefold.engine.session.Planner.Bound;
import io.rangefold.engine.statement.Action;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Compilation;
import io.rangefold.engine.statement.Failures;
import io.rangefold.engine.statement.Outcome;
import io.rangefold.engine.statement.PlanOptions;
import io.rangefold.engine.statement.Rows;
import io.rangefold.engine.statement.RunningQuery;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.type.Field;
import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a database. Calls from several threads run one at a time, and several results
 * may be open at once. It throws only {@link RangefoldException}. A statement that fails changes
 * nothing, and leaves an open transaction usable.
 */
public final class Session implements AutoCloseable {
  private final Database database;
  private final boolean ownsDatabase;
  private final Settings initialSettings;
  private final Workspace workspace;
  private final Cleaner.Cleanable ownMemory;
  private final ReentrantLock lock = new ReentrantLock();
  private final Set<RunningQuery> results = Collections.newSetFromMap(new WeakHashMap<>());
  private volatile Settings settings;
  private volatile boolean autoCommit = true;
  private volatile boolean closed;
  private volatile @Nullable Cancellation running;

  Session(Database database, Settings settings, boolean ownsDatabase) {
    this.database = database;
    this.ownsDatabase = ownsDatabase;
    this.settings = settings;
    initialSettings = settings;
    Ledger.Holder memory = database.ledger().newHolder();
    workspace = new Workspace(database.store(), memory);
    ownMemory = Database.CLEANER.register(this, memory::release);
  }

  /** Connects to a named database, or for an empty name to one that closes with the session. */
  public static Session open(String database, Settings settings) {
    return Database.openSession(database, settings);
  }

  public Database database() {
    return database;
  }

  public Settings settings() {
    return settings;
  }

  public Prepared prepare(String sql, Cancellation cancellation) {
    return call(cancellation, planner -> planner.prepare(sql, workspace.snapshot()));
  }

  public Outcome execute(String sql, Cancellation cancellation) {
    return execute(sql, prepared -> List.of(), cancellation);
  }

  /**
   * Prepares a statement and runs it. Its files are inspected once.
   *
   * @param parameters gives the values for the prepared statement, or throws to refuse it
   */
  public Outcome execute(
      String sql,
      Function<Prepared, List<@Nullable Object>> parameters,
      Cancellation cancellation) {
    return call(
        cancellation,
        planner -> {
          Prepared prepared = planner.prepare(sql, workspace.snapshot());
          return execute(planner, prepared, parameters.apply(prepared));
        });
  }

  /** Runs a statement. The cancellation also stops the reading of its rows. */
  public Outcome execute(
      Prepared prepared, List<@Nullable Object> parameters, Cancellation cancellation) {
    return call(cancellation, planner -> execute(planner, prepared, parameters));
  }

  /**
   * What a batch did.
   *
   * @param counts the rows that each execution changed
   * @param total the outcome of them all, which has the rows of RETURNING
   */
  @SuppressWarnings("ArrayRecordComponent") // It is only passed on.
  public record BatchOutcome(long[] counts, Outcome total) {}

  /** Runs a statement that writes once for each row of parameters: all of them, or none. */
  public BatchOutcome executeBatch(
      Prepared prepared, List<@Nullable Object[]> rows, Cancellation cancellation) {
    return call(
        cancellation,
        planner -> {
          if (rows.isEmpty()) {
            return new BatchOutcome(new long[0], new Outcome.Updated(0));
          }
          Action action =
              planner.action(prepared, Arrays.asList(rows.get(0)), workspace.snapshot());
          if (!(action instanceof Action.Write write)) {
            throw new RangefoldException(
                ErrorCode.INVALID_ARGUMENT, "Only a statement that writes can run as a batch");
          }
          BatchRun run = new BatchRun(planner, prepared, rows);
          return new BatchOutcome(run.counts(), write(write.targets(), planner, run::apply));
        });
  }

  /** Inserts rows as {@link Compilation#append} plans it, and returns their number. */
  public long append(String table, ScannableTable rows, Cancellation cancellation) {
    return call(
        cancellation,
        planner -> {
          TableName name = snapshot().parse(table);
          Outcome outcome =
              write(
                  Action.Write.unlessTemporary(List.of(name)),
                  planner,
                  (before, returned) ->
                      apply(planner.append(name, rows, before), List.of(), returned));
          return ((Outcome.Updated) outcome).count();
        });
  }

  /** The text of a script whose last statement returns the keys that are asked for, if it can. */
  public String returning(String sql, KeyRequest keys, Cancellation cancellation) {
    return call(cancellation, planner -> keys.addTo(sql, planner, workspace.snapshot()));
  }

  /** The tables and views that this session sees, in the order of their names. */
  public List<TableInfo> tables() {
    return call(new Cancellation(), planner -> workspace.snapshot().tables());
  }

  /** The shared schemas, in the order of their names. */
  public List<String> schemas() {
    return call(new Cancellation(), planner -> workspace.snapshot().schemas());
  }

  /** The current schema. */
  public String schema() {
    return workspace.path().get(0);
  }

  public void useSchema(String name) {
    call(
        new Cancellation(),
        planner -> control(planner, new Statement.Use(List.of(TableName.schemaOf(List.of(name))))));
  }

  public boolean autoCommit() {
    return autoCommit;
  }

  /** While this is off, the first statement begins a transaction. Turning it on commits. */
  public void setAutoCommit(boolean on) {
    call(
        new Cancellation(),
        planner -> {
          if (on && !autoCommit) {
            workspace.commit(planner);
          }
          autoCommit = on;
          return on;
        });
  }

  public boolean inTransaction() {
    return workspace.inTransaction();
  }

  public void commit() {
    call(new Cancellation(), planner -> control(planner, new Statement.Commit()));
  }

  public void rollback() {
    call(new Cancellation(), planner -> control(planner, new Statement.Rollback()));
  }

  public boolean isClosed() {
    return closed;
  }

  /** Stops a running statement, closes the results, rolls back and drops the temporary tables. */
  @Override
  public void close() {
    interrupt();
    lock.lock();
    try {
      List.copyOf(results).forEach(RunningQuery::close);
      workspace.close();
      ownMemory.clean();
    } finally {
      lock.unlock();
    }
    if (ownsDatabase) {
      database.close();
    }
  }

  /** Refuses further calls and stops the one under way, without waiting for it. */
  void interrupt() {
    closed = true;
    Cancellation current = running;
    if (current != null) {
      current.cancel();
    }
  }

  private <T> T call(Cancellation cancellation, Function<Planner, T> work) {
    lock.lock();
    try {
      running = cancellation;
      if (closed) {
        throw new RangefoldException(ErrorCode.CONNECTION_CLOSED, "The connection is closed");
      }
      PlanOptions options =
          new PlanOptions(
              database.functions(),
              settings.files(),
              settings.timeZone(),
              schema(),
              settings.rangeRules());
      QueryOptions queryOptions = settings.queryOptions(database.pool());
      FileContext files = new FileContext(settings.files(), queryOptions, cancellation);
      Planner planner =
          new Planner(
              database.plans(),
              database.ledger(),
              options,
              queryOptions,
              files,
              cancellation,
              new AtomicReference<>());
      return files.widening(() -> work.apply(planner));
    } catch (RuntimeException | Error failure) {
      throw Failures.translate(failure);
    } finally {
      running = null;
      lock.unlock();
    }
  }

  private Outcome execute(Planner planner, Prepared prepared, List<@Nullable Object> values) {
    Action action = planner.action(prepared, values, workspace.snapshot());
    if (action instanceof Action.Control control) {
      Statement statement = prepared.planned().plan().statement();
      return statement instanceof Statement.ShowOption show
          ? show(planner, control.fields(), show.name())
          : control(planner, statement);
    } else if (action instanceof Action.Write write) {
      return write(
          write.targets(),
          planner,
          (before, returned) -> apply(planner.bind(prepared, values, before), values, returned));
    }
    Bound bound = planner.bind(prepared, values, snapshot());
    Action.Read read = (Action.Read) bound.plan().action();
    return start(planner, planner.newQuery(bound, values), read.fields(), read.operator());
  }

  /** What a statement sees. Without auto-commit, the first to ask begins a transaction. */
  private Snapshot snapshot() {
    if (!autoCommit && !workspace.inTransaction()) {
      workspace.begin();
    }
    return workspace.snapshot();
  }

  private Outcome write(
      Function<Snapshot, List<TableName>> targets,
      Planner planner,
      BiFunction<Snapshot, ReturnedRows, Changed> change) {
    snapshot();
    ReturnedRows returned = new ReturnedRows(planner);
    long count;
    try {
      count =
          workspace.write(
              targets,
              planner,
              before -> {
                Changed changed = change.apply(before, returned);
                returned.open();
                return changed;
              });
    } catch (RuntimeException | Error failure) {
      returned.discard();
      throw failure;
    }
    RunningQuery rows = returned.running();
    return rows == null
        ? new Outcome.Updated(count)
        : result(returned.fields(), rows, OptionalLong.of(count));
  }

  private static Changed apply(Bound bound, List<@Nullable Object> values, ReturnedRows returned) {
    return returned.apply(bound, values, ((Action.Write) bound.plan().action()).change());
  }

  private Rows start(Planner planner, Query query, List<Field> fields, Operator operator) {
    return result(
        fields, RunningQuery.start(query, operator, planner.cancellation()), OptionalLong.empty());
  }

  private Rows result(List<Field> fields, RunningQuery rows, OptionalLong changed) {
    results.add(rows);
    return new Rows(fields, settings.timeZone(), rows, changed, Database.CLEANER);
  }

  private Rows show(Planner planner, List<Field> fields, String name) {
    String value =
        switch (name) {
          case "schema" -> schema();
          case "search_path" -> String.join(", ", workspace.path());
          default -> settings.get(name);
        };
    if (name.equals("memory_limit") && value.isEmpty()) {
      value = String.valueOf(database.pool().limit());
    }
    Query query = new Query(planner.queryOptions(), planner.cancellation());
    return start(planner, query, fields, new ListedTable(fields, List.of(List.of(value))).scan());
  }

  private Outcome control(Planner planner, Statement statement) {
    if (statement instanceof Statement.SetOption set) {
      String value = set.value() != null ? set.value() : initialSettings.get(set.name());
      settings = settings.set(set.name(), value);
    } else if (statement instanceof Statement.Use use) {
      workspace.use(use.path());
    } else if (statement instanceof Statement.Shutdown) {
      running = null;
      database.close();
    } else if (statement instanceof Statement.Begin) {
      checkState(!inTransaction(), "A transaction is already open");
      workspace.begin();
    } else if (statement instanceof Statement.Commit) {
      checkState(inTransaction() || !autoCommit, "There is no transaction to commit");
      workspace.commit(planner);
    } else if (statement instanceof Statement.Rollback) {
      checkState(
          inTransaction() || !autoCommit,
          "There is no transaction to roll back: each statement was committed as it ran");
      workspace.rollback();
    }
    return new Outcome.Updated(0);
  }

  private static void checkState(boolean holds, String otherwise) {
    if (!holds) {
      throw new RangefoldException(ErrorCode.INVALID_TRANSACTION_STATE, otherwise);
    }
  }
}
