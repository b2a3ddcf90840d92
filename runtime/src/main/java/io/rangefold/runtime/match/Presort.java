package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a join's inputs once, ahead of many layers. Each layer then finds its keys in order and its
 * probe rows together, and what it writes for each row goes through memory in order. The order is
 * only a help: any other gives the same pairs.
 *
 * @param guide has the equalities that all the matches share, and the dimensions of one
 */
public record Presort(Match guide) {
  /** Takes matches of which at least one has a dimension. */
  public static Presort of(List<Match> matches) {
    Match bounded =
        matches.stream().filter(match -> !match.dimensions().isEmpty()).findFirst().orElseThrow();
    return new Presort(bounded.clusteredBy(Match.sharedKeys(matches)));
  }

  /**
   * All rows of each side, by their clusters and then by the start of their range. A side stays as
   * it is if no one-word column gives that.
   *
   * @param known the guide's clusters, if they have been made
   */
  public Sides<Relation> sort(
      Query query,
      Sides<Relation> rows,
      Sides<List<DataType>> types,
      @Nullable Clusters known,
      Reservation memory) {
    try (Reservation scratch = memory.child()) {
      Clusters clusters = known != null ? known : Matcher.clusters(query, guide, rows, scratch);

      if (rows.left().rows() >= query.threshold(Threshold.SELF_JOIN_ROWS) && areInOneOrder(rows)) {
        query.counters().note("one sort for both sides");
        return sortTogether(query, rows, types.left(), clusters, memory);
      }
      return Sides.of(side -> sort(query, side, rows.get(side), types.get(side), clusters, memory));
    }
  }

  /** Whether the sides have the same keys in the same rows, as those of a self-join do. */
  private boolean areInOneOrder(Sides<Relation> rows) {
    int count = rows.left().rows();
    return count == rows.right().rows()
        && Stream.concat(
                Stream.of(Sides.of(this::column)),
                guide.equalities().stream().map(Match.Equality::columns))
            .allMatch(
                pair ->
                    Math.min(pair.left(), pair.right()) >= 0
                        && rows.left()
                            .column(pair.left())
                            .hasSameWords(rows.right().column(pair.right()), count));
  }

  /** Sorts the columns of both sides as further ones of the left, and each distinct one once. */
  private Sides<Relation> sortTogether(
      Query query,
      Sides<Relation> rows,
      List<DataType> types,
      Clusters clusters,
      Reservation memory) {
    int count = rows.left().rows();
    List<Column> all = new ArrayList<>(List.of(rows.left().columns()));
    List<Integer> rightPlaces = new ArrayList<>();
    for (Column column : rows.right().columns()) {
      int place = 0;
      while (place < all.size() && !all.get(place).hasSameWords(column, count)) {
        place++;
      }
      if (place == all.size()) {
        all.add(column);
      }
      rightPlaces.add(place);
    }
    Relation both = new Relation(count, all.toArray(Column[]::new));
    Relation sorted = sort(query, Side.LEFT, both, types, clusters, memory);
    return new Sides<>(
        sorted.select(IntStream.range(0, types.size()).boxed().toList()),
        sorted.select(rightPlaces));
  }

  private Relation sort(
      Query query,
      Side side,
      Relation rows,
      List<DataType> types,
      Clusters clusters,
      Reservation memory) {
    int column = column(side);
    if (column < 0 || !types.get(column).isOneWord()) {
      return rows;
    }
    try (Reservation scratch = memory.child()) {
      int count = rows.rows();
      long[] keys =
          AxisBuilder.ordered(query, types.get(column), rows.select(List.of(column)), scratch);
      int[] clusterOf = clusters.of(side, rows, scratch);
      int clusterCount = clusterOf == null ? 1 : clusters.count() + 1;
      if (clusterOf != null) {
        RowLists.replaceNegative(clusterOf, 0, count, clusters.count(), clusterOf, 0);
      }
      Arrangement order =
          KeyOrder.of(query, keys, clusterOf, count, clusterCount, scratch).arrangement();
      return new Relation(
          count,
          Arrays.stream(rows.columns())
              .map(each -> order.apply(query, each, count, memory))
              .toArray(Column[]::new));
    }
  }

  /** Of an overlap's two dimensions, a side's start is in the one in which it is the lesser. */
  private int column(Side side) {
    return guide.dimensions().stream()
        .min(Comparator.comparing(dimension -> !isLesser(dimension, side)))
        .orElseThrow()
        .sortedBy()
        .get(side);
  }

  private static boolean isLesser(Dimension dimension, Side side) {
    return dimension.bounds().stream()
        .anyMatch(bound -> bound.isLower() != (dimension.keySide() == side));
  }
}
