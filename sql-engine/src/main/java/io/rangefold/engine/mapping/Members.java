package io.rangefold.engine.mapping;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls the members of an application's classes, and reports what they throw. */
final class Members {
  private Members() {}

  interface Call<T extends @Nullable Object> {
    T run() throws ReflectiveOperationException;
  }

  static Function<@Nullable Object[], Object> constructor(Constructor<?> constructor) {
    constructor.trySetAccessible();
    return arguments -> call(constructor, () -> constructor.newInstance(arguments));
  }

  static BiConsumer<Object, @Nullable Object> setter(Method method) {
    method.trySetAccessible();
    return (instance, value) -> call(method, () -> method.invoke(instance, value));
  }

  static BiConsumer<Object, @Nullable Object> setter(Field field) {
    field.trySetAccessible();
    return (instance, value) ->
        call(
            field,
            () -> {
              field.set(instance, value);
              return instance;
            });
  }

  static <T extends @Nullable Object> T call(Member member, Call<T> call) {
    try {
      return call.run();
    } catch (InvocationTargetException e) {
      throw threw(member, e.getCause());
    } catch (ReflectiveOperationException e) {
      String advice =
          e instanceof InstantiationException
              ? "%s is abstract, so no object of it can be made"
              : "Make %s public and exported, or open its package to Rangefold";
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, advice.formatted(member.getDeclaringClass().getName()), e);
    }
  }

  static RangefoldException threw(Member member, @Nullable Throwable cause) {
    String owner = member.getDeclaringClass().getName();
    String name = member instanceof Constructor ? owner : owner + "." + member.getName();
    return new RangefoldException(ErrorCode.INVALID_ARGUMENT, name + " threw " + cause, cause);
  }
}
