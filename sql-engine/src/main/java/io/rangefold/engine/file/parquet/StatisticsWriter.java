package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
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

  /** The least and the greatest of each column that was added. */
  private final ColumnBuilder candidates;

  StatisticsWriter(ParquetColumn column) {
    this.column = column;
    this.type = column.readable().type();
    this.candidates = new ColumnBuilder(type.layout(), 2);
  }

  /** Takes in values, none of them NULL. */
  void add(Column values, int count) {
    if (count > 0 && type.isOneWord()) {
      addWords(values, count);
    } else if (count > 0 && type.hasDictionary()) {
      addStrings(values, count);
    } else if (count > 0 && type.kind() != TypeKind.INTERVAL) {
      candidates.add(values, extreme(values, count, -1));
      candidates.add(values, extreme(values, count, 1));
    }
  }

  Statistics finish() {
    Column values = candidates.build();
    int greatest = extreme(values, candidates.rows(), 1);
    if (candidates.rows() == 0
        || (type.kind().isFloating() && Double.isNaN(floating(values, greatest)))) {
      return new Statistics();
    }
    byte[] min = encode(values, extreme(values, candidates.rows(), -1), -0.0);
    byte[] max = encode(values, greatest, 0.0);
    return Math.max(min.length, max.length) > MAX_BOUND_BYTES
        ? new Statistics()
        : new Statistics().setMin_value(min).setMax_value(max);
  }

  private void addWords(Column values, int count) {
    long[] words = values.words();
    boolean floating = type.kind().isFloating();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      long key = floating ? DoubleOrder.key(words[row]) : words[row];
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    candidates.addWord(floating ? DoubleOrder.bits(min) : min);
    candidates.addWord(floating ? DoubleOrder.bits(max) : max);
  }

  /** Only a long string whose first bytes are those of a bound needs a comparison. */
  private void addStrings(Column values, int count) {
    Dictionary strings = values.dictionary();
    int least = 0;
    int greatest = 0;
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      int code = (int) values.words()[row];
      long key =
          ByteStrings.orderWord(strings.bytes(), strings.start(code), strings.end(code))
              ^ Long.MIN_VALUE;
      boolean longer = ByteStrings.continues(key);
      if (key < low || (key == low && longer && compare(values, row, least) < 0)) {
        least = row;
        low = key;
      }
      if (key > high || (key == high && longer && compare(values, row, greatest) > 0)) {
        greatest = row;
        high = key;
      }
    }
    candidates.add(values, least);
    candidates.add(values, greatest);
  }

  /** The format asks for a bound of zero to have the sign that takes in both zeros. */
  private byte[] encode(Column values, int row, double zero) {
    Column bound = new ColumnBuffer(1).slice(values, row, 1);
    if (type.kind().isFloating() && floating(values, row) == 0) {
      bound.words()[0] = Double.doubleToLongBits(zero);
    }
    Text out = new Text();
    new PlainEncoder(column).append(bound, 1, out);
    return Arrays.copyOfRange(out.bytes(), type.hasDictionary() ? Integer.BYTES : 0, out.end());
  }

  /** The row of the greatest value for a sign of 1, and of the least for -1. */
  private int extreme(Column values, int count, int sign) {
    int best = 0;
    for (int row = 1; row < count; row++) {
      best = sign * compare(values, row, best) > 0 ? row : best;
    }
    return best;
  }

  private int compare(Column values, int left, int right) {
    long[] words = values.words();
    return switch (values.layout()) {
      case BYTES ->
          values.dictionary().compare((int) words[left], values.dictionary(), (int) words[right]);
      case WIDE ->
          Int128.compare(values.highs()[left], words[left], values.highs()[right], words[right]);
      case WORD ->
          type.kind().isFloating()
              ? Double.compare(floating(values, left), floating(values, right))
              : Long.compare(words[left], words[right]);
    };
  }

  private static double floating(Column values, int row) {
    return Double.longBitsToDouble(values.words()[row]);
  }
}
