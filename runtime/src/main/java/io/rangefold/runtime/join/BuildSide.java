package io.rangefold.runtime.join;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.ClusteredRows;
import io.rangefold.runtime.match.Clusters;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.MeasuredInput;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The input of a join that is read first. If it fits it is held, and clustered by its keys. */
public final class BuildSide {
  private final Query query;
  private final Side side;
  private final List<DataType> types;
  private final MeasuredInput input;
  private final Reservation memory;
  private final Reservation orderMemory;
  private @Nullable Relation rows;
  private @Nullable Clusters clusters;
  private @Nullable ClusteredRows ordered;

  /**
   * What reading the build side has shown.
   *
   * @param keys the number of clusters, or 0 if there are none yet
   * @param probeRows an estimate for the other side, after the dynamic filters
   */
  public record Facts(Side side, boolean inMemory, long rows, long keys, long probeRows) {}

  /** Reads the rows, and clusters them unless the condition has alternatives. */
  BuildSide(JoinInputs inputs, Side side) {
    this.side = side;
    query = inputs.query();
    types = inputs.shape().inputs().get(side);
    memory = inputs.memory().child();
    orderMemory = inputs.memory().child();
    input = MeasuredInput.of(query, inputs.source(side), types);
    if (input.tryClaim(inputs.memory(), JoinDemand.ofHeld(types))) {
      rows = input.collect(memory);
      if (inputs.matches().size() == 1) {
        clusters = new Clusters(query, inputs.matches().get(0), side, rows, memory);
      }
    }
  }

  public Side side() {
    return side;
  }

  public boolean isInMemory() {
    return rows != null;
  }

  public boolean isClustered() {
    return clusters != null;
  }

  public Relation rows() {
    return requireNonNull(rows);
  }

  public Clusters clusters() {
    return requireNonNull(clusters);
  }

  MeasuredInput input() {
    return input;
  }

  /** Puts the rows of each cluster together. See {@link ClusteredRows}. */
  ClusteredRows order(boolean keysOnly) {
    ordered = ClusteredRows.of(query, clusters(), rows(), keysOnly, orderMemory);
    return ordered;
  }

  /** The most rows that have one key. */
  int longestCluster() {
    return (ordered != null ? ordered : order(false)).longest();
  }

  ClusteredRows ordered() {
    return requireNonNull(ordered);
  }

  /** Frees the order, which only a stream needs. */
  void dropOrder() {
    ordered = null;
    orderMemory.close();
  }

  /** Moves the rows to disk. A probe side that is still unread has no filter from the clusters. */
  MeasuredInput evict() {
    BatchStore store =
        BatchStore.split(query, rows().scan(query, () -> {}), types, 1, () -> Router.SINGLE);
    rows = null;
    clusters = null;
    memory.close();
    return MeasuredInput.of(store);
  }
}
