package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.fold.FoldPlan.Measure;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.GroupBy;
import io.rangefold.runtime.group.GroupingUnion;
import io.rangefold.runtime.group.HolisticAggregation;
import io.rangefold.runtime.group.HolisticGrouping;
import io.rangefold.runtime.group.MergingGrouping;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Computes the measures of a fold the ordinary way, by grouping one row for each pair. */
public final class PairGrouping {
  private final FoldPlan plan;
  private final List<Integer> keys;

  public PairGrouping(FoldPlan plan) {
    this.plan = plan;
    keys = range(0, plan.keys().left().types().size() + plan.keys().right().types().size());
  }

  /** Groups rows that have the columns of {@link FoldPlan#alone}, whose first are the keys. */
  public Operator over(Operator pairs) {
    if (plan.measures().stream().allMatch(measure -> measure.quantile() != null)
        && !plan.measures().isEmpty()) {
      return new GroupBy(
          pairs,
          new HolisticGrouping(
              keys, plan.measures().stream().map(PairGrouping::quantile).toList()));
    }
    return plan.measures().stream()
            .anyMatch(measure -> isDistinct(measure) || measure.quantile() != null)
        ? groupTwice(pairs, UnaryOperator.identity())
        : new GroupBy(
            pairs, keys, plan.measures().stream().map(PairGrouping::aggregation).toList());
  }

  /** The same groups with the states of their measures. */
  public Operator states(Operator pairs) {
    return plan.isHolistic()
        ? groupTwice(pairs, Aggregation::unfinished)
        : new GroupBy(
            pairs,
            keys,
            plan.measures().stream().map(measure -> aggregation(measure).unfinished()).toList());
  }

  /**
   * The first grouping gives each DISTINCT argument's values, the quantiles, and the states of the
   * other measures, in rows and columns of their own. The second passes over the NULLs of the other
   * rows.
   */
  private Operator groupTwice(Operator pairs, UnaryOperator<Aggregation> output) {
    List<DataType> types = new ArrayList<>(pairs.types().subList(0, keys.size()));
    List<GroupingUnion.Branch> branches = new ArrayList<>();
    List<Aggregation> merging = new ArrayList<>();
    List<Integer> states = new ArrayList<>();
    List<HolisticAggregation> quantiles = new ArrayList<>();
    List<Integer> results = new ArrayList<>();
    List<Aggregation> finishing = new ArrayList<>();
    for (Measure measure : plan.measures()) {
      if (isDistinct(measure)) {
        List<Integer> arguments = measure.aloneArguments();
        List<Integer> places = append(arguments.stream().map(pairs.types()::get).toList(), types);
        branches.add(branch(concat(keys, arguments), List.of(), places));
        finishing.add(Aggregation.ofArguments(measure.function(), places));
      } else {
        List<Integer> places = append(measure.function().stateTypes(), types);
        if (measure.quantile() == null) {
          merging.add(aggregation(measure).unfinished());
          states.addAll(places);
        } else {
          quantiles.add(quantile(measure));
          results.addAll(places);
        }
        finishing.add(Aggregation.ofStates(measure.function(), places));
      }
    }
    if (!merging.isEmpty()) {
      branches.add(branch(keys, merging, states));
    }
    if (!quantiles.isEmpty()) {
      branches.add(
          new GroupingUnion.Branch(
              new HolisticGrouping(keys, quantiles), concat(keys, results), List.of()));
    }
    return new GroupBy(
        new GroupingUnion(pairs, branches, types), keys, finishing.stream().map(output).toList());
  }

  private GroupingUnion.Branch branch(
      List<Integer> by, List<Aggregation> aggregations, List<Integer> places) {
    return new GroupingUnion.Branch(
        new MergingGrouping(by, aggregations), concat(keys, places), List.of());
  }

  private boolean isDistinct(Measure measure) {
    return measure.parts().stream()
        .anyMatch(
            part ->
                part instanceof FoldPlan.Product sum
                    && plan.folds().get(sum.fold()).partials().get(sum.partial()).holistic()
                        instanceof DistinctFold);
  }

  private static HolisticAggregation quantile(Measure measure) {
    return new HolisticAggregation(
        Objects.requireNonNull(measure.quantile()),
        measure.aloneArguments(),
        new HolisticAggregation.Choice(-1, List.of(), List.of()));
  }

  private static Aggregation aggregation(Measure measure) {
    return Aggregation.ofArguments(measure.function(), measure.aloneArguments());
  }

  /** Adds columns to a row, and returns their places. */
  private static List<Integer> append(List<DataType> columns, List<DataType> row) {
    row.addAll(columns);
    return range(row.size() - columns.size(), row.size());
  }

  private static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  private static List<Integer> concat(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
