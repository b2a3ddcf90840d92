package io.rangefold.planner.fold;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Makes grouping keys of the DISTINCT arguments that come from the side that a fold should keep.
 * Each such argument has a fold of its own, and the other calls share one.
 *
 * <pre>
 * Aggregate(by a.g,                          Aggregate(by a.g, COUNT(a.u) FILTER n &gt; 0, ANY_VALUE(s))
 *     COUNT(DISTINCT a.u) FILTER p,            UnionAll
 *     s = SUM(b.v))                 becomes      Aggregate(by a.g, a.u, n = COUNT(*) FILTER p) of Join
 *   Join(a, b)                                   Aggregate(by a.g, s = SUM(b.v)) of Join
 * </pre>
 */
final class DistinctKeys {
  private final AggregateOverJoin query;
  private final JoinScope scope;
  private final List<AggregateCall> calls;
  private final int keys;
  private final boolean byEstimates;

  /** The calls of each fold, by its further keys. */
  private final Map<List<RexNode>, List<Integer>> folds = new LinkedHashMap<>();

  /** Takes a query that has one grouping set and no filter. */
  DistinctKeys(AggregateOverJoin query, boolean byEstimates) {
    this.byEstimates = byEstimates;
    this.query = query;
    scope = query.scope();
    calls = query.aggregate().getAggCallList();
    keys = query.keys().size();
    for (int i = 0; i < calls.size(); i++) {
      List<RexNode> further =
          becomesKeys(calls.get(i)) ? arguments(calls.get(i)).values() : List.of();
      folds.computeIfAbsent(further, key -> new ArrayList<>()).add(i);
    }
  }

  private DistinctArguments arguments(AggregateCall call) {
    return DistinctArguments.of(
        scope,
        call.hasFilter() ? List.of(query.columns().get(call.filterArg)) : List.of(),
        call.getArgList().stream().map(query.columns()::get).toList());
  }

  /** A key is evaluated whether or not the call's filter passes, so it must be unable to fail. */
  private boolean becomesKeys(AggregateCall call) {
    if (!CallDecomposer.countsDistinct(call)
        || !call.getCollation().getFieldCollations().isEmpty()
        || !query.planner().host().hasOurMeaning(call)) {
      return false;
    }
    DistinctArguments own = arguments(call);
    return (own.filter().isEmpty() || Risk.of(own.values()) == Risk.NONE)
        && own.areInterchangeable(call)
        && Stream.of(JoinSide.values()).anyMatch(side -> own.areOf(scope, side) && isKept(side));
  }

  /** The side that has all the keys; otherwise a preserved one, or one of two that have values. */
  private boolean isKept(JoinSide side) {
    if (hasAllKeys(side) || hasAllKeys(side.other())) {
      return hasAllKeys(side);
    }
    return query.preserves(side)
        || (side == JoinSide.LEFT && !query.preserves(JoinSide.RIGHT) && hasValues(JoinSide.RIGHT));
  }

  private boolean hasAllKeys(JoinSide side) {
    return query.keys().stream().anyMatch(key -> scope.reads(key, side))
        && query.keys().stream().allMatch(key -> scope.isWithin(key, side));
  }

  private boolean hasValues(JoinSide side) {
    return calls.stream()
        .anyMatch(
            call -> CallDecomposer.countsDistinct(call) && arguments(call).areOf(scope, side));
  }

  /** The folded plan, or null if no argument becomes a key, or if the result does not fold. */
  @Nullable RelNode apply() {
    if (query.planner().host().hasOwnJoins() || folds.keySet().stream().allMatch(List::isEmpty)) {
      return null;
    }
    try {
      return foldAll();
    } catch (NotFoldable reason) {
      return null;
    }
  }

  private RelNode foldAll() throws NotFoldable {
    Join join = folds.size() == 1 ? query.join() : GroupingSets.overSharedInputs(query);
    List<RelNode> parts = new ArrayList<>();
    AggregateCall[] finishing = new AggregateCall[calls.size()];
    int column = keys;
    for (Map.Entry<List<RexNode>, List<Integer>> fold : folds.entrySet()) {
      List<AggregateCall> own = fold.getValue().stream().map(calls::get).toList();
      parts.add(
          fold.getKey().isEmpty() ? foldResults(join, own) : foldValues(join, fold.getKey(), own));
      List<Integer> values =
          IntStream.range(column, column + fold.getKey().size()).boxed().toList();
      column += values.size();
      for (int index : fold.getValue()) {
        AggregateCall call = calls.get(index);
        finishing[index] =
            values.isEmpty()
                ? Calls.of(SqlStdOperatorTable.ANY_VALUE, call.getType(), column++)
                : call.withDistinct(false).withArgList(values).withFilter(column++);
      }
    }
    return finish(union(parts), List.of(finishing));
  }

