package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.codegen.ExpressionCompiler;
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
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.flow.Limit;
import io.rangefold.runtime.flow.UnionAll;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Compiles one statement into a {@link Plan}. */
public final class Compilation {
  private final PlanOptions options;
  private final Cancellation cancellation;
  private final boolean hasValues;
  private final ParameterGuesses guesses;
  private final Executions executions;
  private final Binder binder;
  private final Analyzer analyzer;
  private final ChangeCompiler changes;

  /** Starts the executions that planning itself needs. */
  public interface Executions {
    /** One over some tables, whose first parameters have these types. The caller closes it. */
    Query start(List<ScannableTable> tables, List<DataType> parameterTypes);
  }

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
      Executions executions,
      Cancellation cancellation) {
    this.executions = executions;
    this.options = options;
    this.cancellation = cancellation;
    this.guesses = guesses;
    hasValues = !parameters.isEmpty();
    binder = new Binder(snapshot, options, files);
    analyzer =
        new Analyzer(
            binder,
            options.functions(),
            options.timeZone(),
            parameters,
            guesses,
            this::read,
            cancellation);
    changes = new ChangeCompiler(binder, analyzer, this::optimize, this::builder);
  }

  public Plan compile(String sql, Statement statement) {
    try {
      return plan(statement, action(statement), analyzer.parameterTypes());
    } catch (RangefoldException failure) {
      if (hasValues || !analyzer.usedParameterValues()) {
        throw failure;
      }
      List<DataType> types = Collections.nCopies(Parser.countParameters(sql), DataType.VARCHAR);
      boolean returnsRows =
          statement instanceof Statement.Query
              || statement instanceof Statement.Explain
              || statement instanceof Statement.DescribeQuery
              || (statement instanceof Statement.Modification change
                  && !change.target().returning().isEmpty());
      return plan(statement, new Action.Pending(returnsRows), types);
    }
  }

  /**
   * The plan that inserts some rows: by name if the table has all their names, or else in order.
   */
  public Plan append(TableName table, ScannableTable given) {
    ScannableTable rows =
        new AppendedRows(
            given,
            binder.target(table),
            (from, to) -> ExpressionCompiler.projection(List.of(analyzer.assignment(from, to))));
    List<String> names = rows.fields().stream().map(Field::name).toList();
    List<String> columns =
        names.stream().allMatch(binder.target(table)::hasColumn) ? names : List.of();
    return plan(
        Statement.Insert.into(table),
        changes.insert(table, columns, binder.external(rows), false),
        List.of());
  }

  /** The tables that the plan reads in the snapshot for which it was made. */
  public List<ScannableTable> tables() {
    return binder.tables();
  }

  private Plan plan(Statement statement, Action action, List<DataType> parameterTypes) {
    return new Plan(
        statement,
        action,
        parameterTypes,
        guesses.instants(),
        binder.dependencies(),
        !analyzer.usedParameterValues() && !analyzer.readRows());
  }

  private Action action(Statement statement) {
    if (statement instanceof Statement.Query query) {
      AnalyzedQuery analyzed = analyzer.query(query.query());
      return new Read(analyzed.fields(), build(analyzed));
    } else if (statement instanceof Statement.Explain explain) {
      return explain(explain);
    } else if (statement instanceof Statement.Modification change) {
      return changes.compile(change);
    } else if (statement instanceof Statement.Truncate truncate) {
      return ChangeCompiler.truncate(truncate);
    } else if (statement instanceof Statement.CreateTableAs create) {
      AnalyzedQuery analyzed = analyzer.query(create.query());
      return CreateAndDrop.createTableAs(create, analyzed.fields(), build(analyzed));
    } else if (statement instanceof Statement.CopyFrom copy) {
      ScannableTable rows = binder.files(Copies.source(copy, binder.target(copy.table())));
      return changes.insert(copy.table(), copy.columns(), rows, true);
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
    List<Operator> texts = new ArrayList<>();
    for (AnalyzedQuery query : queries(explain.statement())) {
      RelNode optimized = optimize(query);
      PlanBuilder remote = builder();
      if (binder.tables().stream().anyMatch(ScannableTable::isRemote)) {
        remote.build(optimized);
      }
      Explanation explanation = new Explanation(optimized, remote.remoteQueries());
      texts.add(
          explain.analyze()
              ? explanation.analyzed(instrument -> builder(instrument).build(optimized))
              : explanation.plain());
    }
    return new Read(Explanation.FIELDS, new UnionAll(texts));
  }

  private List<AnalyzedQuery> queries(Statement statement) {
    return statement instanceof Statement.Modification change
        ? changes.queries(change)
        : List.of(analyzer.query(((Statement.Query) statement).query()));
  }

  private Operator build(AnalyzedQuery analyzed) {
    return builder().build(optimize(analyzed));
  }

  private List<List<@Nullable Object>> read(AnalyzedQuery analyzed, int limit) {
    Operator first = new Limit(build(analyzed), query -> 0, query -> limit);
    List<DataType> types = first.types();
    try (Query query = executions.start(List.copyOf(binder.tables()), analyzed.parameterTypes())) {
      Relation rows = Relation.collect(query, first.open(query), types, query.memory());
      List<List<@Nullable Object>> values = new ArrayList<>();
      for (int row = 0; row < rows.rows(); row++) {
        values.add(new ArrayList<>());
        for (int i = 0; i < types.size(); i++) {
          values.get(row).add(Values.get(types.get(i), rows.column(i), row));
        }
      }
      return values;
    }
  }

  private RelNode optimize(AnalyzedQuery analyzed) {
    return new Optimizer(options.rangeRules(), cancellation).optimize(analyzed.plan());
  }

  private PlanBuilder builder() {
    return builder((node, operator) -> operator);
  }

  private PlanBuilder builder(BiFunction<RelNode, Operator, Operator> instrument) {
    return new PlanBuilder(binder.tables(), options.rangeRules(), cancellation, instrument);
  }
}
