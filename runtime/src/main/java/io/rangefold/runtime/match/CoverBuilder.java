package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Envelope.Part;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses the sorted layers from which the cover of a region starts, and leaves what they do not
 * settle to a {@link Refiner}. It takes the first of these that the data allows:
 *
 * <ol>
 *   <li>a band that leaves few pairs to test, once the {@link Envelope} has applied the other axes;
 *   <li>the two layers of an {@link Overlap};
 *   <li>any other axis that leaves few pairs;
 *   <li>the axis that leaves the fewest axes, and then the fewest pairs.
 * </ol>
 */
final class CoverBuilder {

  private final Query query;
  private final Tests tests;
  private final Cover cover;
  private final Reservation memory;
  private final Layers layers;
  private final Refiner refiner;

  /** A layer that is sorted on an axis, and the parts of it that may pass the others. */
  private record Start(Axis axis, Layer layer, List<Part> parts) {

    /** The bounds that are left for the widest part. */
    int openBounds() {
      return parts.stream()
          .max(Comparator.comparingLong(part -> part.ranges().width()))
          .map(part -> part.axes().stream().mapToInt(each -> each.halves().size()).sum())
          .orElse(0);
    }

    long openPairs() {
      return parts.stream()
          .filter(part -> !part.axes().isEmpty())
          .mapToLong(part -> part.ranges().width())
          .sum();
    }
  }

  private CoverBuilder(Members members, Tests tests, Cover cover, Refiner.Goal goal) {
    this.tests = tests;
    this.cover = cover;
    query = members.query();
    memory = members.memory();
    layers = new Layers(query, memory);
    refiner = new Refiner(members, cover, goal);
  }

  /**
   * Adds the steps for the pairs of some members that pass some tests.
   *
   * @param ordered the side to order where the axes leave the choice
   */
  static void add(Members all, Tests tests, Side ordered, Cover cover, Refiner.Goal goal) {
    Members members = tests.axes().size() > 2 ? withinReach(all, tests.axes()) : all;
    if (members.lackPairs()) {
      return;
    }
    CoverBuilder builder = new CoverBuilder(members, tests, cover, goal);
    if (tests.axes().isEmpty()) {
      builder.refiner.refine(builder.layers.clustered(members, ordered), tests);
    } else {
      builder.add(members, ordered, true);
    }
  }

  /** Adds the steps for the pairs of a sorted layer of some members that pass some tests. */
  static void add(Members members, Layer sorted, Tests tests, Cover cover, Refiner.Goal goal) {
    CoverBuilder builder = new CoverBuilder(members, tests, cover, goal);
    builder.refine(sorted, builder.parts(members, sorted, tests.axes()));
  }

  /** Ahead of trees of trees, it pays to drop the rows that a single bound rules out. */
  private static Members withinReach(Members all, List<Axis> axes) {
    Members members = all;
    for (Axis axis : axes.stream().filter(Axis::isOneSided).toList()) {
      for (Side side : Side.values()) {
        try (Reservation scratch = all.memory().child()) {
          members = members.without(side, Reach.unmatched(members, axis, side, scratch));
        }
      }
    }
    return members;
  }

  private void add(Members members, Side ordered, boolean mayOverlap) {
    List<Axis> bands = tests.axes().stream().filter(axis -> !axis.isOneSided()).toList();
    List<Axis> halves = tests.axes().stream().filter(Axis::isOneSided).toList();
    Side side = bands.isEmpty() ? ordered : bands.get(0).keySide();
    List<Start> tried = new ArrayList<>();
    if (tryEach(members, bands, side, tried)) {
      return;
    } else if (mayOverlap && addOverlap(members, halves, side)) {
      tried.forEach(start -> start.layer.memory().close());
    } else if (!tryEach(members, halves, side, tried)) {
      Start best =
          Collections.min(
              tried, Comparator.comparingInt(this::trees).thenComparingLong(Start::openPairs));
      List<Start> others = tried.stream().filter(start -> !start.equals(best)).toList();
      // The ranks of the inverted intervals alone would not serve the layers of the others.
      if (mayOverlap && trees(best) > 0) {
        others.stream()
            .filter(start -> start.layer.ordered() == best.layer.ordered())
            .forEach(start -> refiner.keepRanks(start.axis, start.layer));
      }
      take(best, others);
    }
  }

  private int trees(Start start) {
    return leavesFewPairs(start, Threshold.TREE_PAIRS_PER_ROW) ? 0 : start.openBounds();
  }

  private boolean leavesFewPairs(Start start, Threshold pairsPerRow) {
    return start.openPairs() <= query.threshold(pairsPerRow) * start.layer.rows();
  }

  /** Sorts on one axis after another, and takes the first that leaves few pairs to test. */
  private boolean tryEach(Members members, List<Axis> axes, Side ordered, List<Start> tried) {
    for (Axis axis : axes) {
      Layer layer = layers.sorted(members, axis.isOneSided() ? axis.keyedOn(ordered) : axis);
      Start start = new Start(axis, layer, parts(members, layer, except(axis)));
      if (leavesFewPairs(start, Threshold.TREE_LEVEL_PAIRS_PER_ROW)) {
        take(start, tried);
        return true;
      }
      tried.add(start);
    }
    return false;
  }

  private void take(Start best, List<Start> others) {
    others.forEach(start -> start.layer.memory().close());
    refine(best.layer, best.parts);
  }

  private boolean addOverlap(Members members, List<Axis> halves, Side ordered) {
    for (int i = 0; i < halves.size(); i++) {
      for (Axis second : halves.subList(i + 1, halves.size())) {
        Overlap overlap = Overlap.of(members, halves.get(i).keyedOn(ordered), second, memory);
        if (overlap != null) {
          add(overlap, except(halves.get(i), second));
          return true;
        }
      }
    }
    return false;
  }

  private void add(Overlap overlap, List<Axis> others) {
    Members proper = overlap.proper();
    List<Runnable> steps = new ArrayList<>();
    for (Axis axis : proper.lackPairs() ? List.<Axis>of() : overlap.axes()) {
      steps.add(
          () -> {
            Layer layer = layers.sorted(proper, axis);
            refine(layer, parts(proper, layer, others));
          });
    }
    for (Side side : Side.values()) {
      Members inverted = overlap.inverted(side);
      if (inverted != null) {
        steps.add(() -> add(inverted, side, false));
      }
    }
    cover.then(steps);
  }

  private List<Part> parts(Members members, Layer layer, List<Axis> axes) {
    return axes.isEmpty() || refiner.hasFewPairs(layer, Threshold.TESTED_PAIRS_PER_ROW)
        ? List.of(new Part(layer.ranges(), axes))
        : Envelope.split(members, layer, axes);
  }

  /** The last part takes over the layer's memory, so that a single one needs no further step. */
  private void refine(Layer layer, List<Part> parts) {
    List<Runnable> steps = new ArrayList<>();
    for (Part part : parts) {
      boolean last = steps.size() == parts.size() - 1;
      steps.add(
          () ->
              refiner.refine(
                  layer.with(part.ranges(), last ? layer.memory() : layer.memory().child()),
                  tests.withAxes(part.axes())));
    }
    cover.then(parts.isEmpty() ? List.of(layer.memory()::close) : steps);
  }

  private List<Axis> except(Axis... covered) {
    return tests.axes().stream().filter(axis -> !List.of(covered).contains(axis)).toList();
  }
}
