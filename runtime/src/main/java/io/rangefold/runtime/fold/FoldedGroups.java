package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Ordering;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of the folded side, divided by its own group keys. Each group is folded by itself. */
final class FoldedGroups {
  private final Query query;
  private final KeptPiece kept;
  private final Fold fold;
  private final Relation rows;
  private final Relation keys;
  private final Labels labels;
  private final Reservation memory;

  /** A layer that holds all the pairs, of which each group can take its part without a search. */
  private final @Nullable Layer whole;

  /** Computes the partials of one group. Threads may fold several at once. */
  interface Kernel {
    Partials fold(int group, Reservation memory);
  }

  FoldedGroups(KeptPiece kept, Piece piece, Reservation memory) {
    this.kept = kept;
    this.memory = memory;
    query = kept.query;
    fold = kept.plan.folds().get(0);
    rows = piece.load(memory);
    Projection projection = kept.plan.keys().get(kept.plan.folded());
    Relation values = keysOf(kept, rows, memory);
    labels = Labels.of(query, values, projection.types(), memory);
    keys = values.reorder(query, labels.members(rows.rows(), memory), labels.count(), memory);
    long mostRows = (long) query.threshold(Threshold.SHARED_SEARCH_ROWS) * kept.rows.rows();
    whole = rows.rows() <= mostRows && !kept.isSlice() ? kept.onlyForwardLayer(rows, memory) : null;
  }

  /** The group keys of some folded rows. They may be NULL for a row that is in no pair. */
  static Relation keysOf(KeptPiece kept, Relation rows, Reservation memory) {
    Projection keys = kept.plan.keys().get(kept.plan.folded());
    return Terms.evaluate(
        kept.query, keys, rows, () -> kept.pairedRows(kept.plan.folds().get(0), rows), memory);
  }

  int count() {
    return labels.count();
  }

  Reservation memory() {
    return memory;
  }

  /** How many pairs cost as much as folding every kept row with every group. */
  long breakEven() {

    return count() <= query.threshold(Threshold.ALWAYS_FOLDED_GROUPS)
        ? 0
        : query.threshold(Threshold.PAIRS_PER_FOLDED_GROUP) * work(count(), kept.rows);
  }

  FoldFacts.Emitted emitted() {
    KeptPiece.Groups own = kept.groups();
    long keptGroups = own == null ? kept.rows.rows() : own.labels().count();
    return new FoldFacts.Emitted(work(count(), kept.rows), work(keptGroups, rows));
  }

  private long work(long groups, Relation emitted) {
    return groups * (emitted.rows() + query.batchRows());
  }

  long pairs() {
    return whole != null ? whole.ranges().width() : kept.countPairs(rows);
  }

  /** The keys of each group. */
  Relation keys() {
    return keys;
  }

  /** Does the work that all groups share. For the labels, see {@link KeptPiece#fold}. */
  Kernel prepare(@Nullable Labels keptGroups) {
    Layer layer = whole;
    if (layer == null) {
      Ordering ordering = Ordering.of(query, labels.of(), rows.rows(), count(), memory);
      int[] starts = ordering.starts();
      int[] order = ordering.arrangement().list(query, rows.rows(), memory);
      return (group, own) -> {
        int size = starts[group + 1] - starts[group];
        Piece part = new Piece(size, into -> load(order, starts[group], size, into), own);
        return kept.fold(List.of(part), List.of(), keptGroups, own);
      };
    }
    Relation arguments = kept.arguments(fold, rows, memory);
    ValueLabels values = new ValueLabels(query, memory);
    query.counters().note("the groups share one search");
    return (group, own) ->
        kept.foldOnlyLayer(
            layer.labelled(query, labels.of(), group, own), rows, arguments, values, keptGroups);
  }

  private Relation load(int[] order, int from, int size, Reservation into) {
    int[] own = into.ints(size);
    System.arraycopy(order, from, own, 0, size);
    return rows.reorder(query, own, size, into);
  }

  /** A group's keys, repeated to fill a batch. */
  static Column[] repeatedKeys(Relation keys, int group) {
    return new BatchBuffer(keys.columns().length)
        .gather(keys.columns(), RowLists.repeated(group, Batch.MAX_ROWS), Batch.MAX_ROWS)
        .columns();
  }
}
