package io.rangefold.runtime.value;

import io.rangefold.runtime.type.TypeKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/**
 * A value of any timestamp type, between its word and its boxed form. An infinity is boxed as the
 * {@code MAX} or {@code MIN} of its class.
 *
 * @param micros the word of a TIMESTAMP or TIMESTAMPTZ
 * @param nanos from 0 to 999 nanoseconds more
 */
record Moment(long micros, int nanos) {
  static Moment ofWord(TypeKind kind, long word) {
    return kind.hasNanos() ? new Moment(Nanos.micros(word), Nanos.rest(word)) : new Moment(word, 0);
  }

  /** Takes a {@link LocalDate}, a {@link LocalDateTime} or an {@link Instant}. */
  static Moment ofBoxed(Object value) {
    if (value instanceof LocalDate date) {
      return new Moment(Timestamps.ofDate(Days.ofBoxed(date)), 0);
    } else if (value.equals(LocalDateTime.MAX) || value.equals(Instant.MAX)) {
      return new Moment(Infinity.TIMESTAMP, 0);
    } else if (value.equals(LocalDateTime.MIN) || value.equals(Instant.MIN)) {
      return new Moment(-Infinity.TIMESTAMP, 0);
    }
    Instant instant =
        value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : (Instant) value;
    return new Moment(
        Timestamps.of(instant), instant.get(ChronoField.NANO_OF_SECOND) % Nanos.PER_MICRO);
  }

  /** Drops the nanoseconds for a type that has none. */
  long word(TypeKind kind) {
    return kind.hasNanos() ? Nanos.of(micros, nanos) : micros;
  }

  Object box(TypeKind kind) {
    if (micros == Infinity.TIMESTAMP) {
      return kind.isZoned() ? Instant.MAX : LocalDateTime.MAX;
    } else if (micros == -Infinity.TIMESTAMP) {
      return kind.isZoned() ? Instant.MIN : LocalDateTime.MIN;
    }
    long second = Math.floorDiv(micros, Timestamps.MICROS_PER_SECOND);
    int fraction = (int) (micros - second * Timestamps.MICROS_PER_SECOND) * Nanos.PER_MICRO + nanos;
    return kind.isZoned()
        ? Instant.ofEpochSecond(second, fraction)
        : LocalDateTime.ofEpochSecond(second, fraction, ZoneOffset.UTC);
  }
}
