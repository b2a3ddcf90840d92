package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Ordering;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The rows of the folded side, parted by their own group keys. Each group is folded by itself. */
final class FoldedGroups {
  /**
   * Beyond this, a pass over all ordinals for each group costs more than a search for each kept
   * row.
   */
  private static final int MAX_FOLDED_ROWS_PER_KEPT = 4;

  private static final int ALWAYS_FOLDED_GROUPS = 2;

  private final Query query;
  private final Relation rows;
  private final Relation keys;
  private final FoldPlan plan;
  private final Fold fold;
  private final Folder folder;
  private final Reservation memory;
  private final Labels labels;
  private final @Nullable Labels keptGroups;

  /** A layer that holds all the pairs, of which each group can take its part without a search. */
  private final @Nullable Layer whole;

  /** Made only once a group is folded, as the pairs may be chosen instead. */
  private @Nullable BiFunction<Integer, Reservation, Partials> folds;

  /**
   * Parts the rows.
   *
   * @param keptGroups see {@link LayerFold#compute}
   */
  FoldedGroups(
      Query query,
      FoldPlan plan,
      Folder folder,
      Relation rows,
      @Nullable Labels keptGroups,
      Reservation memory) {
    this.keptGroups = keptGroups;
    this.query = query;
    this.rows = rows;
    this.plan = plan;
    this.folder = folder;
    this.memory = memory;
    fold = plan.folds().get(0);
    Relation values =
        Terms.evaluate(
            query, plan.keys().get(plan.folded()), rows, () -> folder.matched(fold, rows), memory);
    labels = Labels.of(query, values, plan.keys().get(plan.folded()).types(), memory);
    keys = values.reorder(query, labels.members(rows.rows(), memory), labels.count(), memory);
    whole =
        rows.rows() <= (long) MAX_FOLDED_ROWS_PER_KEPT * folder.kept().rows()
            ? folder.onlyForwardLayer(rows, memory)
            : null;
  }

  int count() {
    return labels.count();
  }

  /** Every kept row meets every group, which may be more work than the pairs. */
  boolean beatsPairs() {
    long work = (long) count() * (folder.kept().rows() + query.batchRows());
    return count() <= ALWAYS_FOLDED_GROUPS
        || query.threshold(Threshold.PAIRS_PER_FOLDED_GROUP) * work <= pairs();
  }

  private long pairs() {
    if (whole != null) {
      return whole.ranges().width();
    }
    LongAdder pairs = new LongAdder();
    folder.forEachLayer(fold, rows, layer -> pairs.add(layer.ranges().width()));
    return pairs.sum();
  }

  /** The keys of each group. */
  Relation keys() {
    return keys;
  }

  /** One group's partials. Threads may fold several at once. */
  Partials fold(int group, Reservation own) {
    return folds().apply(group, own);
  }

  private synchronized BiFunction<Integer, Reservation, Partials> folds() {
    folds = folds == null ? prepare() : folds;
    return folds;
  }

  private BiFunction<Integer, Reservation, Partials> prepare() {
    Layer layer = whole;
    if (layer == null) {
      Ordering ordering = Ordering.of(query, labels.of(), rows.rows(), count(), memory);
      int[] order = ordering.order(query, rows.rows(), memory);
      return (group, own) ->
          folder.fold(
              List.of(into -> load(order, ordering.start(group), ordering.start(group + 1), into)),
              List.of(),
              keptGroups,
              own);
    }
    Relation arguments = folder.arguments(fold, rows, memory);
    query.counters().cover(layer.ranges().width());
    return (group, own) ->
        new LayerFold(
                query,
                fold,
                layer.labelled(query, labels.of(), group, own),
                plan.folded(),
                arguments)
            .compute(keptGroups);
  }

  private Relation load(int[] order, int from, int to, Reservation into) {
    int[] own = into.ints(to - from);
    System.arraycopy(order, from, own, 0, to - from);
    return rows.reorder(query, own, to - from, into);
  }

  /** A group's keys, repeated to fill a batch. */
  Column[] repeatedKeys(int group) {
    return new BatchBuffer(keys.columns().length)
        .gather(keys.columns(), RowLists.repeated(group, Batch.MAX_ROWS), Batch.MAX_ROWS)
        .columns();
  }
}
