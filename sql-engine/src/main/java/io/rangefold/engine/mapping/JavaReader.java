package io.rangefold.engine.mapping;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.NestedValue;
import java.lang.reflect.Type;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads boxed values as one Java type, where their SQL type is not known beforehand. */
public final class JavaReader {
  private final JavaType type;
  private final Type boxed;
  private final String place;
  private final ZoneId zone;
  private volatile @Nullable Bound last;

  private record Bound(Object source, Converter converter) {}

  /** Errors name the place. */
  public JavaReader(Type type, String place, ZoneId zone) {
    this.place = place;
    this.type = JavaType.of(type);
    boxed = type instanceof Class<?> plain ? Primitives.wrap(plain) : type;
    this.zone = zone;
  }

  public Object read(Object value) {
    return value.getClass() == boxed ? value : convert(value);
  }

  private Object convert(Object value) {
    Object source = value instanceof NestedValue nested ? nested.type() : value.getClass();
    Bound bound = last;
    if (bound == null || !bound.source.equals(source)) {
      DataType own = Conversions.typeOf(value, DataType.VARCHAR);
      bound =
          new Bound(source, RangefoldException.in(place, () -> type.fromSql(own, zone)).in(place));
      last = bound;
    }
    return requireNonNull(bound.converter.convert(value));
  }
}
