package io.rangefold.engine.physical;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.codegen.ExpressionCompiler;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.fold.RangeAggregateJoin;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.filter.Filter;
import io.rangefold.runtime.filter.Project;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Parameters;
import io.rangefold.runtime.value.Values;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Builds the operators of one plan. They are cached and shared, so they must keep no reference to a
 * node, a table or this builder, all of which reach the data that the plan was made with.
 */
public final class PlanBuilder {
  /** An execution's tables, in the places that their counterparts had when the plan was made. */
  public static final Query.Key<List<ScannableTable>> TABLES = new Query.Key<>();

  private final List<ScannableTable> tables;
  private final Cancellation cancellation;
  private final BiFunction<RelNode, Operator, Operator> instrument;
  private final FlowTranslator flow = new FlowTranslator(this);
  private final Standbys standbys = new Standbys(this);
  private final boolean folds;
  private final Multimap<RelNode, Function<Query, @Nullable String>> remoteQueries =
      ArrayListMultimap.create();

  /**
   * Makes a builder.
   *
   * @param tables every table that the plan scans
   * @param folds whether a fold may stand by for an aggregate over a join
   * @param instrument may wrap each node's operator, in order to measure it
   */
  public PlanBuilder(
      List<ScannableTable> tables,
      boolean folds,
      Cancellation cancellation,
      BiFunction<RelNode, Operator, Operator> instrument) {
    this.tables = tables;
    this.folds = folds;
    this.cancellation = cancellation;
    this.instrument = instrument;
  }

  public Operator build(RelNode node) {
    cancellation.check();
    Operator held = standbys.input(node);
    if (held != null) {
      return held;
    }
    ScanPlan scan = ScanPlan.of(node);
    return measured(node, scan != null ? scan.translate(this) : translate(node));
  }

  /**
   * For a plan that makes one row from its parameters, the operator that makes a row from each of
   * many rows of their values. Null for any other plan.
   */
  public @Nullable Function<Operator, Operator> overParameterRows(
      RelNode node, List<DataType> types) {
    if (types.isEmpty()
        || !(node instanceof LogicalProject project)
        || !(project.getInput() instanceof LogicalValues values
            && values.getTuples().size() == 1)) {
      return null;
    }
    RexShuttle toColumns =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef constant) {
            return values.getTuples().get(0).get(constant.getIndex());
          }

          @Override
          public RexNode visitDynamicParam(RexDynamicParam parameter) {
            return new RexInputRef(parameter.getIndex(), parameter.getType());
          }
        };
    Projection projection = projection(toColumns.apply(project.getProjects()));
    return rows -> new Project(rows, projection);
  }

  private Operator translate(RelNode node) {
    JoinTranslator joins = new JoinTranslator(this, node.getCluster().getRexBuilder());
    if (node instanceof PairJoin join) {
      return joins.translate(join);
    } else if (node instanceof LogicalProject project
        && project.getInput() instanceof PairJoin join) {
      return joins.translate(project, join);
    } else if (node instanceof RangeAggregateJoin join) {
      return joins.translate(join);
    }
    if (WindowTranslator.accepts(node)) {
      return WindowTranslator.translate(node, null, this);
    }
    Operator simple = flow.translate(node);
    if (simple != null) {
      return simple;
    } else if (node instanceof Aggregate aggregate) {
      return folds ? standbys.translate(aggregate) : AggregateTranslator.translate(aggregate, this);
    } else if (node instanceof LogicalSort sort) {
      return SortTranslator.translate(sort, this);
    } else if (node instanceof SetOp operation) {
      return SetTranslator.translate(operation, this);
    }
    throw new RangefoldException(
        ErrorCode.UNSUPPORTED, "This form of query is not supported: " + node.getRelTypeName());
  }

  Projection projection(List<RexNode> expressions) {
    cancellation.check();
    return ExpressionCompiler.projection(expressions);
  }

  Condition condition(RexNode condition) {
    cancellation.check();
    return ExpressionCompiler.condition(condition);
  }

  Operator project(Operator input, List<RexNode> expressions) {
    return new Project(input, projection(expressions));
  }

  /** The given columns of the rows that pass. */
  Operator filter(Operator input, RexNode condition, List<Integer> columns) {
    return new Filter(input, condition(condition), List.copyOf(columns));
  }

  /** The boxed value, in an execution, of an expression that refers to no column. */
  Function<Query, @Nullable Object> constant(RexNode expression) {
    if (Constants.isConstant(expression)) {
      Object value = Constants.value(expression);
      return query -> value;
    } else if (expression instanceof RexDynamicParam parameter) {
      int index = parameter.getIndex();
      return query -> query.bound(Parameters.KEY).get(index);
    }
    DataType type = Types.of(expression);
    Projection projection = projection(List.of(expression));
    return query ->
        Values.get(type, projection.newEvaluator(query).evaluate(new Batch(1)).column(0), 0);
  }

  /** For each scan built so far that asks another database, its SQL in an execution. */
  public Multimap<RelNode, Function<Query, @Nullable String>> remoteQueries() {
    return remoteQueries;
  }

  Standbys standbys() {
    return standbys;
  }

  /** OFFSET and LIMIT, for the translator of sorts. */
  FlowTranslator flow() {
    return flow;
  }

  Operator measured(RelNode node, Operator operator) {
    return instrument.apply(node, operator);
  }

  /** Finds a table's counterpart in an execution. */
  Function<Query, ScannableTable> binding(ScannableTable table) {
    int place = tables.indexOf(table);
    return query -> query.bound(TABLES).get(place);
  }
}
