package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Envelope.Part;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Splits a layer into layers whose pairs pass further tests, one test at a time. Each axis takes a
 * {@link RangeTree}, and so a factor of log n. An exclusion takes {@link Cuts}, or a tree if many
 * labels are equal. Splitting stops wherever testing the pairs that are left costs less.
 */
final class Refiner {

  private final Query query;
  private final Members members;
  private final Cover cover;
  private final Goal goal;
  private final Map<Ranked, Optional<Ranks>> ranks = new HashMap<>();

  /** What is done with the layers that are split no further. */
  interface Goal {
    /** Takes over a layer, whose pairs are few unless there is nothing left to test. */
    void finish(Layer layer, Tests tests);

    /** The part of a layer that still matters, in the same memory. */
    default Layer narrow(Layer layer, Tests tests) {
      return layer;
    }
  }

  /** An axis or an exclusion, with the side whose rows are ranked. */
  private record Ranked(Record test, Side side) {}

  /** Serves any layers of the given members. */
  Refiner(Members members, Cover cover, Goal goal) {
    this.members = members;
    this.cover = cover;
    this.goal = goal;
    query = members.query();
  }

  /** Takes over a layer. */
  void refine(Layer whole, Tests tests) {
    Layer layer =
        tests.isEmpty() || whole.ranges().width() == 0 ? whole : goal.narrow(whole, tests);
    if (layer.ranges().width() == 0) {
      layer.memory().close();
    } else if (tests.isEmpty()) {
      goal.finish(layer, tests);
    } else if (hasFewPairs(
        layer,
        tests.axes().isEmpty() ? Threshold.TESTED_PAIRS_PER_ROW : Threshold.TREE_PAIRS_PER_ROW)) {
      test(layer, tests);
    } else if (!tests.exclusions().isEmpty() && takesTreeAtOnce(layer, tests)) {
      addTreeOfLabels(layer, tests);
    } else if (tests.axes().isEmpty()) {
      cut(layer, tests);
    } else {
      Axis axis = tests.axes().get(0);
      ranks
          .computeIfAbsent(new Ranked(axis, layer.ordered()), key -> rank(axis, key.side))
          .ifPresentOrElse(
              limits -> addTree(layer, limits, tests, tests.replacingFirstAxis(List.of())),
              () -> refine(layer, tests.replacingFirstAxis(axis.halves())));
    }
  }

  boolean hasFewPairs(Layer layer, Threshold pairsPerRow) {
    return layer.ranges().width() <= query.threshold(pairsPerRow) * layer.rows();
  }

  /** Saves a sort, given the layer of all the members on an axis. */
  void keepRanks(Axis axis, Layer layer) {
    ranks.put(
        new Ranked(axis, layer.ordered()),
        Optional.of(Ranks.of(members, layer, axis, members.memory())));
  }

  /**
   * A band around a key of the other side is two keys of this one. They can share their ranks only
   * if they rise together, as they do where all bands are equally wide.
   */
  private Optional<Ranks> rank(Axis axis, Side side) {
    try (Reservation scratch = members.memory().child()) {
      List<Axis> keys = axis.keySide() == side ? List.of(axis) : axis.halves();
      Layer layer = new Layers(query, scratch).sorted(members, keys.get(0).keyedOn(side));
      if (keys.size() > 1) {
        List<Part> parts = Envelope.split(members, layer, List.of(keys.get(1)));
        if (parts.size() != 1 || !parts.get(0).axes().isEmpty()) {
          return Optional.empty();
        }
        layer = layer.with(parts.get(0).ranges(), scratch);
      }
      return Optional.of(Ranks.of(members, layer, axis, members.memory()));
    }
  }

  private void test(Layer layer, Tests tests) {
    query.counters().note("ranges: few pairs, each tested");
    goal.finish(layer, tests);
  }

  /**
   * Of two labels one level settles all, which then spares each level of the axes a further one.
   * And labels that are few for the width of the ranges would leave too many holes to cut.
   */
  private boolean takesTreeAtOnce(Layer layer, Tests tests) {
    long labels = tests.exclusions().get(0).count() - 1L;
    long meanWidth = layer.ranges().width() / layer.ranges().count();
    return tests.axes().isEmpty()
        ? meanWidth > labels * query.threshold(Threshold.CUT_RANGE_HOLES)
        : labels <= query.threshold(Threshold.LABELS_SPLIT_FIRST);
  }

  private void addTreeOfLabels(Layer layer, Tests tests) {
    Exclusion exclusion = tests.exclusions().get(0);
    Optional<Ranks> labels =
        ranks.computeIfAbsent(
            new Ranked(exclusion, layer.ordered()),
            key -> Optional.of(Ranks.of(members, exclusion, key.side, members.memory())));
    addTree(layer, labels.orElseThrow(), tests, tests.withoutFirstExclusion());
  }

  /** Of all the tests, some remain for the pairs that the tree lets through. */
  private void addTree(Layer layer, Ranks limits, Tests tests, Tests remaining) {

    RangeTree tree = new RangeTree(query, layer, limits, layer.memory());
    cover.then(List.of(() -> descend(tree, tests, remaining), layer.memory()::close));
  }

  private void descend(RangeTree tree, Tests tests, Tests remaining) {
    long pairs = tree.undecidedPairs();
    if (pairs > query.threshold(Threshold.TREE_LEVEL_PAIRS_PER_ROW) * tree.rows()) {
      cover.then(List.of(() -> descend(tree, tests, remaining)));
      cover.then(tree.nextLevel(), level -> refine(level.get(), remaining));
    } else if (pairs > 0) {
      cover.then(tree.undecided(), rest -> goal.finish(rest.get(), tests));
    }
  }

  private void cut(Layer layer, Tests tests) {
    Exclusion exclusion = tests.exclusions().get(0);
    Side side = layer.ordered();
    Reservation own = layer.memory().child();
    Cuts cuts = new Cuts(query, layer, exclusion, members.rows(side.other()), own);
    Ranges crowded = cuts.crowded();
    if (!cuts.hasHoles()) {
      own.close();
      refine(layer, tests.withoutFirstExclusion());
    } else if (crowded.width() > query.threshold(Threshold.TREE_PAIRS_PER_ROW) * layer.rows()) {
      own.close();
      addTreeOfLabels(layer, tests);
    } else {
      query.counters().note("ranges: cut at equal keys");
      List<Runnable> steps =
          new ArrayList<>(List.of(() -> peel(cuts, tests.withoutFirstExclusion())));
      steps.add(
          crowded.width() == 0
              ? layer.memory()::close
              : () -> test(layer.with(crowded, layer.memory()), tests));
      cover.then(steps);
    }
  }

  private void peel(Cuts cuts, Tests tests) {
    if (cuts.hasNext()) {
      cover.then(List.of(() -> refine(cuts.next(), tests), () -> peel(cuts, tests)));
    }
  }
}
