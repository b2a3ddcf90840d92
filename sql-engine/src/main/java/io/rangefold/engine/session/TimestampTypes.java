package io.rangefold.engine.session;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between microseconds and nanoseconds for an application's timestamps, by their values.
 */
public final class TimestampTypes {
  private static final int MICROSECOND_DIGITS = 6;

  private TimestampTypes() {}

  /** The type itself or, for a timestamp type, whichever of it and its twin suits the value. */
  public static DataType suiting(Object value, DataType type) {
    return type.kind().isTimestamp()
        ? DataType.timestamp(type.kind().isZoned(), needsNanos(value))
        : type;
  }

  /** Whether a timestamp, or its text, has digits that only a type with nanoseconds holds. */
  public static boolean needsNanos(@Nullable Object value) {
    if (value instanceof String text) {
      int point = text.indexOf('.');
      return point >= 0
          && text.length() - point > MICROSECOND_DIGITS + 1
          && TextParser.timestampType(text, false).kind().hasNanos();
    }
    return nanoOfSecond(value) % Nanos.PER_MICRO != 0
        && Conversions.typeOf(requireNonNull(value), DataType.TIMESTAMP).kind().hasNanos();
  }

  /** Whether a timestamp, or its text, lies in a year that nanoseconds cannot count to. */
  public static boolean isBeyondNanos(Object value) {
    if (value instanceof String text) {
      return !parses(text, DataType.TIMESTAMP_NS) && parses(text, DataType.TIMESTAMP);
    }
    return !Nanos.holds(Values.word(DataType.TIMESTAMP, value), 0);
  }

  private static int nanoOfSecond(@Nullable Object value) {
    if (value instanceof LocalDateTime time) {
      return time.get(ChronoField.NANO_OF_SECOND);
    }
    return value instanceof Instant instant ? instant.get(ChronoField.NANO_OF_SECOND) : 0;
  }

  private static boolean parses(String text, DataType type) {
    byte[] bytes = Values.bytes(text);
    return new TextParser(type, ZoneOffset.UTC).parse(bytes, 0, bytes.length);
  }
}
