package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * For each row a number in {@code [0, count)}, which equal rows share.
 *
 * @param of negative for a row that has none
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Labels(int[] of, int count) {
  /** Labels all rows. NULL equals NULL. */
  public static Labels of(Query query, Relation rows, List<DataType> types, Reservation memory) {
    int[] labels = memory.ints(rows.rows());
    if (types.isEmpty()) {
      Arrays.fill(labels, 0);
      return new Labels(labels, 1);
    }
    try (Reservation scratch = memory.child()) {
      KeyTable table = new KeyTable(types, 0, scratch, query::checkCancelled);
      int[] ids = new int[Batch.MAX_ROWS];
      rows.forEachBatch(
          query,
          0,
          rows.rows(),
          (batch, from, count) -> {
            table.insert(batch, count, ids);
            System.arraycopy(ids, 0, labels, from, count);
          });
      query.counters().touch(rows.rows());
      return new Labels(labels, table.size());
    }
  }

  /** For each label, the first of so many rows that has it, or else 0. */
  public int[] members(int rows, Reservation memory) {
    int[] members = memory.zeroedInts(count);
    for (int row = rows - 1; row >= 0; row--) {
      if (of[row] >= 0) {
        members[of[row]] = row;
      }
    }
    return members;
  }

  /** Labels the arguments of an aggregate, and gives -1 to a row in which any is NULL. */
  public static Labels ofValues(
      Query query, Relation rows, List<DataType> types, Reservation memory) {
    Labels labels = of(query, rows, types, memory);
    for (Column column : rows.columns()) {
      boolean[] nulls = column.nulls();
      for (int row = 0; nulls != null && row < rows.rows(); row++) {
        labels.of[row] |= nulls[row] ? -1 : 0;
      }
    }
    return labels;
  }
}
