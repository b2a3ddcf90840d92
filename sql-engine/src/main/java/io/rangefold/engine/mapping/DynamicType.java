package io.rangefold.engine.mapping;

import io.rangefold.engine.type.Coercion;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A type, such as {@code Object}, that leaves it to each value to say what it is. */
record DynamicType(Class<?> javaClass) implements JavaType {
  @Override
  public DataType typeFor(Iterable<?> values, Typing typing) {
    Map<Class<?>, List<Object>> byClass = new LinkedHashMap<>();
    // A collection that holds itself twice would otherwise double the work at each level.
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Object value : Parts.present(values)) {
      if (JavaValues.knows(value.getClass()) || seen.add(value)) {
        byClass.computeIfAbsent(value.getClass(), key -> new ArrayList<>()).add(value);
      }
    }
    return common(
        byClass.entrySet().stream()
            .map(group -> typeOf(group.getKey()).typeFor(group.getValue(), typing)));
  }

  /** The type of an object of a class, which is never dynamic again. */
  static JavaType typeOf(Class<?> own) {
    return own == Object.class ? new ScalarType(own) : JavaType.of(own);
  }

  /** The one type that holds the values of all these, whatever the time zone. */
  static DataType common(Stream<DataType> types) {
    return types.reduce(
        DataType.UNTYPED,
        (one, other) -> {
          DataType both = Coercion.common(one, other);
          if (both == null || mixesZones(one, other)) {
            throw new RangefoldException(
                ErrorCode.TYPE_MISMATCH,
                "Objects of the types %s and %s cannot be mixed".formatted(one, other));
          }
          return both;
        });
  }

  private static boolean mixesZones(DataType one, DataType other) {
    if (one.kind().isDated() && other.kind().isDated()) {
      return one.kind().isZoned() != other.kind().isZoned();
    }
    return one.kind() == other.kind()
        && IntStream.range(0, other.fields().size())
            .anyMatch(
                i ->
                    one.counterpart(other, i) >= 0
                        && mixesZones(one.part(one.counterpart(other, i)), other.part(i)));
  }

  @Override
  public Converter toSql(DataType target, boolean exact) {
    Map<Class<?>, Converter> converters = new ConcurrentHashMap<>();
    return Converter.unlessNull(
        value ->
            converters
                .computeIfAbsent(value.getClass(), own -> converter(value, target, exact))
                .convert(value));
  }

  /** The value need not be among those that gave the type, so it must prove to fit. */
  private static Converter converter(Object value, DataType target, boolean exact) {
    JavaType type = typeOf(value.getClass());
    DataType own = type.typeFor(List.of(value), Typing.ALL.expecting(target));
    DataType both = common(Stream.of(own, target));
    if (both.kind() != target.kind() && !target.kind().isTimestamp()) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "A %s does not fit %s, the type of the values before it"
              .formatted(value.getClass().getTypeName(), target));
    }
    return type.toSql(target, exact);
  }

  @Override
  public Converter fromSql(DataType source, ZoneId zone) {
    Class<?> own = JavaValues.classOf(source);
    return javaClass.isAssignableFrom(own)
        ? JavaType.of(own).fromSql(source, zone)
        : JavaValues.onlyNull(source, javaClass);
  }
}
