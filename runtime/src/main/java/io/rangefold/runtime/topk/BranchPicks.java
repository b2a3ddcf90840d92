package io.rangefold.runtime.topk;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.PairTest;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.match.Axis;
import io.rangefold.runtime.match.Cover;
import io.rangefold.runtime.match.KeyedCover;
import io.rangefold.runtime.match.KeyedLayer;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DoubleOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the layers and kernels for one branch of a top-k join, between two relations.
 *
 * <table>
 *   <caption>The method for each prefix of the order</caption>
 *   <tr><td>A distance<td>a {@link KeyedCover}, walked from each row's pivot
 *   <tr><td>A range key<td>a {@link KeyedCover}, walked from one end of each range
 *   <tr><td>Other keys of the right side<td>any cover, walked by a {@link Ranking} or painted
 *   <tr><td>None<td>any cover, in which all matches tie
 * </table>
 *
 * If the order goes on after its prefix, all that tie with a row's last pick are picked too.
 */
final class BranchPicks {
  private final Query query;
  private final TopKPlan plan;
  private final Sides<Relation> rows;
  private final Reservation memory;
  private final Matcher matcher;
  private final PairTest test;
  private final boolean followsPrefix;
  private final Method method;
  private boolean hasKeptTies;

  /** Some layers, and the kernel for each. */
  private record Method(Cover cover, Function<Layer, Selection> kernel) {}

  /** Takes over the reservation, which the source of the picks closes. */
  BranchPicks(
      TopKPlan plan, int branch, JoinInputs inputs, Sides<Relation> rows, Reservation memory) {
    this.plan = plan;
    this.rows = rows;
    this.memory = memory;
    query = inputs.query();
    matcher = inputs.matcher(inputs.matches().get(branch), rows, memory);
    test = new PairTest(rows, plan.join().branches().get(branch).residual());
    Sides<Relation> terms = RangefoldException.<Sides<Relation>>unlessDataError(this::terms);
    followsPrefix = terms != null;
    if (terms == null) {
      // Only the pairs can tell whether the query itself fails.
      query.counters().note("top-k: pairs visited");
      method = ranked(new Relation(0), List.of());
    } else {
      method = choose(terms, plan.prefix().dimensions().get(branch));
    }
  }

  private Sides<Relation> terms() {
    return Sides.of(
        side ->
            Terms.evaluate(
                query,
                plan.prefix().terms().get(side),
                rows.get(side),
                () -> matcher.matched(side),
                memory));
  }

  private Method choose(Sides<Relation> terms, int dimension) {
    Distance distance = plan.prefix().distance();
    List<SortKey> keys = plan.prefix().keys();
    if (distance == null) {
      return dimension < 0 ? ranked(terms.right(), keys) : byKey(terms.right(), keys, dimension);
    }
    boolean floating = plan.prefix().terms().left().types().get(0).kind().isFloating();
    Column pivots = operand(terms.left(), floating);
    KeyedCover.Key key = new KeyedCover.Key(operand(terms.right(), floating), floating, dimension);
    KeyedCover cover =
        KeyedCover.of(query, matcher, key, distance.absolute() ? pivots.words() : null);
    return new Method(
        cover.cover(),
        layer -> {
          KeyedLayer keyed = cover.keyed(layer);
          long[] sorted = keyed.keys();
          Column byRange = layer.arrange(query, Side.LEFT, pivots);
          Lead lead =
              sorted == null ? null : new Lead(distance, sorted, byRange, keyed.splits(), null);
          return select(layer, lead, terms.right(), keys, keepsTies());
        });
  }

  /** The last of some terms, as integers in their order. */
  private Column operand(Relation terms, boolean floating) {
    Column column = terms.column(terms.columns().length - 1);
    if (!floating) {
      return column;
    }
    long[] keys = memory.longs(terms.rows());
    query.parallelRanges(
        terms.rows(), (from, to) -> DoubleOrder.keys(column.words(), from, to, keys));
    return Column.ofWords(keys, column.nulls());
  }

  private Method byKey(Relation terms, List<SortKey> keys, int dimension) {
    KeyedCover cover = KeyedCover.ofDimension(query, matcher, dimension);
    Distance distance = Distance.ofKey(keys.get(0).descending());
    return new Method(
        cover.cover(),
        layer -> {
          KeyedLayer keyed = cover.keyed(layer);
          BoundSkipper skipper =
              cover.cover().untested().stream()
                  .filter(Axis::isOneSided)
                  .findFirst()
                  .map(axis -> new BoundSkipper(query, layer, axis))
                  .orElse(null);
          Lead lead = new Lead(distance, requireNonNull(keyed.keys()), null, null, skipper);
          boolean ties = keepsTies() && keyed.mayTieBeyond(query, 1);
          return select(layer, lead, terms, keys.subList(1, keys.size()), ties);
        });
  }

  private Method ranked(Relation terms, List<SortKey> keys) {
    return new Method(
        matcher.cheapestCover(Side.RIGHT), layer -> select(layer, null, terms, keys, keepsTies()));
  }

  private boolean keepsTies() {
    return plan.picksTies() || !followsPrefix;
  }

  private Selection select(
      Layer layer, @Nullable Lead lead, Relation terms, List<SortKey> keys, boolean withTies) {
    hasKeptTies |= withTies;
    Ranges ranges = layer.ranges();
    Column[] columns = new Column[keys.size()];
    List<SortKey> renumbered = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      columns[i] = layer.arrange(query, Side.RIGHT, terms.column(keys.get(i).column()));
      renumbered.add(keys.get(i).withColumn(i));
    }
    Cutoff cutoff = new Cutoff(plan.cutoff().count(), withTies);
    if (layer.ordered() == Side.LEFT) {
      Relation values = new Relation(ranges.count(), columns);
      return new PaintedRanges(query, ranges, values, renumbered, cutoff, layer.memory());
    }
    Ranking ranking =
        new Ranking(query, new Relation(ranges.end(), columns), renumbered, layer.memory());
    return new WalkedRanges(query, ranges, lead, ranking, cutoff);
  }

  Sides<Relation> rows() {
    return rows;
  }

  /** Whether each layer gives a left row only its first matches there. */
  boolean followsWholeOrder() {
    return followsPrefix && plan.prefix().whole();
  }

  /** Whether a layer may give a left row ties, after the picks that are better by the first key. */
  boolean picksTiesInOrder() {
    return followsPrefix && plan.prefix().hasKeys() && plan.picksTies();
  }

  /** Whether a layer that has been opened may give a left row more picks than the count. */
  boolean hasKeptTies() {
    return hasKeptTies;
  }

  /** Whether the picks are just the first matches of each left row in this branch. */
  boolean areFinal() {
    return followsWholeOrder() && method.cover.hasOneLayerAtMost();
  }

  /**
   * The picks of one layer after another.
   *
   * @param wantsTies for each layer; see {@link Selection#newPicker}
   */
  Source open(
      List<LayerPicks.Output> outputs,
      List<LayerPicks.Marks> marks,
      Function<Layer, @Nullable IntPredicate> wantsTies) {
    Function<Layer, Source> picks =
        layer ->
            new LayerPicks(
                query,
                layer,
                method.kernel.apply(layer),
                wantsTies.apply(layer),
                test.after(method.cover.untested()),
                outputs,
                marks);
    return Phases.ofLayers(query, method.cover, picks, memory::close);
  }
}