  /** Rows of the keys and the results of some calls. */
  private RelNode foldResults(Join join, List<AggregateCall> own) throws NotFoldable {
    Aggregate all = query.aggregate();
    return fold(join, all.getInput(), query.columns(), all.getGroupSet(), own);
  }

  /**
   * Rows of the keys, the different values, and how many of their pairs pass each call's filter.
   */
  private RelNode foldValues(Join join, List<RexNode> values, List<AggregateCall> own)
      throws NotFoldable {
    List<RexNode> columns = new ArrayList<>(Expressions.concat(query.keys(), values));
    ImmutableBitSet by = ImmutableBitSet.range(columns.size());
    List<AggregateCall> counts = new ArrayList<>();
    for (AggregateCall call : own) {
      List<RexNode> filter = arguments(call).filter();
      counts.add(
          Calls.of(SqlStdOperatorTable.COUNT, scope.type(SqlTypeName.BIGINT))
              .withFilter(filter.isEmpty() ? -1 : columns.size()));
      columns.add(scope.call(SqlStdOperatorTable.IS_TRUE, scope.and(filter)));
    }
    return fold(join, AggregateOverJoin.project(join, columns, null), columns, by, counts);
  }

  private RelNode fold(
      Join join, RelNode input, List<RexNode> columns, ImmutableBitSet by, List<AggregateCall> own)
      throws NotFoldable {
    Aggregate aggregate = LogicalAggregate.create(input, List.of(), by, null, own);
    return new FoldPlanner(
            new AggregateOverJoin(query.planner(), aggregate, join, columns, List.of()))
        .apply(byEstimates);
  }

  /** Each part keeps its keys first, and has columns of its own for the rest. */
  private RelNode union(List<RelNode> parts) {
    List<String> names = names();
    List<RelNode> widened = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      List<RexNode> columns = new ArrayList<>(columns(parts.get(i)).subList(0, keys));
      for (int j = 0; j < parts.size(); j++) {
        for (RexNode column : Util.skip(columns(parts.get(j)), keys)) {
          columns.add(
              i == j ? column : scope.rex().makeNullLiteral(scope.nullable(column.getType())));
        }
      }
      widened.add(AggregateOverJoin.project(parts.get(i), columns, names));
    }
    return widened.size() == 1 ? widened.get(0) : LogicalUnion.create(widened, true);
  }

  /** The union's columns, as EXPLAIN calls them. */
  private List<String> names() {
    List<String> names =
        new ArrayList<>(query.aggregate().getRowType().getFieldNames().subList(0, keys));
    folds.forEach(
        (values, own) -> {
          names.addAll(Collections.nCopies(values.size(), "value"));
          names.addAll(Collections.nCopies(own.size(), values.isEmpty() ? "result" : "pairs"));
        });
    return SqlValidatorUtil.uniquify(names, true);
  }

  /** Applies calls whose filters are as yet counts. */
  private RelNode finish(RelNode rows, List<AggregateCall> finishing) {
    List<RexNode> columns = columns(rows);
    for (AggregateCall call : finishing.stream().filter(AggregateCall::hasFilter).toList()) {
      RexNode count = columns.get(call.filterArg);
      RexNode any =
          scope.call(
              SqlStdOperatorTable.GREATER_THAN,
              count,
              scope.rex().makeBigintLiteral(BigDecimal.ZERO));
      columns.set(call.filterArg, scope.call(SqlStdOperatorTable.IS_TRUE, any));
    }
    RelNode input = AggregateOverJoin.project(rows, columns, rows.getRowType().getFieldNames());
    ImmutableBitSet by = ImmutableBitSet.range(keys);
    List<AggregateCall> typed =
        finishing.stream().map(call -> AggregateOverJoin.retyped(call, input, by)).toList();
    RelNode groups = LogicalAggregate.create(input, List.of(), by, null, typed);
    return query.finish(groups, columns(groups));
  }

  private List<RexNode> columns(RelNode node) {
    return new ArrayList<>(scope.rex().identityProjects(node.getRowType()));
  }
}
