package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Infinity;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.Float16;

/** Turns numbers, as Arrow and Parquet store them, into words, in place. */
public final class Words {
  private Words() {}

  /** Undoes the sign extension of unsigned integers of fewer than 64 bits. */
  public static void unsigned(long[] words, int count, int bits) {
    long mask = -1L >>> (Long.SIZE - bits);
    for (int i = 0; i < count; i++) {
      words[i] &= mask;
    }
  }

  public static void fromFloatBits(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) words[i]));
    }
  }

  public static void fromHalfFloatBits(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = Double.doubleToRawLongBits(Float16.toFloat((short) words[i]));
    }
  }

  /** Whether {@code words[0, count)} all lie in {@code [min, max]}. */
  public static boolean within(long[] words, int count, long min, long max) {
    long signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= (words[i] - min) | (max - words[i]);
    }
    // That loop is vectorised and misses nothing, but in a very wide range it raises false alarms.
    for (int i = 0; signs < 0 && i < count; i++) {
      if (words[i] < min || words[i] > max) {
        return false;
      }
    }
    return true;
  }

  /** Whether the values are all of the type, where its words could hold others too. */
  public static boolean fit(DataType type, Column column, int count) {
    long[] words = column.words();
    return switch (type.kind()) {
      case TINYINT -> within(words, count, Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SMALLINT -> within(words, count, Short.MIN_VALUE, Short.MAX_VALUE);
      case DATE -> within(words, count, -Infinity.DATE, Infinity.DATE);
      case TIME -> within(words, count, 0, Interval.MICROS_PER_DAY - 1);
      case DECIMAL -> {
        long max = Decimals.power(Math.min(type.precision(), DataType.MAX_WORD_DIGITS)) - 1;
        yield type.isOneWord()
            ? within(words, count, -max, max)
            : IntStream.range(0, count)
                .allMatch(i -> Decimals.fits(column.highs()[i], words[i], type.precision()));
      }
      case BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, VARCHAR, VARBINARY, INTERVAL -> true;
      case UUID, JSON, LIST, STRUCT, MAP -> true;
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> true;
    };
  }
}
