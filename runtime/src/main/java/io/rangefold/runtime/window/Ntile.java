package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.function.Function;

/** NTILE: cuts each partition into tiles whose sizes differ by at most one, the larger first. */
public final class Ntile extends WindowFunction {
  private final Operand tiles;

  public Ntile(Operand tiles) {
    super(DataType.BIGINT);
    this.tiles = tiles;
  }

  @Override
  long workBytesPerRow() {
    return Long.BYTES;
  }

  @Override
  Evaluator bind(Scope scope) {
    Function<Page, Cells> operand = Cells.bind(tiles, scope);
    return page -> {
      Cells counts = operand.apply(page);
      int[] starts = page.partitionStarts();
      int[] ends = page.partitionEnds();
      return (from, count, buffer) -> {
        long[] words = buffer.words();
        boolean[] nulls = buffer.nulls();
        for (int i = 0, row = from; i < count; i++, row++) {
          int place = page.from() + row - starts[row];
          nulls[i] = counts.isNull(row);
          words[i] = nulls[i] ? 0 : tile(place, ends[row] - starts[row], counts.word(row));
        }
        return Column.ofWords(words, counts.column().nulls() == null ? null : nulls);
      };
    };
  }

  private static int tile(int place, int rows, long wanted) {
    if (wanted <= 0) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The argument of NTILE must be greater than zero");
    }
    int tiles = (int) Math.min(rows, wanted);
    int size = rows / tiles;
    int larger = rows - size * tiles;
    return 1 + (place < larger * (size + 1) ? place / (size + 1) : (place - larger) / size);
  }
}
