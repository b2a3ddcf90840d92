package io.rangefold.engine.mapping;

import com.google.common.primitives.Primitives;
import com.google.common.reflect.TypeToken;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the properties of a bean, which are its public getters and public fields. Those that the
 * JDK declares do not count, so a {@code File} or a {@code Date} is not a bean.
 */
final class Beans {
  private static final Pattern GETTER = Pattern.compile("(get|is)(\\P{Ll}.*)");

  private Beans() {}

  static boolean isOfJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  /** In the order in which the class declares their fields, and then by name. */
  static List<Property> properties(Class<?> type) {
    Map<String, Property> found = new TreeMap<>();
    for (Field field : type.getFields()) {
      if (isOwn(field) && !Modifier.isTransient(field.getModifiers())) {
        found.putIfAbsent(field.getName(), field(type, field));
      }
    }
    // A bridge's types are erased, so it counts only if it is all that there is.
    Stream.of(type.getMethods())
        .filter(Beans::isOwn)
        .sorted(
            Comparator.comparing((Method method) -> !method.isBridge())
                .thenComparing(Method::getName))
        .flatMap(method -> Stream.ofNullable(property(type, method)))
        .forEach(property -> found.put(property.name(), property));
    List<Property> ordered = new ArrayList<>();
    declaredFields(type)
        .flatMap(field -> Stream.ofNullable(found.remove(field.getName())))
        .forEach(ordered::add);
    ordered.addAll(found.values());
    return List.copyOf(ordered);
  }

  private static boolean isOwn(Member member) {
    return !Modifier.isStatic(member.getModifiers()) && !isOfJdk(member.getDeclaringClass());
  }

  private static Stream<Field> declaredFields(@Nullable Class<?> type) {
    return type == null
        ? Stream.empty()
        : Stream.concat(declaredFields(type.getSuperclass()), Stream.of(type.getDeclaredFields()));
  }

  private static Property field(Class<?> owner, Field field) {
    return new Property(
        owner,
        field.getName(),
        field.getGenericType(),
        Getter.of(field),
        Modifier.isFinal(field.getModifiers()) ? null : Members.setter(field));
  }

  /** The property that a method gets, or null if it is no getter. */
  private static @Nullable Property property(Class<?> owner, Method method) {
    Matcher name = GETTER.matcher(method.getName());
    Class<?> result = method.getReturnType();
    if (!name.matches()
        || method.getParameterCount() > 0
        || result == void.class
        || (name.group(1).equals("is") && Primitives.wrap(result) != Boolean.class)) {
      return null;
    }
    String property = decapitalize(name.group(2));
    BiConsumer<Object, @Nullable Object> setter = setter(owner, "set" + name.group(2), method);
    return new Property(
        owner,
        property,
        method.getGenericReturnType(),
        Getter.of(method),
        setter == null ? fieldSetter(property, method) : setter);
  }

  /** Sets the field behind a getter that has no setter, as the key of an entity often does. */
  private static @Nullable BiConsumer<Object, @Nullable Object> fieldSetter(
      String name, Method getter) {
    return declaredFields(getter.getDeclaringClass())
        .filter(field -> isOwn(field) && !Modifier.isFinal(field.getModifiers()))
        .filter(field -> field.getName().equals(name))
        .filter(field -> field.getGenericType().equals(getter.getGenericReturnType()))
        .reduce((inherited, nearer) -> nearer)
        .map(Members::setter)
        .orElse(null);
  }

  /**
   * As JavaBeans has it: {@code getUrl} gives {@code url}, and {@code getURL} gives {@code URL}.
   */
  private static String decapitalize(String name) {
    return name.length() > 1 && Character.isUpperCase(name.charAt(1))
        ? name
        : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  /** The setter of a property that is got as an {@code Optional} may take its content. */
  private static @Nullable BiConsumer<Object, @Nullable Object> setter(
      Class<?> owner, String name, Method getter) {
    TypeToken<?> got = TypeToken.of(getter.getGenericReturnType());
    Method same = method(owner, name, getter.getReturnType());
    if (same != null || getter.getReturnType() != Optional.class) {
      return same == null ? null : Members.setter(same);
    }
    Method plain =
        method(owner, name, got.resolveType(Optional.class.getTypeParameters()[0]).getRawType());
    if (plain == null) {
      return null;
    }
    BiConsumer<Object, @Nullable Object> setter = Members.setter(plain);
    return (bean, optional) -> setter.accept(bean, OptionalType.unwrap(optional));
  }

  private static @Nullable Method method(Class<?> owner, String name, Class<?> parameter) {
    try {
      return owner.getMethod(name, parameter);
    } catch (NoSuchMethodException e) {
      return null;
    }
  }
}
