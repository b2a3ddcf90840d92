package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.Chooser;
import io.rangefold.runtime.join.JoinDemand;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.tuning.Costs;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY over a join, at the cost of its inputs and not of its pairs. The output has the kept
 * side's keys, the folded side's keys, and the aggregates.
 *
 * <p>Take {@code SELECT a.id, SUM(t.qty) FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY a.id}.
 * The rows of {@code t} are sorted by {@code k}, so each row of {@code a} matches a range of them,
 * whose sum is the difference of two prefix sums. Each row of {@code a} then leaves once, with that
 * state, and an ordinary GROUP BY merges the rows that share an id: at no cost, if ids are unique.
 *
 * @param alternatives required if {@link #needsAlternative}
 */
public record RangeAggregateJoinOperator(
    Sides<Operator> inputs, FoldPlan plan, @Nullable Alternatives alternatives, JoinDemand demand)
    implements Operator {

  /** Works out the demand once, for all executions. */
  public RangeAggregateJoinOperator(
      Sides<Operator> inputs, FoldPlan plan, @Nullable Alternatives alternatives) {
    this(
        inputs,
        plan,
        alternatives,
        new FoldDemand(plan).total(Sides.of(side -> inputs.get(side).types())));
  }

  /**
   * Whether the data may turn out to be such that the plan cannot be folded, or should not be.
   *
   * @param smallerRows an estimate for the smaller input
   */
  public static boolean needsAlternative(FoldPlan plan, double smallerRows) {
    return Foldability.isInDoubt(plan)
        || plan.splitDates() != null
        || smallerRows <= 2 * Costs.STANDARD.get(Threshold.FEW_BUILD_ROWS);
  }

  /** The classes that {@code Tuning.strategy} may name. */
  public static List<Class<?>> strategies() {
    return List.of(FoldStrategy.class.getPermittedSubclasses());
  }

  @Override
  public List<DataType> types() {
    List<DataType> types = plan.keyTypes();
    plan.measures().forEach(measure -> types.add(measure.function().resultType()));
    return types;
  }

  @Override
  public Source open(Query query) {
    Chooser<FoldStrategy> by = Chooser.of(query, FoldStrategy.class);
    FoldInputs read = new FoldInputs(query, this, by);
    FoldFacts estimated = read.facts();
    return FoldStrategy.choose(estimated, by)
        .or(
            () ->
                FoldStrategy.choose(read.readBuildSide(FoldStrategy.buildSide(estimated, by)), by))
        .or(() -> FoldStrategy.choose(read.readProbeSide(), by))
        .or(() -> FoldStrategy.choose(read.regroup(), by))
        .orElseThrow()
        .announce(query)
        .run(read);
  }
}
