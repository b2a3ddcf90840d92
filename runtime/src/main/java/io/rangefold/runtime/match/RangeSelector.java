package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DoubleOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks, from batches of one side, the rows that match each of a few rows of the other. */
public final class RangeSelector {
  private final Clusters clusters;

  /** The probe rows' clusters, or null if the match puts all rows of both sides in one. */
  private final int @Nullable [] clusterOf;

  private final List<Key> keys;

  /** A column of the batches, and the span that each probe row admits of its ordered values. */
  private record Key(int column, boolean floating, List<KeyRange> spans) {}

  private RangeSelector(Clusters clusters, int @Nullable [] clusterOf, List<Key> keys) {
    this.clusters = clusters;
    this.clusterOf = clusterOf;
    this.keys = keys;
  }

  /**
   * Returns null unless there are dimensions, each bounds a one-word column of the other side, and
   * there is no exclusion.
   *
   * @param match has no filters
   * @param clusters those of the probe rows
   */
  public static @Nullable RangeSelector of(
      Query query, Match match, Clusters clusters, Relation probes, Reservation memory) {
    if (!match.exclusions().isEmpty()) {
      return null;
    }
    Side side = clusters.side();
    Projection terms = match.terms().get(side.other());
    List<Key> keys = new ArrayList<>();
    for (Dimension dimension : match.dimensions()) {
      RangeSummary.RowRanges ranges =
          dimension.keySide() == side || terms.inputOf(dimension.key()) < 0
              ? null
              : RangeSummary.RowRanges.of(query, match, dimension, side, probes, memory);
      if (ranges == null) {
        return null;
      }
      List<KeyRange> spans =
          IntStream.range(0, probes.rows())
              .mapToObj(row -> ranges.summarize(row, row + 1).outer())
              .toList();
      boolean floating = terms.types().get(dimension.key()).kind().isFloating();
      keys.add(new Key(terms.inputOf(dimension.key()), floating, spans));
    }
    int[] clusterOf =
        match.hasOnlyDimensions()
            ? null
            : Objects.requireNonNullElse(clusters.of(side, probes, memory), new int[probes.rows()]);
    return keys.isEmpty() ? null : new RangeSelector(clusters, clusterOf, keys);
  }

  public Selector newSelector() {
    return new Selector();
  }

  /** One thread's instance. */
  public final class Selector {
    private final Clusters.Finder finder = clusters.newFinder(clusters.side().other());
    private final int[] found = new int[Batch.MAX_ROWS];
    private final long[][] ordered = new long[keys.size()][Batch.MAX_ROWS];
    private Batch batch = new Batch(0);

    private Selector() {}

    public void begin(Batch next) {
      batch = next;
      if (clusterOf != null) {
        finder.find(next.columns(), next.rows(), found);
      }
      for (int i = 0; i < ordered.length; i++) {
        long[] words = next.column(keys.get(i).column).words();
        ordered[i] =
            keys.get(i).floating ? DoubleOrder.keys(words, 0, next.rows(), ordered[i]) : words;
      }
    }

    /** Lists the batch's rows that match one probe row, and returns their number. */
    public int select(int probe, int[] rows) {
      if (clusterOf != null && clusterOf[probe] == Clusters.NONE) {
        return 0;
      }
      int count = keys.get(0).spans.get(probe).select(ordered[0], batch.rows(), rows);
      for (int i = 0; i < ordered.length; i++) {
        Column column = batch.column(keys.get(i).column);
        count = i == 0 ? count : within(keys.get(i).spans.get(probe), ordered[i], rows, count);
        count = column.nulls() == null ? count : present(column.nulls(), rows, count);
      }
      return clusterOf == null ? count : inCluster(clusterOf[probe], rows, count);
    }

    private int inCluster(int cluster, int[] rows, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        rows[kept] = row;
        kept += ((found[row] ^ cluster) - 1 & ~found[row]) >>> 31;
      }
      return kept;
    }
  }

  private static int within(KeyRange span, long[] values, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count && span.min() <= span.max(); i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += span.holds(values[row]);
    }
    return kept;
  }

  private static int present(boolean[] nulls, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += nulls[row] ? 0 : 1;
    }
    return kept;
  }
}
