package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.fold.FoldPlan.Partial;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.relation.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Computes a fold's partials over one layer: forward if the folded side is the ordered one, and
 * else in reverse. A partial that is contained in another, as a count is in a sum, is not folded
 * again.
 */
final class LayerFold {
  private final Query query;
  private final Fold fold;
  private final Layer layer;
  private final Side folded;
  private final Relation arguments;
  private final boolean forward;
  private final @Nullable SharedStructures shared;
  private final Map<Integer, Column> arranged = new HashMap<>();

  /**
   * Takes its structures from those that are shared, if any are given. The layer is then forward.
   */
  LayerFold(
      Query query,
      Fold fold,
      Layer layer,
      Side folded,
      Relation arguments,
      @Nullable SharedStructures shared) {
    this.shared = shared;
    this.query = query;
    this.fold = fold;
    this.layer = layer;
    this.folded = folded;
    this.arguments = arguments;
    forward = layer.ordered() == folded;
  }

  /** Folds the partials that merge. The states of the others are null. */
  Partials compute() {
    List<Partial> partials = fold.partials();
    int[] sources = new int[partials.size()];
    Map<Integer, Folded> computed = new HashMap<>();
    for (int i = 0; i < sources.length; i++) {
      sources[i] = i;
      if (partials.get(i).merges()) {
        sources[i] = sourceOf(partials.get(i));
        computed.computeIfAbsent(sources[i], source -> fold(partials.get(source)));
      }
    }
    if (computed.values().stream().noneMatch(Folded::readsArguments)) {
      arranged.values().forEach(column -> column.free(layer.memory()));
    }
    return new Partials(
        forward ? 0 : layer.ranges().first(),
        forward ? layer.ranges().count() : layer.ranges().end(),
        layer.of(folded.other()),
        List.of(() -> newReader(sources, computed)));
  }

  private Partials.Reader newReader(int[] sources, Map<Integer, Folded> computed) {
    Folded.Reader[] readers = new Folded.Reader[sources.length];
    computed.forEach((source, states) -> readers[source] = states.newReader());
    List<AggregateFunction> functions = fold.functions();
    return (from, count) -> {
      Column[][] states = new Column[sources.length][];
      for (int i = 0; i < sources.length; i++) {
        Folded.Reader reader = readers[i];
        states[i] = reader == null ? null : NoInline.get(() -> reader.states(from, count));
      }
      for (int i = 0; i < sources.length; i++) {
        Column[] source = states[sources[i]];
        states[i] =
            source != null && functions.get(i).is(Trait.COUNTS) ? new Column[] {source[0]} : source;
      }
      return states;
    };
  }

  /**
   * The partial whose state holds this one's: the first sum that does, or else the first of its
   * like.
   */
  private int sourceOf(Partial partial) {
    List<Partial> partials = fold.partials();
    int like = -1;
    for (int i = 0; i < partials.size(); i++) {
      Partial other = partials.get(i);
      if (partial.function().is(Trait.COUNTS) && other.merges()) {
        boolean sameRows =
            other.function().is(Trait.LINEAR) && nullable(other).equals(nullable(partial));
        if (sameRows && !other.function().is(Trait.COUNTS)) {
          return sourceOf(other);
        }
        like = like < 0 && sameRows ? i : like;
      } else if (like < 0
          && other.merges()
          && other.arguments().equals(partial.arguments())
          && (other.equals(partial) || other.function().sharesStateWith(partial.function()))) {
        like = i;
      }
    }
    return like;
  }

  /** The arguments that decide which rows a partial counts. */
  private List<Integer> nullable(Partial partial) {
    return partial.arguments().stream()
        .filter(argument -> arguments.column(argument).nulls() != null)
        .toList();
  }

  private Folded fold(Partial partial) {
    boolean counts = partial.function().is(Trait.COUNTS);
    List<Integer> read = counts ? nullable(partial) : partial.arguments();
    if (shared != null) {
      return shared.fold(layer, partial.function(), read.stream().map(arguments::column).toList());
    }
    Column[] columns = read.stream().map(this::arrange).toArray(Column[]::new);
    return forward
        ? RangeFold.forward(query, partial.function(), columns, layer.ranges(), layer.memory())
        : RangeFold.reverse(query, partial.function(), columns, layer.ranges(), layer.memory());
  }

  private Column arrange(int argument) {
    return arranged.computeIfAbsent(
        argument, key -> layer.arrange(query, folded, arguments.column(argument)));
  }
}
