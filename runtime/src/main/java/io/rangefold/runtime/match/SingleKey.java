package io.rangefold.runtime.match;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a join with one row on its build side gives the other side's scan, for a key that no dynamic
 * filter takes. Comparing each row with that key is several times as fast as hashing it. A row that
 * is NULL may pass.
 */
final class SingleKey {
  private SingleKey() {}

  /** The condition that a column equals the first row of a key. Null if bits do not decide that. */
  static @Nullable Condition of(DataType type, Column key) {
    if (key.isNull(0)) {
      return null;
    }
    return switch (type.layout()) {
      case WORD -> null;
      case WIDE -> type.kind() == TypeKind.INTERVAL ? null : ofWide(key.words()[0], key.high(0));
      case BYTES -> {
        Dictionary text = key.dictionary();
        int code = (int) key.words()[0];
        yield ofBytes(Arrays.copyOfRange(text.bytes(), text.start(code), text.end(code)));
      }
    };
  }

  private static Condition ofWide(long low, long high) {
    return query ->
        (batch, rows) -> {
          long[] lows = batch.column(0).words();
          long[] highs = batch.column(0).highs();
          int count = 0;
          for (int row = 0; row < batch.rows(); row++) {
            if (lows[row] == low && highs[row] == high) {
              rows[count++] = row;
            }
          }
          return count;
        };
  }

  private static Condition ofBytes(byte[] key) {
    return query ->
        (batch, rows) -> {
          long[] codes = batch.column(0).words();
          Dictionary text = batch.column(0).dictionary();
          int count = 0;
          for (int row = 0; row < batch.rows(); row++) {
            int start = text.start((int) codes[row]);
            if (text.end((int) codes[row]) - start == key.length
                && ByteStrings.same(text.bytes(), start, key, 0, key.length)) {
              rows[count++] = row;
            }
          }
          return count;
        };
  }
}
