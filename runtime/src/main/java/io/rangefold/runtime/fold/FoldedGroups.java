package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Ordering;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The rows of the folded side, parted by their own group keys. Each group is folded by itself. */
final class FoldedGroups {
  /**
   * Beyond this, a pass over all ordinals for each group costs more than a search for each kept
   * row.
   */
  private static final int MAX_FOLDED_ROWS_PER_KEPT = 4;

  private final Query query;
  private final Relation rows;
  private final Relation keys;
  private final FoldPlan plan;
  private final Folder folder;
  private final Reservation memory;
  private final Labels labels;
  private final Ordering ordering;
  private final int[] order;

  FoldedGroups(Query query, FoldPlan plan, Folder folder, Relation rows, Reservation memory) {
    this.query = query;
    this.rows = rows;
    this.plan = plan;
    this.folder = folder;
    this.memory = memory;
    keys =
        Terms.evaluate(
            query,
            plan.keys().get(plan.folded()),
            rows,
            () -> folder.matched(plan.folds().get(0), rows, plan.folded()),
            memory);
    labels = Labels.of(query, keys, plan.keys().get(plan.folded()).types(), memory);

    ordering = Ordering.of(query, labels.of(), rows.rows(), labels.count(), memory);
    order = ordering.order(query, rows.rows(), memory);
  }

  int count() {
    return labels.count();
  }

  /**
   * The way to each group's partials. Where one layer holds all the pairs, the kept rows search
   * once, and each group takes its part of that layer.
   *
   * @param keptGroups see {@link LayerFold#compute}
   */
  BiFunction<Integer, Reservation, Partials> folds(@Nullable Labels keptGroups) {
    Layer whole =
        rows.rows() <= (long) MAX_FOLDED_ROWS_PER_KEPT * folder.kept().rows()
            ? folder.onlyForwardLayer(rows, memory)
            : null;
    if (whole == null) {
      return (group, own) ->
          folder.fold(List.of(into -> load(group, into)), List.of(), keptGroups, own);
    }
    FoldPlan.Fold fold = plan.folds().get(0);
    Relation arguments = folder.arguments(fold, rows, memory);
    query.counters().cover(whole.ranges().width());
    return (group, own) ->
        new LayerFold(
                query,
                fold,
                whole.labelled(query, labels.of(), group, own),
                plan.folded(),
                arguments)
            .compute(keptGroups);
  }

  private Relation load(int group, Reservation memory) {
    int size = ordering.start(group + 1) - ordering.start(group);
    int[] members = memory.ints(size);
    System.arraycopy(order, ordering.start(group), members, 0, size);
    return rows.reorder(query, members, size, memory);
  }

  /** A group's keys, repeated to fill a batch. */
  Column[] keys(int group) {
    int[] same = new int[Batch.MAX_ROWS];
    Arrays.fill(same, order[ordering.start(group)]);
    return new BatchBuffer(keys.columns().length)
        .gather(keys.columns(), same, same.length)
        .columns();
  }
}
