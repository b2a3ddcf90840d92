package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.explain.Explanation;
import io.rangefold.engine.file.FileContext;
import io.rangefold.engine.optimize.Optimizer;
import io.rangefold.engine.physical.PlanBuilder;
import io.rangefold.engine.statement.Action.Read;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.typing.ParameterGuesses;
import io.rangefold.engine.validate.AnalyzedQuery;
import io.rangefold.engine.validate.Analyzer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Compiles one statement into a {@link Plan}. */
public final class Compilation {
  private final PlanOptions options;
  private final Cancellation cancellation;
  private final boolean hasValues;
  private final ParameterGuesses guesses;
  private final Binder binder;
  private final Analyzer analyzer;
  private List<DataType> parameterTypes = List.of();

  /**
   * Prepares to plan against a snapshot.
   *
   * @param parameters values that give the parameters their types; empty to infer the types
   */
  public Compilation(
      PlanOptions options,
      Snapshot snapshot,
      FileContext files,
      List<@Nullable Object> parameters,
      ParameterGuesses guesses,
      Cancellation cancellation) {
    this.options = options;
    this.cancellation = cancellation;
    this.guesses = guesses;
    hasValues = !parameters.isEmpty();
    binder = new Binder(snapshot, options, files);
    analyzer =
        new Analyzer(
            binder, options.functions(), options.timeZone(), parameters, guesses, cancellation);
  }

  public Plan compile(String sql, Statement statement) {
    try {
      return plan(statement, action(statement));
    } catch (RangefoldException failure) {
      if (hasValues || !analyzer.usedParameterValues()) {
        throw failure;
      }
      parameterTypes = Collections.nCopies(Parser.countParameters(sql), DataType.VARCHAR);
      boolean returnsRows =
          statement instanceof Statement.Query
              || statement instanceof Statement.Explain
              || statement instanceof Statement.DescribeQuery;
      return plan(statement, new Action.Pending(returnsRows));
    }
  }

  /**
   * The plan that inserts some rows: by name if the table has all their names, or else in order.
   */
  public Plan append(TableName table, ScannableTable rows) {
    List<String> names = rows.fields().stream().map(Field::name).toList();
    List<String> columns =
        names.stream().allMatch(binder.target(table)::hasColumn) ? names : List.of();
    return plan(
        new Statement.Insert(table, columns, false, null),
        insert(table, columns, binder.external(rows)));
  }

  /** The tables that the plan reads in the snapshot for which it was made. */
  public List<ScannableTable> tables() {
    return binder.tables();
  }

  private Plan plan(Statement statement, Action action) {
    return new Plan(
        statement,
        action,
        parameterTypes,
        guesses.instants(),
        binder.dependencies(),
        !analyzer.usedParameterValues());
  }

  private Action action(Statement statement) {
    if (statement instanceof Statement.Query query) {
      AnalyzedQuery analyzed = analyzer.query(query.query());
      return new Read(analyzed.fields(), build(analyzed));
    } else if (statement instanceof Statement.Explain explain) {
      return explain(explain);
    } else if (statement instanceof Statement.Insert insert) {
      return insert(insert);
    } else if (statement instanceof Statement.Update update) {
      return update(update);
    } else if (statement instanceof Statement.Delete delete) {
      return delete(delete);
    } else if (statement instanceof Statement.CreateTableAs create) {
      AnalyzedQuery analyzed = analyzer.query(create.query());
      return CreateAndDrop.createTableAs(create, analyzed.fields(), build(analyzed));
    } else if (statement instanceof Statement.CopyFrom copy) {
      return insert(
          copy.table(),
          copy.columns(),
          binder.files(Copies.source(copy, binder.target(copy.table()))));
    } else if (statement instanceof Statement.CopyTo copy) {
      AnalyzedQuery analyzed = analyzer.query(copy.query());
      return Copies.export(copy, options.files(), analyzed.fields(), build(analyzed));
    }
    Write definition = new DefinitionCompiler(binder, analyzer, this::build).compile(statement);
    return definition != null
        ? definition
        : new InquiryCompiler(binder, analyzer).compile(statement);
  }

