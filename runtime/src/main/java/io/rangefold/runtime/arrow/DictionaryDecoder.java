package io.rangefold.runtime.arrow;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.type.DataType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Looks the indexes of a dictionary-encoded array up. Text keeps its dictionary. */
final class DictionaryDecoder extends ArrayDecoder {
  private final ArrayDecoder indexes;
  private final ColumnBuffer output = new ColumnBuffer();
  private final int[] rows = new int[Batch.MAX_ROWS];

  DictionaryDecoder(String name, ArrowType.Int indexType) {
    super(name);
    DataType type = requireNonNull(ArrowTypes.toDataType(indexType, ""));
    this.indexes = new FlatDecoder(name, indexType, type, false);
  }

  @Override
  Column read(ArrowArray array, int from, int count, boolean @Nullable [] hidden) {
    Column values = requireNonNull(array.dictionary()).column();
    int size = array.dictionary().size();
    Column codes = indexes.decode(array, from, count, hidden);
    long[] words = codes.words();
    for (int i = 0; i < count; i++) {
      if (codes.isNull(i)) {
        rows[i] = -1;
      } else if (words[i] >= 0 && words[i] < size) {
        rows[i] = (int) words[i];
      } else {
        throw invalid("points outside its dictionary");
      }
    }
    return codes.nulls() == null
        ? output.gather(values, rows, count)
        : output.gatherOrNull(values, rows, count);
  }
}
