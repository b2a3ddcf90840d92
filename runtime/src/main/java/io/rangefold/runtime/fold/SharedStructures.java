package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Arrangement;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.SharedSearches;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.ForwardFold;
import io.rangefold.runtime.range.Ranges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The structures of forward layers over one relation. Layers that have the same order share each
 * structure, so the sums of a column over any number of windows come from one prefix sum.
 */
final class SharedStructures {
  private final Query query;
  private final SharedSearches searches;
  private final int rows;
  private final Reservation memory;
  private final List<Column> columns = new ArrayList<>();
  private final Map<Arranged, Column> arranged = new HashMap<>();
  private final List<Structure> structures = new ArrayList<>();

  private record Arranged(Column column, Arrangement order, int ordinals) {}

  private record Structure(
      AggregateFunction function, List<Column> arguments, int ordinals, ForwardFold fold) {}

  /** Structures over a relation of so many rows, which last as long as the memory. */
  SharedStructures(Query query, SharedSearches searches, int rows, Reservation memory) {
    this.query = query;
    this.searches = searches;
    this.rows = rows;
    this.memory = memory;
  }

  /**
   * Folds the ranges of a layer.
   *
   * @param arguments by row; they must last as long as this does
   */
  Folded fold(Layer layer, AggregateFunction function, List<Column> arguments) {
    int ordinals = searches.ordinals(layer);
    List<Column> ordered =
        arguments.stream().map(column -> arrange(first(column), layer.order(), ordinals)).toList();
    for (Structure known : structures) {
      if (known.arguments.equals(ordered)
          && known.ordinals == ordinals
          && known.function.sharesStateWith(function)) {
        query.counters().note("shared structure");
        return known.fold.over(layer.ranges());
      }
    }
    Ranges all = Ranges.prefixes(new int[] {ordinals}, ordinals);
    ForwardFold fold =
        new ForwardFold(query, function, ordered.toArray(Column[]::new), all, memory);
    structures.add(new Structure(function, ordered, ordinals, fold));
    return fold.over(layer.ranges());
  }

  private Column arrange(Column column, Arrangement order, int ordinals) {
    return arranged.computeIfAbsent(
        new Arranged(column, order, ordinals), key -> order.apply(query, column, ordinals, memory));
  }

  /** Each fold computes its own arguments, so equal ones are found by their values. */
  private Column first(Column column) {
    for (Column known : columns) {
      if (known.hasSameWords(column, rows)) {
        return known;
      }
    }
    columns.add(column);
    return column;
  }
}
