package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Costs;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the layers for a match between two relations.
 *
 * <table>
 *   <caption>The method for n ordered rows and m probe rows</caption>
 *   <tr><td>No dimension<td>clusters<td>O(n + m)
 *   <tr><td>A row or two in each cluster<td>{@link TestedPairs}<td>O(n + m)
 *   <tr><td>One dimension<td>{@link SortedKeys}<td>O(n + m) for even keys, else O((n + m) log n)
 *   <tr><td>Intervals that overlap<td>{@link Overlap}<td>twice that
 *   <tr><td>Two dimensions<td>{@link RangeTree}<td>O((n + m) log n)
 * </table>
 */
public final class Matcher {

  private final Query query;
  private final Reservation memory;
  private final Layers layers;
  private final List<Region> regions;

  /** One of the disjoint parts of a match, with an axis for each dimension. */
  record Region(Members members, List<Axis> axes) {}

  /** Prepares a match, using the clusters of either input if they have been made already. */
  public Matcher(
      Query query,
      Match match,
      Sides<Relation> inputs,
      @Nullable Clusters known,
      Reservation memory) {
    this(query, match, inputs, known, null, memory);
  }

  /** The same, sharing what it can with other matches of the same inputs. */
  public Matcher(
      Query query,
      Match match,
      Sides<Relation> inputs,
      @Nullable Clusters known,
      @Nullable SharedSearches shared,
      Reservation memory) {
    this.query = query;
    this.memory = memory;
    layers = new Layers(query, memory);
    Function<Reservation, Members> finder =
        target -> {
          try (Reservation scratch = memory.child()) {
            Clusters clusters = known != null ? known : clusters(query, match, inputs, scratch);
            return Members.of(query, clusters, inputs, target);
          }
        };
    Members members =
        shared == null
            ? finder.apply(memory)
            : shared.members(match, finder).sharing(shared, memory);
    Match before = match.precondition();
    Sides<Relation> terms =
        Sides.of(
            side ->
                Terms.evaluate(
                    query,
                    match.terms().get(side),
                    inputs.get(side),
                    () ->
                        before == null
                            ? members.partnered(side)
                            : new Matcher(query, before, inputs, known, memory).matched(side),
                    memory));
    List<Region> parts = List.of(new Region(filtered(members, match, terms), List.of()));
    for (Dimension dimension : match.dimensions()) {
      AxisBuilder builder = new AxisBuilder(query, match, dimension, terms, memory);
      parts = parts.stream().flatMap(part -> builder.refine(part).stream()).toList();
    }
    regions = parts;
  }

  static Clusters clusters(Query query, Match match, Sides<Relation> inputs, Reservation memory) {
    Side smaller = inputs.left().rows() < inputs.right().rows() ? Side.LEFT : Side.RIGHT;
    return new Clusters(query, match, smaller, inputs.get(smaller), memory);
  }

  /** The side with fewer rows, which is the cheaper to order; in a tie, the one given. */
  public Side smaller(Side tie) {
    Members members = regions.get(0).members;
    return members.rows(tie.other()) < members.rows(tie) ? tie.other() : tie;
  }

  /** Whether so many clusters leave hardly more pairs than rows, if they are of even size. */
  public static boolean leavesFewPairs(Costs costs, long clusters, long left, long right) {
    return clusters > 1
        && left * right / clusters <= costs.get(Threshold.TESTED_PAIRS_PER_ROW) * (left + right);
  }

  private Members filtered(Members all, Match match, Sides<Relation> terms) {
    Members members = all;
    for (Side side : Side.values()) {
      for (int filter : match.filters().get(side)) {
        long[] passed = terms.get(side).column(filter).words();
        boolean[] failed = memory.flags(members.rows(side));
        for (int row = 0; row < members.rows(side); row++) {
          failed[row] = passed[row] == 0;
        }
        members = members.without(side, failed);
      }
    }
    return members;
  }

  /**
   * Exactly the matching pairs, for a fold. There may be two dimensions at most, and if both have
   * two bounds their keys must be on one side.
   *
   * @param folded the side whose rows may have several ordinals in a layer
   */
  public List<Supplier<Layer>> exactCover(Side folded) {
    return exactCover(folded, smaller(folded));
  }

  /** The same, with a side to order where the bounds leave the choice. */
  public List<Supplier<Layer>> exactCover(Side folded, Side ordered) {
    List<Supplier<Layer>> all = new ArrayList<>();
    for (Region region : regions) {
      Members members = region.members;
      Layer tested = region.axes.isEmpty() ? null : layers.tested(members, region.axes, folded);

      all.addAll(tested != null ? List.of(() -> tested) : exact(members, region.axes, ordered));
    }
    return all;
  }

