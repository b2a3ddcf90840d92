package io.rangefold.runtime.group;

import io.rangefold.runtime.aggregate.RunFunction;
import io.rangefold.runtime.sort.SortKey;
import java.util.List;

/** One aggregate of a {@link HolisticGrouping}. All numbers are of input columns. */
public record HolisticAggregation(RunFunction function, List<Integer> arguments, Choice choice) {
  /**
   * Which of a group's rows make up its run.
   *
   * @param filter a BOOLEAN column that must be TRUE, or -1
   * @param distinct the columns whose repetitions are left out, or none
   * @param order how the run is sorted; ties keep the input's order
   */
  public record Choice(int filter, List<Integer> distinct, List<SortKey> order) {
    /** Whether the run is all of the group's rows, in the input's order. */
    boolean isWholeGroup() {
      return filter < 0 && distinct.isEmpty() && order.isEmpty();
    }
  }
}
