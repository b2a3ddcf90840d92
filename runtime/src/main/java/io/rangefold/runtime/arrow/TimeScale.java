package io.rangefold.runtime.arrow;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Nanos;
import java.util.concurrent.TimeUnit;

/**
 * Turns the dates, times, timestamps or durations that Arrow and Parquet store into words of a
 * type, in place. A value that the type cannot hold exactly is an error.
 *
 * <p>In every unit, the greatest integer is {@code infinity}. Its negation, as DuckDB writes it,
 * and the least integer, as PostgreSQL has it, are both {@code -infinity}.
 *
 * @param floorsNanos whether the user has asked to drop the nanoseconds that the type lacks
 */
public record TimeScale(String column, DataType type, boolean floorsNanos) {
  /** The option of the file readers that sets {@link #floorsNanos}. */
  public static final String FLOOR_OPTION = "floor_nanoseconds";

  private static final long MILLIS_PER_DAY = TimeUnit.DAYS.toMillis(1);

  /** For dates that are counted in days, in 32 bits. */
  public static void fromDays(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] += (words[i] + Infinity.DATE) >>> 63;
    }
  }

  /** For dates that are counted in milliseconds. */
  static void fromDateMillis(long[] words, int count) {
    raiseLeast(words, count);
    for (int i = 0; i < count; i++) {
      words[i] =
          Infinity.isTimestamp(words[i])
              ? Long.signum(words[i]) * Infinity.DATE
              : Math.floorDiv(words[i], MILLIS_PER_DAY);
    }
  }

  /** For times, timestamps and durations. */
  public void from(TimeUnit stored, long[] words, int count) {
    if (type.kind().isTimestamp()) {
      raiseLeast(words, count);
    }
    TimeUnit wanted = type.kind().hasNanos() ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
    if (stored.compareTo(wanted) > 0) {
      multiply(words, count, wanted.convert(1, stored));
    } else if (stored != wanted) {
      floorToMicros(words, count);
    }
  }

  public RangefoldException outOfRange() {
    String problem = "column \"%s\" holds a value outside the range of %s".formatted(column, type);
    return new RangefoldException(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        type.kind().hasNanos()
            ? "%s, 1677 to 2262, and other values need that type. To read microseconds, set %s = true"
                .formatted(problem, FLOOR_OPTION)
            : problem);
  }

  /** Only the least word has the sign for its lowest set bit. The loop is vectorised. */
  private static void raiseLeast(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] += (words[i] & -words[i]) >>> 63;
    }
  }

  private void multiply(long[] words, int count, long factor) {
    long limit = Long.MAX_VALUE / factor;
    for (int i = 0; i < count; i++) {
      if (words[i] >= -limit && words[i] <= limit) {
        words[i] *= factor;
      } else if (!Infinity.is(type.kind(), words[i])) {
        throw outOfRange();
      }
    }
  }

  private void floorToMicros(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      long micros = Math.floorDiv(words[i], Nanos.PER_MICRO);
      if (micros * Nanos.PER_MICRO == words[i]) {
        words[i] = micros;
      } else if (!floorsNanos) {
        throw new RangefoldException(
            ErrorCode.DATETIME_OUT_OF_RANGE,
            ("column \"%s\" holds a value of %d nanoseconds, and %s counts whole microseconds."
                    + " To drop the last three digits of a file's values, set %s = true")
                .formatted(column, words[i], type, FLOOR_OPTION));
      } else if (!Infinity.is(type.kind(), words[i])) {
        words[i] = micros;
      }
    }
  }
}