  /** Disjoint parts of the match, with further pairs where testing is cheaper than avoiding. */
  public List<Cover> cheapestCovers(Side ordered) {
    return regions.stream()
        .map(
            region ->
                region.axes.size() <= 1
                    ? new Cover(exact(region.members, region.axes, ordered), List.of())
                    : cheapest(region.members, region.axes, ordered))
        .toList();
  }

  /** Which rows of a side have a match. */
  public boolean[] matched(Side side) {
    boolean[] matched = memory.flags(regions.get(0).members.rows(side));
    for (Cover cover : cheapestCovers(side.other())) {
      for (Supplier<Layer> next : cover.layers()) {
        Layer layer = next.get();
        if (cover.untested().isEmpty()) {
          layer.markMatched(side, matched);
        } else {
          TestedPairs.markMatched(query, layer, cover.untested(), side, matched);
        }
        layer.memory().close();
      }
    }
    return matched;
  }

  /**
   * The one layer of a match that has one dimension at most, ordered on the given side if the
   * dimension allows. The match must have no {@link Bound.Rounded}.
   */
  public Layer onlyLayer(Side ordered) {
    Region region = regions.get(0);
    return region.axes.isEmpty()
        ? layers.clustered(region.members, ordered)
        : layers.sorted(region.members, region.axes.get(0).keyedOn(keySide(region.axes, ordered)));
  }

  List<Region> regions() {
    return regions;
  }

  private List<Supplier<Layer>> exact(Members members, List<Axis> axes, Side ordered) {
    if (axes.isEmpty()) {
      return List.of(() -> layers.clustered(members, ordered));
    }
    List<Axis> keyed = keyedOn(axes, keySide(axes, ordered));
    if (keyed.size() == 1) {
      return List.of(() -> layers.sorted(members, keyed.get(0)));
    }
    List<Supplier<Layer>> overlap =
        Overlap.cover(query, members, keyed.get(0), keyed.get(1), memory);
    return overlap != null ? overlap : tree(members, keyed.get(0), keyed.get(1));
  }

  private Cover cheapest(Members members, List<Axis> axes, Side ordered) {
    List<Axis> oneSided = keyedOn(axes.stream().filter(Axis::isOneSided).toList(), ordered);
    if (oneSided.size() == axes.size()) {
      for (int i = 0; i < axes.size(); i++) {
        for (int j = i + 1; j < axes.size(); j++) {
          List<Supplier<Layer>> overlap =
              Overlap.cover(query, members, oneSided.get(i), oneSided.get(j), memory);
          if (overlap != null) {
            return new Cover(overlap, except(axes, axes.get(i), axes.get(j)));
          }
        }
      }
    }
    List<Candidate> candidates = new ArrayList<>();
    for (Axis axis : axes) {
      candidates.add(
          new Candidate(
              axis, layers.sorted(members, axis.isOneSided() ? axis.keyedOn(ordered) : axis)));
    }
    candidates.sort(Comparator.comparingLong(candidate -> candidate.layer.ranges().width()));
    candidates.stream().skip(1).forEach(candidate -> candidate.layer.memory().close());
    Candidate narrowest = candidates.get(0);
    long rows = (long) members.rows(Side.LEFT) + members.rows(Side.RIGHT);
    if (narrowest.layer.ranges().width() <= query.threshold(Threshold.TREE_PAIRS_PER_ROW) * rows) {
      return new Cover(List.of(narrowest::layer), except(axes, narrowest.axis));
    }
    narrowest.layer.memory().close();
    Axis x = narrowest.axis;
    Axis y = candidates.get(1).axis;
    boolean opposed = !x.isOneSided() && !y.isOneSided() && x.keySide() != y.keySide();
    List<Axis> pair = List.of(x, opposed ? new Axis(y.keySide(), y.keys(), y.lows(), null) : y);
    List<Axis> keyed = keyedOn(pair, keySide(pair, ordered));
    return new Cover(
        tree(members, keyed.get(0), keyed.get(1)), opposed ? except(axes, x) : except(axes, x, y));
  }

  private static List<Axis> except(List<Axis> axes, Axis... covered) {
    return axes.stream().filter(axis -> !List.of(covered).contains(axis)).toList();
  }

  private record Candidate(Axis axis, Layer layer) {}

  private List<Supplier<Layer>> tree(Members members, Axis one, Axis two) {
    boolean swap = one.isOneSided();
    return new RangeTree(query, members, swap ? two : one, swap ? one : two, memory).layers();
  }

  /** The side that an axis with two bounds dictates, or else the preferred one. */
  private static Side keySide(List<Axis> axes, Side preferred) {
    return axes.stream()
        .filter(axis -> !axis.isOneSided())
        .map(Axis::keySide)
        .findFirst()
        .orElse(preferred);
  }

  private static List<Axis> keyedOn(List<Axis> axes, Side side) {
    return axes.stream().map(axis -> axis.keyedOn(side)).toList();
  }
}
