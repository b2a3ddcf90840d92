package io.rangefold.runtime.value;

import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/**
 * Converts between instants and a time zone's wall clock. It remembers the stretch of time in which
 * the last offset holds, so it serves one thread.
 */
public final class Zone {
  private final ZoneId id;
  private final ZoneRules rules;
  private long offset;
  private long firstSecond = Long.MAX_VALUE;
  private long endSecond = Long.MIN_VALUE;

  public Zone(ZoneId id) {
    this.id = id;
    rules = id.getRules();
  }

  public ZoneId zoneId() {
    return id;
  }

  /** The zone with a name such as {@code Europe/Paris}, in any case, or an ISO 8601 offset. */
  public static Zone named(String name) {
    return new Zone(id(name));
  }

  /** The identity of the zone that {@link #named} gives. */
  public static ZoneId id(String name) {
    ZoneId id = find(name);
    if (id == null) {
      throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, "Unknown time zone '" + name + "'");
    }
    return id;
  }

  static @Nullable ZoneId find(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      return ZoneId.getAvailableZoneIds().stream()
          .filter(name::equalsIgnoreCase)
          .findFirst()
          .map(ZoneId::of)
          .orElse(null);
    }
  }

  /** The microseconds by which the wall clock is ahead of UTC at an instant. */
  public long offsetAt(long instant) {
    long second = Math.floorDiv(instant, MICROS_PER_SECOND);
    if (second < firstSecond || second >= endSecond) {
      Instant moment = Instant.ofEpochSecond(second);
      ZoneOffsetTransition previous = rules.previousTransition(moment.plusSeconds(1));
      ZoneOffsetTransition next = rules.nextTransition(moment);
      firstSecond = previous == null ? Long.MIN_VALUE : previous.toEpochSecond();
      endSecond = next == null ? Long.MAX_VALUE : next.toEpochSecond();
      offset = rules.getOffset(moment).getTotalSeconds() * MICROS_PER_SECOND;
    }
    return offset;
  }

  public long toLocal(long instant) {
    return Infinity.isTimestamp(instant)
        ? instant
        : Timestamps.plusMicros(instant, offsetAt(instant));
  }

  /** A time that the clock skips takes the offset before the change; a repeated one, that after. */
  public long toInstant(long local) {
    return toInstant(local, false);
  }

  /** As {@link #toInstant}, but a repeated time is the earlier, as the start of a period is. */
  public long firstInstant(long local) {
    return toInstant(local, true);
  }

  private long toInstant(long local, boolean earlier) {
    if (Infinity.isTimestamp(local)) {
      return local;
    }
    long guess = offsetAt(local);
    long second = Math.floorDiv(local, MICROS_PER_SECOND);
    long margin = MICROS_PER_DAY / MICROS_PER_SECOND;
    if (second - margin >= firstSecond && second + margin < endSecond) {
      return Timestamps.plusMicros(local, -guess);
    }
    LocalDateTime time = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
    ZoneOffsetTransition change = rules.getTransition(time);
    ZoneOffset chosen =
        !earlier && change != null && change.isOverlap()
            ? change.getOffsetAfter()
            : rules.getOffset(time);
    return Timestamps.plusMicros(local, -chosen.getTotalSeconds() * MICROS_PER_SECOND);
  }
}
