package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Text;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;

/** Finds the bounds of a column chunk. One with a NaN gets none, since readers differ about it. */
final class StatisticsWriter {
  private static final int MAX_BOUND_BYTES = 256;

  private final ParquetColumn column;
  private final DataType type;
  private final Column values;

  StatisticsWriter(ParquetColumn column, Column values) {
    this.column = column;
    this.type = column.readable().type();
    this.values = values;
  }

  /** The bounds of the first so many rows. */
  Statistics bounds(int rows) {
    int least = -1;
    int greatest = -1;
    for (int row = 0; row < rows && type.kind() != TypeKind.INTERVAL; row++) {
      if (!values.isNull(row)) {
        least = least < 0 || compare(row, least) < 0 ? row : least;
        greatest = greatest < 0 || compare(row, greatest) > 0 ? row : greatest;
      }
    }
    if (least < 0 || (type.kind().isFloating() && Double.isNaN(floating(greatest)))) {
      return new Statistics();
    }
    byte[] min = encode(least, -0.0);
    byte[] max = encode(greatest, 0.0);
    return Math.max(min.length, max.length) > MAX_BOUND_BYTES
        ? new Statistics()
        : new Statistics().setMin_value(min).setMax_value(max);
  }

  /** The format asks for a bound of zero to have the sign that takes in both zeros. */
  private byte[] encode(int row, double zero) {
    Text out = new Text();
    PlainEncoder encoder = new PlainEncoder(column);
    if (type.kind().isFloating() && floating(row) == 0) {
      encoder.append(Column.ofWords(new long[] {Double.doubleToLongBits(zero)}, null), 0, 1, out);
    } else {
      encoder.append(values, row, row + 1, out);
    }
    return Arrays.copyOfRange(
        out.bytes(), type.layout() == Layout.BYTES ? Integer.BYTES : 0, out.end());
  }

  private int compare(int left, int right) {
    long[] words = values.words();
    return switch (values.layout()) {
      case BYTES ->
          values.dictionary().compare((int) words[left], values.dictionary(), (int) words[right]);
      case WIDE ->
          Int128.compare(values.highs()[left], words[left], values.highs()[right], words[right]);
      case WORD ->
          type.kind().isFloating()
              ? Double.compare(floating(left), floating(right))
              : Long.compare(words[left], words[right]);
    };
  }

  private double floating(int row) {
    return Double.longBitsToDouble(values.words()[row]);
  }
}
