package io.rangefold.runtime.distinct;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Conjunction;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.DistinctCounts;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.sort.RadixSort;
import java.util.List;
import java.util.function.Consumer;

/**
 * Adds to each group of kept rows, once, each value that one of its rows matches.
 *
 * <p>The kept rows are taken as points, and each folded row as the box of the points that it
 * matches. The boxes of equal values are replaced by their union, after which no point meets a
 * value twice and an ordinary reverse fold gives the answer ({@link UnionFold}). That costs O((n +
 * m) log n) in one or two dimensions.
 *
 * <p>No such method is known for more dimensions, or for a group whose rows lie apart: the values
 * common to two arbitrary ranges can encode a product of Boolean matrices. Those groups alone are
 * left to {@link Deduplication}.
 */
public final class DistinctAggregation {
  private final Query query;
  private final Targets targets;
  private final Reservation memory;

  public DistinctAggregation(Query query, Targets targets, Reservation memory) {
    this.query = query;
    this.targets = targets;
    this.memory = memory;
  }

  /**
   * Folds a layer that holds all the pairs.
   *
   * @param groups for each kept row, a kept row whose slot its group has; if negative, it is passed
   *     over
   * @param shared false only if each row has a slot of its own
   */
  public void fold(Layer layer, Side kept, Labels groups, boolean shared) {
    LabelledLayer all = LabelledLayer.of(query, layer, kept, groups.of(), targets.values().of());
    if (all.probing() == Role.GROUPS) {
      foldForward(all, groups.count(), shared);
    } else {
      foldReverse(all, groups.count(), shared);
    }
  }

  /**
   * Folds the pairs of any condition.
   *
   * @param layers the same pairs, which may be asked for several times
   */
  public void fold(
      List<Conjunction> condition, Consumer<Consumer<Layer>> layers, Side kept, Labels groups) {
    int[] values = targets.values().of();
    fold(
        condition,
        groups,
        action ->
            layers.accept(
                layer -> action.accept(LabelledLayer.of(query, layer, kept, groups.of(), values))));
  }

  /** Folds frames, each of which has the slot of its number, and a range of rows in each part. */
  public void fold(List<Ranges> parts) {
    int frames = parts.get(0).count();
    int[] slots = RadixSort.identity(query, frames, memory);
    int[] values = targets.values().of();
    List<LabelledLayer> layers =
        parts.stream()
            .map(part -> new LabelledLayer(Role.GROUPS, part, slots, values, memory))
            .toList();
    if (layers.size() == 1) {
      foldForward(layers.get(0), frames, false);
      return;
    }
    List<Conjunction> condition =
        parts.stream().map(part -> Conjunction.of(query, part, targets.rows(), memory)).toList();
    fold(
        condition,
        new Labels(slots, frames),
        action -> layers.forEach(layer -> layer.visit(action)));
  }

  /**
   * For each of so many rows, the frames in which it is the first with its value. A reverse fold of
   * the rows over these gives the aggregate of each frame.
   *
   * @param frames whose starts and ends both ascend
   */
  public static Ranges framesCounting(
      Query query, Ranges frames, Labels values, int rows, Reservation memory) {
    query.counters().note("distinct: disjoint ranges");
    return FirstOccurrences.columns(
        query, frames.starts(), frames.ends(), frames.count(), values, rows, memory);
  }

  private void fold(List<Conjunction> condition, Labels groups, LabelledLayer.Sequence layers) {
    UnionFold unions = new UnionFold(query, targets, groups.count(), memory);
    unions.fold(condition, groups.of());
    if (!unions.servedAll()) {
      Deduplication.fold(query, targets, groups.count(), unions.unserved(layers), memory);
    }
  }

  private void foldReverse(LabelledLayer layer, int slots, boolean shared) {
    Boxes ranges = Boxes.of(query, layer.ranges(), layer.rangeLabels(), memory);
    if (!shared) {
      new Grid(ranges.width(), layer.ordinalLabels(), null)
          .fold(query, targets, ranges.union(memory), memory);
      return;
    }
    UnionFold unions = new UnionFold(query, targets, slots, memory);
    unions.fold(ranges, layer.ordinalLabels());
    if (!unions.servedAll()) {
      LabelledLayer united = layer.with(ranges.union(memory));
      unions
          .unserved(united::visit)
          .forEach(rest -> Deduplication.foldSorted(query, targets, slots, rest, rest.memory()));
    }
  }

  private void foldForward(LabelledLayer layer, int slots, boolean shared) {
    Boxes ranges = Boxes.of(query, layer.ranges(), layer.rangeLabels(), memory);
    if (!shared) {
      foldEach(ranges, layer);
      return;
    }
    foldUnited(ranges.union(memory), layer, slots);
  }

  /** A group whose ranges join into one is as good as a single row. */
  private void foldUnited(Boxes united, LabelledLayer layer, int slots) {
    int single = 0;
    for (int i = 0; i < united.count(); i++) {
      single += isAlone(united, i) ? 1 : 0;
    }
    if (single == united.count()) {
      foldEach(united, layer);
      return;
    }
    Boxes apart = united;
    if (single > 0) {
      Boxes alone = new Boxes(query, united.width(), 1, memory).reserve(single);
      apart = new Boxes(query, united.width(), 1, memory).reserve(united.count() - single);
      for (int i = 0; i < united.count(); i++) {
        (isAlone(united, i) ? alone : apart)
            .add(united.labels()[i], united.start(i), united.end(i));
      }
      foldEach(alone, layer);
    }
    Deduplication.foldSorted(query, targets, slots, layer.with(apart), memory);
  }

  /** Whether a range is the only one with its label, among some in order of their labels. */
  private static boolean isAlone(Boxes ranges, int i) {
    int[] labels = ranges.labels();
    return (i == 0 || labels[i - 1] != labels[i])
        && (i == ranges.count() - 1 || labels[i + 1] != labels[i]);
  }

  /** Folds one range of a layer's ordinals for each of some groups. */
  private void foldEach(Boxes ranges, LabelledLayer layer) {
    if (ranges.count() == 0) {
      return;
    }
    Labels values = new Labels(layer.ordinalLabels(), targets.values().count());
    Targets counts = targets.where(true);
    Targets others = targets.where(false);
    if (!counts.all().isEmpty()) {
      Folded states = DistinctCounts.of(query, ranges, values, memory);
      counts
          .all()
          .forEach(count -> counts.merge(count, states, 0, ranges.count(), ranges.labels()));
    }
    if (!others.all().isEmpty()) {
      FirstOccurrences firsts = FirstOccurrences.of(query, ranges, values, memory);
      firsts.grid().fold(query, others, firsts.boxes(), memory);
    }
  }
}
