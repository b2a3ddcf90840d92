package io.rangefold.engine.session;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.file.FileContext;
import io.rangefold.engine.physical.PlanBuilder;
import io.rangefold.engine.statement.Action;
import io.rangefold.engine.statement.Compilation;
import io.rangefold.engine.statement.Plan;
import io.rangefold.engine.statement.PlanOptions;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.typing.ParameterGuesses;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Parameters;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds or makes the plans for one call of a session.
 *
 * @param justPrepared what this call has prepared, which it can run even if no later call could
 */
record Planner(
    PlanCache cache,
    Ledger ledger,
    PlanOptions options,
    QueryOptions queryOptions,
    FileContext files,
    Cancellation cancellation,
    AtomicReference<@Nullable Bound> justPrepared) {
  /** A plan that holds in a snapshot, with the tables that it reads there. */
  record Bound(Plan plan, Snapshot snapshot, List<ScannableTable> tables) {}

  Prepared prepare(String sql, Snapshot snapshot) {
    PlanCache.Key key = new PlanCache.Key(sql, options, List.of());
    Plan known = cache.get(key);
    Bound bound = rebind(known, snapshot);
    if (bound == null) {
      Statement statement = known != null ? known.statement() : parse(sql);
      bound = compile(key, statement, List.of(), snapshot);
    }
    justPrepared.set(bound);
    return new Prepared(sql, new Prepared.Planned(options, bound.plan));
  }

  Statement parse(String sql) {
    return plan(sql, () -> Parser.parse(sql, cancellation));
  }

  /** The plan by which a statement runs with these values. */
  Bound bind(Prepared prepared, List<@Nullable Object> values, Snapshot snapshot) {
    if (values.size() != prepared.parameterTypes().size()) {
      throw new RangefoldException(
          ErrorCode.MISSING_PARAMETER,
          "The statement has %d parameters, and %d values were given"
              .formatted(prepared.parameterTypes().size(), values.size()));
    }
    Prepared.Planned last = prepared.planned();
    Bound fresh = justPrepared.get();
    if (fresh != null
        && !fresh.plan.reusable()
        && values.isEmpty()
        && fresh.snapshot.equals(snapshot)) {
      return fresh;
    }
    Bound bound = last.options().equals(options) ? rebind(last.plan(), snapshot) : null;
    if (bound == null) {
      bound = find(prepared, List.of(), snapshot);
      prepared.replan(new Prepared.Planned(options, bound.plan));
    }
    return bound.plan.reusable()
            && ParameterValues.fit(values, bound.plan.parameterTypes(), prepared)
        ? bound
        : find(
            prepared,
            ParameterValues.readTexts(values, bound.plan.parameterTypes(), options.timeZone()),
            snapshot);
  }

  /** What kind of thing a statement does, which is the same under all its plans. */
  Action action(Prepared prepared, List<@Nullable Object> values, Snapshot snapshot) {
    Action action = prepared.planned().plan().action();
    return action instanceof Action.Pending
        ? bind(prepared, values, snapshot).plan.action()
        : action;
  }

  Bound append(TableName table, ScannableTable rows, Snapshot snapshot) {
    Compilation compilation = compilation(snapshot, List.of(), new ParameterGuesses());
    Plan plan = compilation.append(table, rows);
    return new Bound(plan, snapshot, compilation.tables());
  }

  /** An execution with all that a plan leaves unbound. The caller closes it. */
  Query newQuery(Bound bound, List<@Nullable Object> values) {
    return newQuery(bound.tables, bound.plan.parameterTypes(), values);
  }

  private Query newQuery(
      List<ScannableTable> read, List<DataType> parameterTypes, List<@Nullable Object> values) {
    cancellation.check();
    Query query = new Query(queryOptions, cancellation);
    query.bind(PlanBuilder.TABLES, read);
    query.bind(Parameters.KEY, ParameterValues.convert(values, parameterTypes, options.timeZone()));
    Ledger.Holder tables = ledger.newHolder();
    tables.hold(StoredTable.among(read.stream()));
    query.onClose(tables::release);
    try {
      read.forEach(table -> table.prepare(query));
    } catch (RuntimeException | Error failure) {
      query.close();
      throw failure;
    }
    return query;
  }

  private Compilation compilation(
      Snapshot snapshot, List<@Nullable Object> values, ParameterGuesses guesses) {
    Compilation.Executions executions =
        (tables, types) -> newQuery(tables, types, values.subList(0, types.size()));
    return new Compilation(options, snapshot, files, values, guesses, executions, cancellation);
  }

  private Bound find(Prepared prepared, List<@Nullable Object> values, Snapshot snapshot) {
    PlanCache.Key key =
        new PlanCache.Key(prepared.sql(), options, ParameterValues.signature(values));
    Bound bound = rebind(cache.get(key), snapshot);
    return bound != null
        ? bound
        : compile(key, prepared.planned().plan().statement(), values, snapshot);
  }

  private Bound compile(
      PlanCache.Key key, Statement statement, List<@Nullable Object> values, Snapshot snapshot) {
    Bound bound =
        ParameterGuesses.settle(
            guesses -> {
              cancellation.check();
              Compilation compilation = compilation(snapshot, values, guesses);
              Plan plan = plan(key.sql(), () -> compilation.compile(key.sql(), statement));
              return new Bound(plan, snapshot, compilation.tables());
            });
    if (bound.plan.reusable()) {
      cache.put(key, bound.plan);
    }
    return bound;
  }

  private <T> T plan(String sql, Supplier<T> step) {
    return LongStatements.plan(sql, queryOptions.memory(), cancellation, step);
  }

  private @Nullable Bound rebind(@Nullable Plan plan, Snapshot snapshot) {
    List<ScannableTable> tables = plan == null ? null : plan.dependencies().bind(snapshot, files);
    return plan == null || tables == null ? null : new Bound(plan, snapshot, tables);
  }
}
