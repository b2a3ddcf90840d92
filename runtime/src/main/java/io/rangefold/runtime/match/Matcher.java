package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Costs;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import java.util.function.Function;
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
 *   <tr><td>A further bound whose key follows the sorted one<td>{@link Envelope}<td>a search more
 *   <tr><td>A further {@code <>} that few pairs fail<td>{@link Cuts}<td>O(n + m) more
 *   <tr><td>Any other further bound or {@code <>}<td>{@link RangeTree}<td>log n times as much
 * </table>
 */
public final class Matcher {

  private final Query query;
  private final Reservation memory;
  private final Layers layers;
  private final List<Region> regions;
  private final List<Exclusion> exclusions;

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
    Members members = shared == null ? finder.apply(memory) : shared.members(match, finder, memory);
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
    exclusions =
        match.exclusions().stream()
            .map(each -> Exclusion.of(query, match.clusteredBy(List.of(each)), inputs, memory))
            .toList();
  }

  /** Prepares a match that is made of integers already. */
  Matcher(Region region) {
    query = region.members.query();
    memory = region.members.memory();
    layers = new Layers(query, memory);
    regions = List.of(region);
    exclusions = List.of();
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
      for (Match.Equality each : match.exclusions()) {
        boolean[] nulls = all.inputs().get(side).column(each.columns().get(side)).nulls();
        members = members.without(side, each.nullSafe() ? null : nulls);
      }
    }
    return members;
  }

  /**
   * Exactly the matching pairs, for a fold.
   *
   * @param folded the side whose rows may have several ordinals in a layer
   * @param ordered the side to order where the bounds leave the choice
   */
  public Cover exactCover(Side folded, Side ordered) {
    Cover cover = new Cover();
    Refiner.Goal goal =
        (layer, tests) -> {
          if (tests.isEmpty()) {
            cover.offer(layer, List.of());
          } else {
            cover.then(
                new TestedPairs(query, layer, tests).layers(folded),
                passed -> cover.offer(passed.get(), List.of()));
          }
        };
    cover.then(regions, region -> add(region, folded, ordered, cover, goal));
    return cover;
  }

  /**
   * The matching pairs, with others where testing them is cheaper than avoiding them. The caller
   * must test the exclusions on every pair.
   */
  public Cover cheapestCover(Side ordered) {
    Cover cover = new Cover();
    Refiner.Goal goal = (layer, tests) -> cover.offer(layer, tests.axes());
    cover.then(
        regions,
        region ->
            CoverBuilder.add(
                region.members, new Tests(region.axes, costlyExclusions()), ordered, cover, goal));
    return cover;
  }

  /** The exclusions that may refuse a left row too many pairs for testing them to be cheap. */
  List<Exclusion> costlyExclusions() {
    int rows = regions.get(0).members.rows(Side.RIGHT);
    int limit = query.threshold(Threshold.TESTED_EQUAL_ROWS);
    return exclusions.stream()
        .filter(each -> each.mostFrequent(Side.RIGHT, rows, memory) > limit)
        .toList();
  }

  /** Flags the rows of a side that have a match. */
  public void markMatched(Side side, boolean[] matched) {
    for (Region region : regions) {
      Members members = region.members.without(side, matched);
      if (exclusions.isEmpty() && region.axes.size() == 1 && region.axes.get(0).isOneSided()) {
        boolean[] unmatched = Reach.unmatched(members, region.axes.get(0), side, memory);
        for (int row = 0; row < members.rows(side); row++) {
          matched[row] |= !unmatched[row];
        }
      } else {
        Cover cover = new Cover();
        Refiner.Goal goal = new MatchedRowFinder(query, side, matched);
        add(new Region(members, region.axes), side.other(), smaller(side.other()), cover, goal);
        cover.forEach(layer -> {});
      }
    }
  }

  /** Which rows of a side have a match. */
  public boolean[] matched(Side side) {
    boolean[] matched = memory.flags(regions.get(0).members.rows(side));
    markMatched(side, matched);
    return matched;
  }

  /**
   * Adds the steps for a region.
   *
   * @param listed the side to order if the equalities alone leave few pairs
   */
  private void add(Region region, Side listed, Side ordered, Cover cover, Refiner.Goal goal) {
    Tests tests = tests(region);
    Layer few = tests.isEmpty() ? null : layers.clusteredIfFew(region.members, listed);
    if (few != null) {
      goal.finish(few, tests);
    } else {
      CoverBuilder.add(region.members, tests, ordered, cover, goal);
    }
  }

  private Tests tests(Region region) {
    return new Tests(region.axes, exclusions);
  }

  /**
   * The one layer of a match that has one dimension at most, ordered on the given side if the
   * dimension allows. The match must have no {@link Bound.Rounded} and no exclusion.
   */
  public Layer onlyLayer(Side ordered) {
    Region region = regions.get(0);
    if (region.axes.isEmpty()) {
      return layers.clustered(region.members, ordered);
    }
    Axis axis = region.axes.get(0);
    return layers.sorted(region.members, axis.isOneSided() ? axis.keyedOn(ordered) : axis);
  }

  List<Region> regions() {
    return regions;
  }

  List<Exclusion> exclusions() {
    return exclusions;
  }
}
