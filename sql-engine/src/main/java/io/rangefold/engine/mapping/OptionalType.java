package io.rangefold.engine.mapping;

import io.rangefold.runtime.type.DataType;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An {@code Optional} or one of its primitive forms, which is empty for NULL. */
record OptionalType(Class<?> javaClass, JavaType content) implements JavaType {
  static @Nullable Object unwrap(@Nullable Object optional) {
    if (optional instanceof OptionalInt number) {
      return number.isPresent() ? (Object) number.getAsInt() : null;
    } else if (optional instanceof OptionalLong number) {
      return number.isPresent() ? (Object) number.getAsLong() : null;
    } else if (optional instanceof OptionalDouble number) {
      return number.isPresent() ? (Object) number.getAsDouble() : null;
    }
    return optional == null ? null : ((Optional<?>) optional).orElse(null);
  }

  private Object wrap(@Nullable Object value) {
    if (javaClass == OptionalInt.class) {
      return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
    } else if (javaClass == OptionalLong.class) {
      return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
    } else if (javaClass == OptionalDouble.class) {
      return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
    }
    return Optional.ofNullable(value);
  }

  @Override
  public DataType typeFor(Iterable<?> values, Typing typing) {
    return content.typeFor(Parts.of(values, OptionalType::unwrap), typing);
  }

  @Override
  public Converter toSql(DataType target, boolean exact) {
    Converter converter = content.toSql(target, exact);
    return optional -> converter.convert(unwrap(optional));
  }

  @Override
  public Converter fromSql(DataType source, ZoneId zone) {
    Converter converter = content.fromSql(source, zone);
    return value -> wrap(value == null ? null : converter.convert(value));
  }
}
