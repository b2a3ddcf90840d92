package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.Operands;
import io.rangefold.planner.fold.Folding.Measure;
import io.rangefold.planner.fold.Folding.Repetition;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.PairJoinRule;
import io.rangefold.planner.order.RowCounts;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Folds an aggregate into the join beneath it.
 *
 * <pre>
 * Aggregate(by a.id, SUM(t.qty))
 *   Project                             becomes    RangeAggregateJoin(by a.id, SUM(t.qty),
 *     Join(t.k BETWEEN a.lo AND a.hi)                  t.k from a.lo to a.hi)
 * </pre>
 *
 * It does not fire if a condition is neither an equality nor a bound, if a key or argument cannot
 * be parted by side, if an aggregate's states do not merge, or if an equi-join has no more pairs
 * than rows.
 */
public final class RangeAggregateRule {
  /** With this share of distinct keys on a side, each row of the other has about one match. */
  private static final double NEARLY_UNIQUE = 0.9;

  private final Aggregate aggregate;
  private final Join join;
  private final Operands operands;

  /** The aggregate's input columns, as expressions over a pair. */
  private final List<RexNode> columns;

  private @Nullable String whyPairs;

  private RangeAggregateRule(Aggregate aggregate, Join join, List<RexNode> columns) {
    this.aggregate = aggregate;
    this.join = join;
    this.columns = columns;
    operands =
        new Operands(
            join.getCluster().getRexBuilder(), join.getLeft().getRowType().getFieldCount());
  }

  /** The rule for an aggregate over projections of a join that gives pairs, or else null. */
  public static @Nullable RangeAggregateRule match(Aggregate aggregate) {
    RelNode input = aggregate.getInput();
    List<RexNode> columns =
        List.copyOf(input.getCluster().getRexBuilder().identityProjects(input.getRowType()));
    while (input instanceof Project project) {
      Map<Integer, RexNode> definitions = new HashMap<>();
      project.getProjects().forEach(definition -> definitions.put(definitions.size(), definition));
      List<@Nullable RexNode> inlined = new ArrayList<>();
      for (RexNode column : columns) {
        inlined.add(
            column instanceof RexInputRef ref
                ? definitions.get(ref.getIndex())
                : Expressions.inline(column, definitions));
      }
      if (inlined.contains(null)) {
        return null;
      }
      columns = inlined.stream().map(Objects::requireNonNull).toList();
      input = project.getInput();
    }
    return input instanceof Join join
            && !(join instanceof AsofJoin)
            && join.getJoinType().projectsRight()
        ? new RangeAggregateRule(aggregate, join, columns)
        : null;
  }

  public Join join() {
    return join;
  }

  /** After {@link #apply} has declined: what needs each pair, or null if there are few anyway. */
  public @Nullable String whyPairs() {
    return whyPairs;
  }

  /** The folded plan, over the join's logical inputs, or null. */
  public @Nullable RelNode apply() {
    PairJoin pairs = new PairJoinRule(true).convert(join, null);
    if (pairs.method().branches().stream().allMatch(this::hasFewPairs)) {
      return null;
    }
    List<Folding> candidates = new ArrayList<>();
    for (JoinSide kept : JoinSide.values()) {
      try {
        candidates.add(fold(kept));
      } catch (NotFoldable reason) {
        whyPairs = whyPairs == null ? reason.getMessage() : whyPairs;
      }
    }
    if (candidates.isEmpty()) {
      return null;
    }
    Folding best = Collections.min(candidates, Comparator.comparingDouble(this::cost));
    if (pairs.method().branches().stream()
            .allMatch(branch -> branch.dimensions().isEmpty() && branch.residual().isEmpty())
        && !best.foldedKeys().isEmpty()
        && cost(best) > RowCounts.estimate(join)) {
      whyPairs = "GROUP BY keys that have many values on both sides";
      return null;
    }
    return assemble(best, pairs);
  }

  /** Bounds are always folded: keys without statistics look unique, and that guess costs n * m. */
  private boolean hasFewPairs(Branch branch) {
    if (!branch.dimensions().isEmpty()) {
      return false;
    }
    return Arrays.stream(JoinSide.values())
        .anyMatch(
            side ->
                groups(
                        side,
                        branch.equalities().stream().map(equality -> equality.of(side)).toList())
                    >= NEARLY_UNIQUE * RowCounts.estimate(input(side)));
  }

