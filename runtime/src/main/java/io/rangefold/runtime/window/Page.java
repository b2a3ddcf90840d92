package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive sorted rows that one thread evaluates together, and what its functions share: where
 * each row's partition, peers and frames begin and end. Arrays are indexed from the first row.
 */
final class Page implements AutoCloseable {
  static final int PAGES_IN_REACH = 2;

  private final Query query;
  private final SortedRows rows;
  private final int from;
  private final int count;
  private final Reservation memory;
  private final Map<Frame, List<Bounds>> frames = new HashMap<>();
  private int @Nullable [] partitionStarts;
  private int @Nullable [] partitionEnds;
  private int @Nullable [] peerStarts;
  private int @Nullable [] peerEnds;

  Page(Query query, SortedRows rows, int from, int count, Reservation parent) {
    this.query = query;
    this.rows = rows;
    this.from = from;
    this.count = count;
    memory = parent.child();
  }

  /** A query that does its work on the page's thread. */
  Query query() {
    return query;
  }

  int from() {
    return from;
  }

  int count() {
    return count;
  }

  /** The most rows that are fetched at once. */
  int reach() {
    return PAGES_IN_REACH * query.morselRows(rows.rows());
  }

  /** Memory that is freed with the page. */
  Reservation memory() {
    return memory;
  }

  int[] partitionStarts() {
    if (partitionStarts == null) {
      partitionStarts = starts(rows.partitions());
    }
    return partitionStarts;
  }

  int[] partitionEnds() {
    if (partitionEnds == null) {
      partitionEnds = ends(rows.partitions());
    }
    return partitionEnds;
  }

  int[] peerStarts() {
    if (peerStarts == null) {
      peerStarts = starts(rows.peers());
    }
    return peerStarts;
  }

  int[] peerEnds() {
    if (peerEnds == null) {
      peerEnds = ends(rows.peers());
    }
    return peerEnds;
  }

  List<Bounds> frame(Frame frame, Supplier<List<Bounds>> finder) {
    return frames.computeIfAbsent(frame, key -> finder.get());
  }

  @Override
  public void close() {
    memory.close();
  }

  private int[] starts(Marks marks) {
    int[] starts = memory.ints(count);
    marks.fillStarts(from, count, starts);
    return starts;
  }

  private int[] ends(Marks marks) {
    int[] ends = memory.ints(count);
    marks.fillEnds(from, count, ends);
    return ends;
  }
}
