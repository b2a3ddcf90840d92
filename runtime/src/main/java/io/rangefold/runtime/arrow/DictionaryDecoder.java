package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Looks the indexes of a dictionary-encoded array up. Text keeps its dictionary. For one thread.
 */
public final class DictionaryDecoder {
  private final String name;
  private final ArrayDecoder indexes;
  private final ColumnBuffer output = new ColumnBuffer();
  private final int[] rows = new int[Batch.MAX_ROWS];

  public DictionaryDecoder(String name, ArrowType.Int indexType) {
    this.name = name;
    this.indexes = new ArrayDecoder(name, indexType, Batch.MAX_ROWS);
  }

  /** The rows {@code [from, from + count)}, given the dictionary's {@code size} values. */
  public Column decode(ArrowArray array, int from, int count, Column values, int size) {
    Column codes = indexes.decode(array, from, count);
    long[] words = codes.words();
    for (int i = 0; i < count; i++) {
      if (codes.isNull(i)) {
        rows[i] = -1;
      } else if (words[i] >= 0 && words[i] < size) {
        rows[i] = (int) words[i];
      } else {
        throw new RangefoldException(
            ErrorCode.INVALID_ARGUMENT,
            "Arrow column \"%s\" points outside its dictionary".formatted(name));
      }
    }
    return codes.nulls() == null
        ? output.gather(values, rows, count)
        : output.gatherOrNull(values, rows, count);
  }
}
