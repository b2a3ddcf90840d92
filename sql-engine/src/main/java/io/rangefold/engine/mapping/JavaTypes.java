package io.rangefold.engine.mapping;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.reflect.TypeToken;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Finds the {@link JavaType} of a class or a generic type, and those of its parts. */
final class JavaTypes {
  private static final Map<Class<?>, Class<?>> PRIMITIVE_OPTIONALS =
      Map.of(
          OptionalInt.class, Integer.class,
          OptionalLong.class, Long.class,
          OptionalDouble.class, Double.class);

  /** The values refer to their classes, so they are soft, or no class could be unloaded. */
  private static final LoadingCache<Class<?>, JavaType> OF_CLASS =
      Caffeine.newBuilder()
          .weakKeys()
          .softValues()
          .executor(Runnable::run)
          .build(type -> new JavaTypes().resolve(type));

  /** The types whose parts are being resolved. */
  private final List<TypeToken<?>> enclosing = new ArrayList<>();

  /** The properties that lead to the type that is being resolved. */
  private final List<String> path = new ArrayList<>();

  private JavaTypes() {}

  static JavaType of(Type type) {
    return type instanceof Class<?> plain ? OF_CLASS.get(plain) : new JavaTypes().resolve(type);
  }

  private JavaType resolve(Type type) {
    if (type instanceof WildcardType wildcard) {
      return resolve(wildcard.getUpperBounds()[0]);
    }
    TypeToken<?> token = TypeToken.of(type);
    Class<?> raw = token.getRawType();
    if (JavaValues.knows(raw)) {
      return new ScalarType(raw);
    } else if (raw == Optional.class) {
      return new OptionalType(raw, argument(token, Optional.class, 0));
    } else if (PRIMITIVE_OPTIONALS.containsKey(raw)) {
      return new OptionalType(raw, resolve(PRIMITIVE_OPTIONALS.get(raw)));
    } else if (raw == Object.class || raw == Number.class) {
      return new DynamicType(raw);
    } else if (raw.isArray()) {
      return new ListType(raw, resolve(requireNonNull(token.getComponentType()).getType()));
    } else if ((enclosing.contains(token) && !Beans.isOfJdk(raw))
        || enclosing.size() > DataType.MAX_DEPTH) {
      // Classes that refer to one another could be walked in very many orders, so this walk ends.
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "No SQL type corresponds to a class that contains itself: %s -> %s"
              .formatted(String.join(" -> ", path), raw.getSimpleName()));
    }
    enclosing.add(token);
    JavaType composite = composite(token, raw);
    enclosing.remove(enclosing.size() - 1);
    return composite;
  }

  private JavaType composite(TypeToken<?> token, Class<?> raw) {
    if (raw == Iterable.class || Collection.class.isAssignableFrom(raw)) {
      return new ListType(raw, argument(token, Iterable.class, 0));
    } else if (Map.class.isAssignableFrom(raw)) {
      return new MapType(raw, argument(token, Map.class, 0), argument(token, Map.class, 1));
    }
    ObjectClass objects = ObjectClass.of(raw);
    List<JavaType> types = new ArrayList<>();
    for (Property property : objects.properties()) {
      path.add(property.toString());
      types.add(resolve(token.resolveType(property.type()).getType()));
      path.remove(path.size() - 1);
    }
    return types.isEmpty() ? new ScalarType(raw) : new ObjectType(objects, types);
  }

  private JavaType argument(TypeToken<?> token, Class<?> generic, int index) {
    return resolve(token.resolveType(generic.getTypeParameters()[index]).getType());
  }
}
