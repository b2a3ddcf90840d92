package io.rangefold.engine.mapping;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads one property of an application's objects. A scan calls it for each row. */
public final class Getter implements Function<Object, @Nullable Object> {
  private final Member member;
  private final MethodHandle typed;
  private final MethodHandle boxing;

  private Getter(Member member, MethodHandle typed) {
    this.member = member;
    this.typed = typed;
    boxing = typed.asType(methodType(Object.class, Object.class));
  }

  static Getter of(Method method) {
    method.trySetAccessible();
    return new Getter(method, Members.call(method, () -> MethodHandles.lookup().unreflect(method)));
  }

  static Getter of(Field field) {
    field.trySetAccessible();
    return new Getter(
        field, Members.call(field, () -> MethodHandles.lookup().unreflectGetter(field)));
  }

  @Override
  public @Nullable Object apply(Object instance) {
    try {
      return (Object) boxing.invokeExact(instance);
    } catch (Throwable e) {
      throw Members.threw(member, e);
    }
  }

  /** Reads a primitive number or a boolean as a column's word, without boxing it. */
  public ToLongFunction<Object> words() {
    Class<?> result = typed.type().returnType();
    boolean floating = result == double.class || result == float.class;
    MethodHandle handle =
        MethodHandles.explicitCastArguments(
            typed.asType(methodType(result, Object.class)),
            methodType(floating ? double.class : long.class, Object.class));
    return instance -> {
      try {
        return floating
            ? Double.doubleToLongBits((double) handle.invokeExact(instance))
            : (long) handle.invokeExact(instance);
      } catch (Throwable e) {
        throw Members.threw(member, e);
      }
    };
  }
}
