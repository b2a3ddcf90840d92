package io.rangefold.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.flow.Series;
import io.rangefold.runtime.flow.SteppedSeries;
import io.rangefold.runtime.function.DateValues;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Values;
import io.rangefold.runtime.value.Zone;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The table functions {@code generate_series([start,] stop [, step])}, which includes the stop, and
 * {@code range}, which does not. Integers give BIGINT; dates and timestamps take an interval as the
 * step and give timestamps. A NULL argument gives no rows.
 */
public final class SeriesFunction {
  private static final String INCLUSIVE = "generate_series";
  private static final String EXCLUSIVE = "range";

  private final String name;
  private final DataType type;
  private final ZoneId zone;

  private SeriesFunction(String name, DataType type, ZoneId zone) {
    this.name = name;
    this.type = type;
    this.zone = zone;
  }

  public static boolean isNamed(String name) {
    return name.equals(INCLUSIVE) || name.equals(EXCLUSIVE);
  }

  public static ScannableTable call(
      String name, List<@Nullable Object> arguments, Map<String, Object> options, ZoneId zone) {
    if (arguments.isEmpty() || arguments.size() > 3 || !options.isEmpty()) {
      throw misuse(name);
    }
    List<@Nullable Object> full = new ArrayList<>(arguments);
    if (full.size() == 1) {
      full.add(0, 0L);
    }
    if (full.size() == 2) {
      full.add(1L);
    }
    return new SeriesFunction(name, typeOf(name, full), zone).table(full);
  }

  private static DataType typeOf(String name, List<@Nullable Object> arguments) {
    List<Object> given = arguments.stream().filter(Objects::nonNull).toList();
    if (arguments.get(2) instanceof Number || given.stream().allMatch(Number.class::isInstance)) {
      if (!given.stream().allMatch(SeriesFunction::mayBeExact)) {
        throw misuse(name);
      }
      int scale =
          given.stream()
              .mapToInt(each -> each instanceof BigDecimal d ? d.scale() : 0)
              .max()
              .orElse(0);
      return scale <= 0 ? DataType.BIGINT : DataType.decimal(DataType.MAX_WORD_DIGITS, scale);
    }
    return DataType.timestamp(
        given.stream().anyMatch(Instant.class::isInstance),
        given.stream().anyMatch(SeriesFunction::hasNanos));
  }

  private static boolean hasNanos(Object value) {
    DataType type =
        value instanceof String text
            ? TextParser.timestampType(text, false)
            : Conversions.typeOf(value, DataType.TIMESTAMP);
    return type.kind().hasNanos();
  }

  private static boolean mayBeExact(Object value) {
    return value instanceof String
        || (value instanceof Number && !(value instanceof Double || value instanceof Float));
  }

  private ScannableTable table(List<@Nullable Object> arguments) {
    if (arguments.contains(null)) {
      return evenlySpaced(1, 0, 1);
    }
    long start = word(requireNonNull(arguments.get(0)));
    long stop = word(requireNonNull(arguments.get(1)));
    if (arguments.get(2) instanceof Number step) {
      return evenlySpaced(start, stop, word(step));
    }
    DateValues.endsSeries(start);
    DateValues.endsSeries(stop);
    Interval step =
        (Interval) requireNonNull(Conversions.convert(arguments.get(2), DataType.INTERVAL, zone));
    long micros =
        Timestamps.of(
            Interval.orderDays(step.highWord(), step.micros()),
            Interval.orderMicros(step.micros()));
    long length = type.kind().hasNanos() ? Nanos.of(micros, 0) : micros;
    boolean evenDays = !type.kind().isZoned() || step.days() == 0;
    return step.months() == 0 && evenDays
        ? evenlySpaced(start, stop, length)
        : byCalendar(start, stop, step, count(start, stop, length));
  }

  private ScannableTable evenlySpaced(long start, long stop, long step) {
    long count = count(start, stop, step);
    return new SeriesTable(
        field(), statistics(start, stop, count), types -> new Series(types, start, step, count));
  }

  private ScannableTable byCalendar(long start, long stop, Interval step, long roughCount) {
    boolean rising = step.months() > 0 || step.days() > 0 || step.micros() > 0;
    if (rising && (step.months() < 0 || step.days() < 0 || step.micros() < 0)) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The step of " + name + " must not mix signs");
    }
    ZoneId clock = type.kind().isZoned() ? zone : ZoneOffset.UTC;
    return new SeriesTable(
        field(),
        statistics(start, stop, roughCount),
        types ->
            new SteppedSeries(
                types,
                query -> {
                  Zone offsets = new Zone(clock);
                  return LongStream.iterate(
                      start,
                      term -> term == stop ? name.equals(INCLUSIVE) : term < stop == rising,
                      term -> next(term, step, offsets));
                },
                roughCount));
  }

  /** A term beyond the range of nanoseconds is past the stop, as infinity is. */
  private long next(long term, Interval step, Zone clock) {
    if (!type.kind().hasNanos()) {
      return Timestamps.add(term, step, clock);
    }
    long micros = Timestamps.add(Nanos.micros(term), step, clock);
    return Nanos.holds(micros, Nanos.rest(term))
        ? Nanos.of(micros, Nanos.rest(term))
        : Infinity.withSign(type.kind(), micros);
  }

  private long count(long start, long stop, long step) {
    if (step == 0) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The step of " + name + " must not be zero");
    }
    BigInteger span = BigInteger.valueOf(stop).subtract(BigInteger.valueOf(start));
    BigInteger reach =
        (step < 0 ? span.negate() : span)
            .subtract(BigInteger.valueOf(name.equals(INCLUSIVE) ? 0 : 1));
    if (reach.signum() < 0) {
      return 0;
    }
    BigInteger count = reach.divide(BigInteger.valueOf(step).abs()).add(BigInteger.ONE);
    if (count.bitLength() >= Long.SIZE) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED, "A series cannot have over " + Long.MAX_VALUE + " rows");
    }
    return count.longValue();
  }

  private ColumnStatistics statistics(long start, long stop, long count) {
    double unit = Math.pow(10, type.scale());
    return new ColumnStatistics(
        (double) count, 0, Math.min(start, stop) / unit, Math.max(start, stop) / unit);
  }

  private Field field() {
    return new Field(name, type, false);
  }

  private long word(Object value) {
    return Values.word(type, requireNonNull(Conversions.convert(value, type, zone)));
  }

  private static RangefoldException misuse(String name) {
    return new RangefoldException(
        ErrorCode.UNKNOWN_FUNCTION,
        name
            + " takes ([start,] stop [, step]) as integers or decimals, or two dates or timestamps"
            + " and an interval");
  }
}
