package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RowOrder;
import io.rangefold.runtime.type.DataType;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Choice} among rows that lie together in memory. It compares them where they are, and so
 * copies only the row that it chooses.
 */
public record ChosenRow(Choice choice) implements RunFunction {

  @Override
  public DataType resultType() {
    return choice.resultType();
  }

  @Override
  public boolean dependsOnOrder() {
    return choice.pick() != Choice.Pick.ANY_FIRST;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Finder finder = new Finder(choice, arguments.columns(), null);
    Column values = arguments.column(choice.result());
    Evaluator evaluator =
        (rows, from, to, results) -> {
          int row = finder.find(rows, from, to);
          if (row < 0) {
            results.addNull();
          } else {
            results.add(values, row);
          }
        };
    return () -> evaluator;
  }

  /** Finds the chosen row of a run. Thread-safe. */
  public static final class Finder {
    private final Column[] arguments;
    private final RowOrder order;
    private final boolean last;
    private final boolean[][] requiredNulls;
    private final long @Nullable [] filter;

    /** With a filter, only the rows in which it is TRUE can be chosen. */
    public Finder(Choice choice, Column[] arguments, @Nullable Column filter) {
      this.arguments = arguments;
      this.filter = filter == null ? null : filter.words();
      order = new RowOrder(choice.keys());
      last = choice.pick() == Choice.Pick.LAST;
      requiredNulls = choice.requiredNulls(arguments);
    }

    /** The chosen one of {@code rows[from, to)}, or -1 if they are all skipped. */
    public int find(int[] rows, int from, int to) {
      int best = -1;
      for (int i = from; i < to; i++) {
        int row = rows[i];
        if (!skips(row)
            && (best < 0 || (order.compare(arguments, row, arguments, best) < 0) != last)) {
          best = row;
        }
      }
      return best;
    }

    private boolean skips(int row) {
      boolean skipped = filter != null && filter[row] == 0;
      for (boolean[] nulls : requiredNulls) {
        skipped |= nulls[row];
      }
      return skipped;
    }
  }
}
