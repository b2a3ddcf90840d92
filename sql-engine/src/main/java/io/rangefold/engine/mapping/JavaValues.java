package io.rangefold.engine.mapping;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import com.google.common.primitives.Primitives;
import io.rangefold.engine.session.TimestampTypes;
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
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Converts between the classes that applications use for single values and the engine's {@link
 * Values boxed forms}.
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
      FORMS.putIfAbsent(
          Values.boxedClass(type), new Form(type, value -> value, (value, zone) -> value));
    }
    add(byte[].class, DataType.VARBINARY, byte[]::clone, (bytes, zone) -> (byte[]) bytes);
    add(
        BigInteger.class,
        DataType.decimal(DataType.MAX_DIGITS, 0),
        BigDecimal::new,
        (number, zone) -> ((BigDecimal) number).toBigInteger());
    add(
        Character.class,
        DataType.VARCHAR,
        String::valueOf,
        (text, zone) -> character((String) text));
    add(
        ZonedDateTime.class,
        DataType.TIMESTAMPTZ,
        time -> instant(time.toOffsetDateTime()),
        (instant, zone) -> zoned((Instant) instant, zone));
    add(
        OffsetDateTime.class,
        DataType.TIMESTAMPTZ,
        JavaValues::instant,
        (instant, zone) -> offset((Instant) instant, zone));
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

  /** Whether a class stands for single values. */
  public static boolean knows(Class<?> javaClass) {
    return FORMS.containsKey(javaClass)
        || (javaClass.isPrimitive() && javaClass != void.class)
        || Enum.class.isAssignableFrom(javaClass)
        || CharSequence.class.isAssignableFrom(javaClass);
  }

  /** The class that the values of a type have unless another is asked for. */
  public static Class<?> classOf(DataType type) {
    if (type.isNested()) {
      return type.kind() == TypeKind.LIST ? List.class : Map.class;
    }
    return type.kind() == TypeKind.JSON ? String.class : Values.boxedClass(type);
  }

  /** The SQL type that a class stands for. */
  static DataType typeOf(Class<?> javaClass) {
    return form(Primitives.wrap(javaClass)).type;
  }

  /** The boxed form of a value, which later changes to the value do not reach. */
  static Object toSql(Object value) {
    if (value instanceof Instant || value instanceof LocalDateTime) {
      return value;
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof CharSequence) {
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
              ? decimal(value, zone)
              : form.fromSql.apply(
                  cast(value, TimestampTypes.suiting(value, form.type), zone), zone));
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_CAST,
          "The value '%s' cannot be read as %s"
              .formatted(cast(value, DataType.VARCHAR, zone), javaClass.getName()),
          e);
    }
  }

  private static Object cast(Object value, DataType type, ZoneId zone) {
    Object converted = Conversions.convert(value, type, zone);
    if (converted == null) {
      throw new DateTimeException("An infinite timestamp has no time of day");
    }
    return converted;
  }

  private static BigDecimal decimal(Object value, ZoneId zone) {
    Object number = value instanceof Boolean ? cast(value, DataType.INTEGER, zone) : value;
    return new BigDecimal(cast(number, DataType.VARCHAR, zone).toString().strip());
  }

  /** The {@code MAX} and {@code MIN} of each class stand for the infinities. */
  private static Instant instant(OffsetDateTime time) {
    if (time.equals(OffsetDateTime.MAX)) {
      return Instant.MAX;
    }
    return time.equals(OffsetDateTime.MIN) ? Instant.MIN : time.toInstant();
  }

  private static OffsetDateTime offset(Instant instant, ZoneId zone) {
    if (instant.equals(Instant.MAX)) {
      return OffsetDateTime.MAX;
    }
    return instant.equals(Instant.MIN)
        ? OffsetDateTime.MIN
        : OffsetDateTime.ofInstant(instant, zone);
  }

  private static ZonedDateTime zoned(Instant instant, ZoneId zone) {
    boolean infinite = instant.equals(Instant.MAX) || instant.equals(Instant.MIN);
    return infinite ? offset(instant, zone).toZonedDateTime() : instant.atZone(zone);
  }

  private static Form form(Class<?> javaClass) {
    Form form = FORMS.get(javaClass);
    if (form != null) {
      return form;
    } else if (!knows(javaClass)) {
      throw unknown(javaClass);
    }
    return new Form(DataType.VARCHAR, value -> value, (text, zone) -> fromText(javaClass, text));
  }

  static RangefoldException unknown(Class<?> javaClass) {
    boolean legacy = Date.class.isAssignableFrom(javaClass) || javaClass == Calendar.class;
    return new RangefoldException(
        ErrorCode.TYPE_MISMATCH,
        "No SQL type corresponds to "
            + javaClass.getTypeName()
            + (legacy ? "; use a class of java.time" : ""));
  }

  /** The converter for a type of which no value but NULL can be read as a class. */
  static Converter onlyNull(DataType source, Class<?> javaClass) {
    return Converter.unlessNull(
        value -> {
          throw unreadable(source, javaClass);
        });
  }

  public static RangefoldException unreadable(DataType source, Class<?> javaClass) {
    return new RangefoldException(
        ErrorCode.TYPE_MISMATCH,
        "A value of type %s cannot be read as %s".formatted(source, javaClass.getTypeName()));
  }

  public static RangefoldException equalKeys() {
    return new RangefoldException(
        ErrorCode.INVALID_CAST, "Two keys of a MAP are equal when they are converted");
  }

  private static Character character(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException("Not one character");
    }
    return text.charAt(0);
  }

  private static Object fromText(Class<?> javaClass, Object text) {
    if (javaClass.isInstance(text)) {
      return text;
    }
    for (Object constant : javaClass.isEnum() ? javaClass.getEnumConstants() : new Object[0]) {
      if (((Enum<?>) constant).name().equals(text)) {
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
