package io.rangefold.runtime.distinct;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.range.Ranges;
import java.util.function.Consumer;

/**
 * Some pairs of a group and a value, which may repeat: each range's label with that of each ordinal
 * in it. A negative label is in no pair.
 *
 * @param probing whose labels the ranges have
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record LabelledLayer(
    Role probing, Ranges ranges, int[] rangeLabels, int[] ordinalLabels, Reservation memory) {

  /** Layers that can be gone through several times. Each lasts until the action returns. */
  interface Sequence {
    void forEach(Consumer<LabelledLayer> action);

    /** The same, with the labels of one role replaced. */
    default Sequence relabelled(Role role, int[] newLabels) {
      return action -> forEach(layer -> action.accept(layer.relabelled(role, newLabels)));
    }
  }

  /** A layer of a join, given the labels of each side's rows. */
  static LabelledLayer of(Query query, Layer layer, Side kept, int[] groups, int[] values) {
    boolean forward = layer.ordered() != kept;
    Ranges ranges = layer.ranges();
    Reservation memory = layer.memory();
    return new LabelledLayer(
        forward ? Role.GROUPS : Role.VALUES,
        ranges,
        layer.arrange(query, layer.ordered().other(), forward ? groups : values, memory),
        layer.arrange(query, layer.ordered(), forward ? values : groups, memory),
        memory);
  }

  /** The same pairs, given other ranges for them. */
  LabelledLayer with(Boxes boxes) {
    return new LabelledLayer(probing, boxes.ranges(), boxes.labels(), ordinalLabels, memory);
  }

  /** Runs an action on this layer, and frees what it allocates. */
  void visit(Consumer<LabelledLayer> action) {
    try (Reservation own = memory.child()) {
      action.accept(new LabelledLayer(probing, ranges, rangeLabels, ordinalLabels, own));
    }
  }

  int[] labels(Role role) {
    return role == probing ? rangeLabels : ordinalLabels;
  }

  /** The number of ranges or of ordinals. */
  int size(Role role) {
    return role == probing ? ranges.count() : ranges.end();
  }

  /** The number of ranges and ordinals, which a pass over the layer costs. */
  long rows() {
    return (long) ranges.count() + ranges.end();
  }

  /** The first range or ordinal that may be in a pair. */
  int first(Role role) {
    return role == probing ? 0 : ranges.first();
  }

  /** Folds arguments of the other role for each range or ordinal of the given one. */
  Folded fold(
      Query query, AggregateFunction function, Column[] arguments, Role role, Reservation target) {
    return role == probing
        ? RangeFold.forward(query, function, arguments, ranges, target)
        : RangeFold.reverse(query, function, arguments, ranges, target);
  }

  private LabelledLayer relabelled(Role role, int[] newLabels) {
    int[] replaced = memory.ints(size(role));
    int[] labels = labels(role);
    for (int i = 0; i < size(role); i++) {
      replaced[i] = labels[i] < 0 ? -1 : newLabels[labels[i]];
    }
    return role == probing
        ? new LabelledLayer(probing, ranges, replaced, ordinalLabels, memory)
        : new LabelledLayer(probing, ranges, rangeLabels, replaced, memory);
  }

  /** The same pairs, in a layer in which every range and every ordinal has a label. */
  LabelledLayer compact(Query query) {
    int[] before = memory.ints(ranges.end() + 1);
    int[] labels = memory.ints(ranges.end() + 1);
    int size = 0;
    for (int ordinal = 0; ordinal < ranges.end(); ordinal++) {
      before[ordinal] = size;
      labels[size] = ordinalLabels[ordinal];
      size += ~ordinalLabels[ordinal] >>> 31;
    }
    before[ranges.end()] = size;
    Boxes boxes = Boxes.of(query, ranges.renumber(query, before, memory), rangeLabels, memory);
    query.counters().touch(rows());
    return new LabelledLayer(probing, boxes.ranges(), boxes.labels(), labels, memory);
  }
}
