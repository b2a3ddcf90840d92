package io.rangefold.runtime.join;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Axis;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A residual, and the rows whose columns it reads. */
public record PairTest(Sides<Relation> rows, @Nullable Residual residual) {
  /**
   * This test, for the pairs that pass some axes. An axis is tested on its integers, which become
   * further columns. The expression that it stands for could overflow where a search would not.
   */
  public PairTest after(List<Axis> axes) {
    if (axes.isEmpty()) {
      return this;
    }
    Sides<List<Column>> columns =
        Sides.of(side -> new ArrayList<>(List.of(rows.get(side).columns())));
    List<InputColumn> tested = new ArrayList<>(residual == null ? List.of() : residual.columns());
    int own = tested.size();
    for (Axis axis : axes) {
      Side side = axis.keySide();
      if (axis.lows() != null) {
        tested.add(append(columns, side.other(), axis.lows()));
        tested.add(append(columns, side, axis.keys()));
      }
      if (axis.highs() != null) {
        tested.add(append(columns, side, axis.keys()));
        tested.add(append(columns, side.other(), axis.highs()));
      }
    }
    return new PairTest(
        Sides.of(
            side -> new Relation(rows.get(side).rows(), columns.get(side).toArray(Column[]::new))),
        new Residual(tested, query -> new InOrder(query, residual, own)));
  }

  private static InputColumn append(Sides<List<Column>> columns, Side side, long[] words) {
    List<Column> known = columns.get(side);
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).words() == words) {
        return new InputColumn(side, i);
      }
    }
    known.add(Column.ofWords(words, null));
    return new InputColumn(side, known.size() - 1);
  }

  /** After the residual's columns come pairs of columns, each of which must be in order. */
  private static final class InOrder implements Condition.Selector {
    private final Condition.@Nullable Selector next;
    private final int own;
    private final BatchBuffer buffer;
    private final int[] passed = new int[Batch.MAX_ROWS];

    InOrder(Query query, @Nullable Residual residual, int own) {
      this.own = own;
      next = residual == null ? null : residual.condition().newSelector(query);
      buffer = new BatchBuffer(own);
    }

    @Override
    public int select(Batch input, int[] rows) {
      int count = input.rows();
      int[] candidates = RowLists.ASCENDING;
      for (int i = own; i < input.width(); i += 2, candidates = rows) {
        count = keep(input.column(i).words(), input.column(i + 1).words(), candidates, count, rows);
      }
      if (next == null || count == 0) {
        return count;
      }
      count = next.select(buffer.gather(Arrays.copyOf(input.columns(), own), rows, count), passed);
      RowLists.pick(rows, passed, count);
      return count;
    }

    private static int keep(
        long[] lesser, long[] greater, int[] candidates, int count, int[] rows) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = candidates[i];
        rows[kept] = row;
        kept += 1 + (int) Masks.less(greater[row], lesser[row]);
      }
      return kept;
    }
  }
}
