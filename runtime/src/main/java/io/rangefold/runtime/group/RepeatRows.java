package io.rangefold.runtime.group;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns counted groups back into rows, for INTERSECT and EXCEPT. The input's last two columns say
 * how often a row occurred on each side, and are left out.
 *
 * @param copies how often to give a row, from those two counts; a negative number is taken as 0
 */
public record RepeatRows(Operator input, LongBinaryOperator copies) implements Operator {
  @Override
  public List<DataType> types() {
    List<DataType> types = input.types();
    return types.subList(0, types.size() - 2);
  }

  @Override
  public Source open(Query query) {
    int width = types().size();
    return new StreamingSource(query, input.open(query)) {
      @Override
      protected Stage newStage() {
        return new Repeater(width, query.batchRows());
      }
    };
  }

  private final class Repeater implements Stage {
    private final int width;
    private final int[] rows;
    private final BatchBuffer buffer;
    private Batch counted = new Batch(0);
    private int row;
    private long given;

    Repeater(int width, int batchRows) {
      this.width = width;
      rows = new int[batchRows];
      buffer = new BatchBuffer(width);
    }

    @Override
    public @Nullable Batch first(Batch input) {
      counted = input;
      row = 0;
      given = 0;
      return next();
    }

    @Override
    public @Nullable Batch next() {
      long[] left = counted.column(width).words();
      long[] right = counted.column(width + 1).words();
      int count = 0;
      while (row < counted.rows() && count < rows.length) {
        if (given < copies.applyAsLong(left[row], right[row])) {
          rows[count++] = row;
          given++;
        } else {
          row++;
          given = 0;
        }
      }
      Column[] values = Arrays.copyOf(counted.columns(), width);
      return count == 0 ? null : buffer.gather(values, rows, count);
    }
  }
}
