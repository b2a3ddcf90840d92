package io.rangefold.engine.client;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the classes that applications use and the engine's {@link Values boxed forms}.
 */
public final class JavaValues {
  private static final int BARE_DECIMAL_SCALE = 9;
  private static final Map<Class<?>, Form> FORMS = new HashMap<>();

  /** How a Java class stands for a SQL type. */
  private record Form(
      DataType type, Function<Object, Object> toSql, BiFunction<Object, ZoneId, Object> fromSql) {}

  static {
    for (TypeKind kind : TypeKind.values()) {
      DataType type =
          kind == TypeKind.DECIMAL
              ? DataType.decimal(DataType.MAX_DIGITS, BARE_DECIMAL_SCALE)
              : DataType.of(kind);
      FORMS.put(Values.boxedClass(type), new Form(type, value -> value, (value, zone) -> value));
    }
    add(byte[].class, DataType.VARBINARY, byte[]::clone, (bytes, zone) -> (byte[]) bytes);
    add(
        BigInteger.class,
        DataType.decimal(DataType.MAX_DIGITS, 0),
        BigDecimal::new,
        (number, zone) -> ((BigDecimal) number).toBigInteger());
    add(
        UUID.class,
        DataType.VARCHAR,
        UUID::toString,
        (text, zone) -> UUID.fromString((String) text));
    add(
        ZonedDateTime.class,
        DataType.TIMESTAMPTZ,
        ZonedDateTime::toInstant,
        (instant, zone) -> ((Instant) instant).atZone(zone));
    add(
        OffsetDateTime.class,
        DataType.TIMESTAMPTZ,
        OffsetDateTime::toInstant,
        (instant, zone) -> OffsetDateTime.ofInstant((Instant) instant, zone));
    add(
        Duration.class,
        DataType.INTERVAL,
        JavaValues::interval,
        (interval, zone) -> duration((Interval) interval));
    add(
        Period.class,
        DataType.INTERVAL,
        JavaValues::interval,
        (interval, zone) -> period((Interval) interval));
  }

  private JavaValues() {}

  private static <T> void add(
      Class<T> javaClass,
      DataType type,
      Function<T, Object> toSql,
      BiFunction<Object, ZoneId, Object> fromSql) {
    FORMS.put(javaClass, new Form(type, toSql.compose(javaClass::cast), fromSql));
  }

  /** The SQL type that a class stands for. */
  public static DataType typeOf(Class<?> javaClass) {
    return form(Primitives.wrap(javaClass)).type;
  }

  /** The boxed form of a value, which later changes to the value do not reach. */
  public static @Nullable Object toSql(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof CharSequence || value instanceof Character) {
      return value.toString();
    }
    return form(value.getClass()).toSql.apply(value);
  }

  /** Converts a boxed value as CAST does, to the type that a class stands for. */
  public static <T> T fromSql(Object value, Class<T> javaClass, ZoneId zone) {
    if (javaClass.isInstance(value)) {
      return javaClass.cast(value);
    }
    Class<T> boxed = Primitives.wrap(javaClass);
    Form form = form(boxed);
    try {
      // A DECIMAL type would impose its scale.
      return boxed.cast(
          boxed == BigDecimal.class
              ? new BigDecimal(cast(value, DataType.VARCHAR, zone).toString().strip())
              : form.fromSql.apply(cast(value, form.type, zone), zone));
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_CAST,
          "The value '%s' cannot be read as %s"
              .formatted(cast(value, DataType.VARCHAR, zone), javaClass.getName()),
          e);
    }
  }

  private static Object cast(Object value, DataType type, ZoneId zone) {
    return requireNonNull(Conversions.convert(value, type, zone));
  }

  private static Form form(Class<?> javaClass) {
    Form form = FORMS.get(javaClass);
    if (form != null) {
      return form;
    } else if (javaClass.isEnum()) {
      return new Form(DataType.VARCHAR, value -> value, (name, zone) -> constant(javaClass, name));
    }
    throw new RangefoldException(
        ErrorCode.TYPE_MISMATCH, "No SQL type corresponds to " + javaClass.getTypeName());
  }

  private static Object constant(Class<?> enumClass, Object name) {
    for (Object constant : enumClass.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw new IllegalArgumentException("No such constant");
  }

  @SuppressWarnings("JavaDurationGetSecondsGetNano") // The two are used together.
  private static Interval interval(Duration duration) {
    return new Interval(
        0,
        0,
        Timestamps.scaled(duration.getSeconds(), MICROS_PER_SECOND, duration.getNano() / 1000));
  }

  private static Interval interval(Period period) {
    long months = 12L * period.getYears() + period.getMonths();
    if (months != (int) months) {
      throw Timestamps.outOfRange();
    }
    return new Interval((int) months, period.getDays(), 0);
  }

  private static Duration duration(Interval interval) {
    if (interval.months() != 0) {
      throw new ArithmeticException("Months have no fixed length");
    }
    return Duration.ofDays(interval.days()).plus(interval.micros(), ChronoUnit.MICROS);
  }

  private static Period period(Interval interval) {
    if (interval.micros() != 0) {
      throw new ArithmeticException("A period has no time of day");
    }
    return Period.of(0, interval.months(), interval.days()).normalized();
  }
}