  private Folding fold(JoinSide kept) throws NotFoldable {
    Folds folds = new Folds(operands, join, kept.other());
    List<RexNode> keys = keys();
    if (aggregate.getGroupType() != Aggregate.Group.SIMPLE) {
      throw new NotFoldable("grouping sets");
    } else if (keys.stream().anyMatch(operands::isMixed) || Risk.of(keys) == Risk.VOLATILE) {
      throw new NotFoldable("a GROUP BY key that needs both sides");
    }
    List<Measure> measures = new ArrayList<>();
    List<RexNode> splitDoubles = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<RexNode> filter = call.hasFilter() ? List.of(columns.get(call.filterArg)) : List.of();
      List<RexNode> arguments = call.getArgList().stream().map(columns::get).toList();
      List<Folding.Part> parts =
          new Parts(operands, kept, folds, call, splitDoubles).of(filter, arguments);
      List<RexNode> given =
          arguments.isEmpty() && call.hasFilter()
              ? List.of(operands.rex().makeLiteral(true))
              : arguments;
      Measure measure =
          new Measure(
              call,
              given.stream().map(argument -> operands.onlyIf(filter, argument)).toList(),
              parts);
      if (Parts.countsDistinct(call)
          && (preserves(kept.other())
              || (preserves(kept) && !isNullWithout(kept.other(), arguments.get(0))))) {
        throw new NotFoldable("COUNT(DISTINCT) that counts unmatched rows");
      }
      measures.add(measure);
    }
    return new Folding(
        kept,
        keys.stream().filter(key -> operands.isWithin(key, kept)).toList(),
        keys.stream().filter(key -> !operands.isWithin(key, kept)).toList(),
        folds.all(),
        folds.exposed(),
        measures,
        splitDoubles);
  }

  /**
   * Each kept row leaves once for each group of the folded side. Scaling a state costs a little
   * more.
   */
  private double cost(Folding folding) {
    long repeated =
        folding.measures().stream()
            .flatMap(measure -> measure.parts().stream())
            .filter(Repetition.class::isInstance)
            .count();
    return RowCounts.estimate(input(folding.kept()))
        * groups(folding.kept().other(), folding.foldedKeys())
        * (folding.foldedKeys().isEmpty() ? 1 : 2)
        * (1 + repeated / (1.0 + folding.measures().size()));
  }

  private RelNode assemble(Folding folding, PairJoin pairs) {
    List<RexNode> keys = Expressions.concat(folding.keptKeys(), folding.foldedKeys());
    List<RexNode> projected = new ArrayList<>(keys);
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Integer> arguments =
          call.getArgList().stream().map(column -> append(columns.get(column), projected)).toList();
      calls.add(
          call.withArgList(arguments)
              .withFilter(call.hasFilter() ? append(columns.get(call.filterArg), projected) : -1));
    }
    List<String> names = aggregate.getRowType().getFieldNames();
    List<@Nullable String> projectedNames =
        new ArrayList<>(Collections.nCopies(projected.size(), null));
    IntStream.range(0, keys.size())
        .forEach(i -> projectedNames.set(i, names.get(keys().indexOf(keys.get(i)))));
    RelNode input = LogicalProject.create(pairs, List.of(), projected, projectedNames, Set.of());
    Aggregate unfolded =
        LogicalAggregate.create(input, List.of(), ImmutableBitSet.range(keys.size()), null, calls);
    RelNode folded = new RangeAggregateJoin(join.getLeft(), join.getRight(), folding, unfolded);
    if (keys.equals(keys())) {
      return folded;
    }
    List<RexInputRef> outputs =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    RexInputRef.of(
                        i < keys.size() ? keys.indexOf(keys().get(i)) : i, folded.getRowType()))
            .toList();
    return LogicalProject.create(folded, List.of(), outputs, names, Set.of());
  }

  private static int append(RexNode expression, List<RexNode> expressions) {
    expressions.add(expression);
    return expressions.size() - 1;
  }

  private List<RexNode> keys() {
    return aggregate.getGroupSet().asList().stream().map(columns::get).toList();
  }

  private double groups(JoinSide side, List<RexNode> keys) {
    if (keys.isEmpty()) {
      return 1;
    }
    List<RexNode> own = RexUtil.shift(keys, side == JoinSide.LEFT ? 0 : -operands.leftWidth());
    RelNode values =
        LogicalProject.create(input(side), List.of(), own, (List<String>) null, Set.of());
    return RowCounts.estimate(
        LogicalAggregate.create(
            values, List.of(), ImmutableBitSet.range(keys.size()), null, List.of()));
  }

  private boolean isNullWithout(JoinSide side, RexNode argument) {
    if (argument.isA(SqlKind.CASE)) {
      List<RexNode> arms = ((RexCall) argument).getOperands();
      return IntStream.range(0, arms.size())
          .filter(i -> i % 2 == 1 || i == arms.size() - 1)
          .allMatch(i -> isNullWithout(side, arms.get(i)));
    }
    return Operands.nullSources(argument).stream()
            .anyMatch(source -> source instanceof RexInputRef && operands.reads(source, side))
        || Strong.isNull(
            argument,
            ImmutableBitSet.of(
                Expressions.columns(argument).asList().stream()
                    .filter(column -> column < operands.leftWidth() == (side == JoinSide.LEFT))
                    .toList()));
  }

  private boolean preserves(JoinSide side) {
    return side == JoinSide.LEFT
        ? join.getJoinType().generatesNullsOnRight()
        : join.getJoinType().generatesNullsOnLeft();
  }

  private RelNode input(JoinSide side) {
    return side == JoinSide.LEFT ? join.getLeft() : join.getRight();
  }
}
