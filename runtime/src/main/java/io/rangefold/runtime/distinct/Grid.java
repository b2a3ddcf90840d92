package io.rangefold.runtime.distinct;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.distinct.Targets.Target;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.BoxCover;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.BoxSums;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Folded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Points that stand for kept rows, one in each column.
 *
 * @param slots of each column's group, or negative
 * @param heights null if the grid is flat
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Grid(int width, int[] slots, int @Nullable [] heights) {

  /**
   * Adds each box's value to the groups of its points. Every point must have a slot of its own, and
   * the boxes of a value must be disjoint.
   */
  void fold(Query query, Targets targets, Boxes boxes, Reservation memory) {
    query
        .counters()
        .note(heights == null ? "distinct: disjoint ranges" : "distinct: disjoint boxes");
    for (Target target : boxes.count() == 0 ? List.<Target>of() : targets.all()) {
      try (Reservation own = memory.child()) {
        if (heights == null) {
          fold(
              query,
              targets,
              target,
              new LabelledLayer(Role.VALUES, boxes.ranges(), boxes.labels(), slots, own));
        } else {
          fold(query, targets, target, boxes, heights, own);
        }
      }
    }
  }

  private void fold(
      Query query, Targets targets, Target target, Boxes boxes, int[] levels, Reservation memory) {
    Column[] arguments = targets.arguments(target, boxes.labels(), boxes.count(), memory);
    Folded sums = BoxSums.of(query, target.function(), arguments, boxes, levels, memory);
    if (sums != null) {
      targets.merge(target, sums, 0, width, slots);
      return;
    }
    BoxCover.of(query, boxes, levels, memory)
        .forEach(
            layer ->
                fold(
                    query,
                    targets,
                    target,
                    LabelledLayer.of(query, layer, BoxCover.POINTS, slots, boxes.labels())));
  }

  private static void fold(Query query, Targets targets, Target target, LabelledLayer layer) {
    Reservation memory = layer.memory();
    Column[] arguments =
        targets.arguments(target, layer.labels(Role.VALUES), layer.size(Role.VALUES), memory);
    targets.merge(
        target,
        layer.fold(query, target.function(), arguments, Role.GROUPS, memory),
        layer.first(Role.GROUPS),
        layer.size(Role.GROUPS),
        layer.labels(Role.GROUPS));
  }
}
