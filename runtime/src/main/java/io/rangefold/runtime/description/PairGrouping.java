package io.rangefold.runtime.description;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.fold.DistinctFold;
import io.rangefold.runtime.fold.FoldPlan;
import io.rangefold.runtime.fold.FoldPlan.Measure;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.GroupBy;
import io.rangefold.runtime.group.GroupingUnion;
import io.rangefold.runtime.group.MergingGrouping;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Computes the measures of a fold the ordinary way, by grouping one row for each pair. */
final class PairGrouping {
  private final FoldPlan plan;
  private final List<Integer> keys;

  PairGrouping(FoldPlan plan) {
    this.plan = plan;
    keys = range(0, plan.keys().left().types().size() + plan.keys().right().types().size());
  }

  /** Groups rows that have the columns of {@link FoldPlan#alone}, whose first are the keys. */
  Operator over(Operator pairs) {
    return plan.measures().stream().anyMatch(this::isDistinct)
        ? groupTwice(pairs)
        : new GroupBy(
            pairs, keys, plan.measures().stream().map(PairGrouping::aggregation).toList());
  }

  /**
   * The first grouping gives each DISTINCT argument's values, and the states of the other measures,
   * in rows and columns of their own. The second passes over the NULLs of the other rows.
   */
  private Operator groupTwice(Operator pairs) {
    List<DataType> types = new ArrayList<>(pairs.types().subList(0, keys.size()));
    List<GroupingUnion.Branch> branches = new ArrayList<>();
    List<Aggregation> merging = new ArrayList<>();
    List<Integer> states = new ArrayList<>();
    List<Aggregation> finishing = new ArrayList<>();
    for (Measure measure : plan.measures()) {
      if (isDistinct(measure)) {
        List<Integer> arguments = measure.aloneArguments();
        List<Integer> places = append(arguments.stream().map(pairs.types()::get).toList(), types);
        branches.add(branch(concat(keys, arguments), List.of(), places));
        finishing.add(Aggregation.ofArguments(measure.function(), places));
      } else {
        List<Integer> places = append(measure.function().stateTypes(), types);
        merging.add(aggregation(measure).unfinished());
        states.addAll(places);
        finishing.add(Aggregation.ofStates(measure.function(), places));
      }
    }
    if (!merging.isEmpty()) {
      branches.add(branch(keys, merging, states));
    }
    return new GroupBy(new GroupingUnion(pairs, branches, types), keys, finishing);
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
                part instanceof FoldPlan.Polynomial sum
                    && plan.folds()
                            .get(sum.fold())
                            .partials()
                            .get(sum.products().get(0).partial())
                            .holistic()
                        instanceof DistinctFold);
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
