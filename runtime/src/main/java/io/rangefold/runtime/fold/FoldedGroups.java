package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Ordering;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.Arrays;

/** The rows of the folded side, parted by their own group keys. Each group is folded by itself. */
final class FoldedGroups {
  private final Query query;
  private final Relation rows;
  private final Relation keys;
  private final int count;
  private final Ordering ordering;
  private final int[] order;

  FoldedGroups(Query query, FoldPlan plan, Folder folder, Relation rows, Reservation memory) {
    this.query = query;
    this.rows = rows;
    keys =
        Terms.evaluate(
            query,
            plan.keys().get(plan.folded()),
            rows,
            () -> folder.matched(plan.folds().get(0), rows, plan.folded()),
            memory);
    Labels labels = Labels.of(query, keys, plan.keys().get(plan.folded()).types(), memory);
    count = labels.count();
    ordering = Ordering.of(query, labels.of(), rows.rows(), count, memory);
    order = ordering.order(query, rows.rows(), memory);
  }

  int count() {
    return count;
  }

  Relation load(int group, Reservation memory) {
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