  private Read explain(Statement.Explain explain) {
    if (explain.analyze() && !(explain.statement() instanceof Statement.Query)) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "EXPLAIN ANALYZE takes only a query, since it runs what it is given");
    }
    RelNode optimized = optimize(rowsOf(explain.statement()));
    PlanBuilder remote = builder((node, operator) -> operator);
    if (binder.tables().stream().anyMatch(ScannableTable::isRemote)) {
      remote.build(optimized);
    }
    Explanation explanation = new Explanation(optimized, remote.remoteQueries());
    return new Read(
        Explanation.FIELDS,
        explain.analyze()
            ? explanation.analyzed(instrument -> builder(instrument).build(optimized))
            : explanation.plain());
  }

  /** The query by which a statement finds its rows. */
  private AnalyzedQuery rowsOf(Statement statement) {
    if (statement instanceof Statement.Query query) {
      return analyzer.query(query.query());
    } else if (statement instanceof Statement.CreateTableAs create) {
      return analyzer.query(create.query());
    } else if (statement instanceof Statement.CopyTo copy) {
      return analyzer.query(copy.query());
    } else if (statement instanceof Statement.Insert insert) {
      TableSchema schema = binder.target(insert.table());
      return analyzer.insertion(insert, schema.columns());
    } else if (statement instanceof Statement.Update update) {
      TableName table = update.target().table();
      return analyzer.update(update, binder.target(table).columns(), binder.addressed(table));
    } else if (statement instanceof Statement.Delete delete) {
      return analyzer.delete(delete, binder.addressed(delete.target().table()));
    }
    throw new RangefoldException(
        ErrorCode.UNSUPPORTED, "EXPLAIN takes only a statement that has a query in it");
  }

  private Write insert(Statement.Insert insert) {
    RelNode optimized = optimize(rowsOf(insert));
    PlanBuilder builder = builder((node, operator) -> operator);
    Function<Operator, Operator> fromRows = builder.overParameterRows(optimized, parameterTypes);
    return fromRows == null
        ? Write.of(insert.table(), Modifications.insert(insert.table(), builder.build(optimized)))
        : Modifications.insertParameters(insert.table(), parameterTypes, fromRows);
  }

  private Write insert(TableName table, List<String> columns, ScannableTable rows) {
    AnalyzedQuery analyzed = analyzer.insertion(rows, columns, binder.target(table).columns());
    return Write.of(table, Modifications.insert(table, build(analyzed)));
  }

  private Write update(Statement.Update update) {
    TableName table = update.target().table();
    Operator hits = build(rowsOf(update));
    TableSchema schema = binder.target(table);
    List<Integer> columns =
        update.assignments().stream().map(each -> schema.column(each.column())).toList();
    return Write.of(table, Modifications.edit(table, columns, hits));
  }

  private Write delete(Statement.Delete delete) {
    Statement.Target target = delete.target();
    return Write.of(
        target.table(),
        target.where() == null && target.from() == null
            ? Modifications.truncate(target.table())
            : Modifications.edit(target.table(), List.of(), build(rowsOf(delete))));
  }

  private Operator build(AnalyzedQuery analyzed) {
    return builder((node, operator) -> operator).build(optimize(analyzed));
  }

  private RelNode optimize(AnalyzedQuery analyzed) {
    parameterTypes = analyzed.parameterTypes();
    return new Optimizer(options.rangeRules(), cancellation).optimize(analyzed.plan());
  }

  private PlanBuilder builder(BiFunction<RelNode, Operator, Operator> instrument) {
    return new PlanBuilder(binder.tables(), options.rangeRules(), cancellation, instrument);
  }
}
