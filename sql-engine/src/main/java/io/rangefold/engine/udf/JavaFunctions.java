package io.rangefold.engine.udf;

import io.rangefold.engine.function.Signature;
import io.rangefold.engine.function.UserFunction;
import io.rangefold.engine.mapping.Converter;
import io.rangefold.engine.mapping.JavaReader;
import io.rangefold.engine.mapping.JavaType;
import io.rangefold.engine.mapping.ParameterObjects;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes volatile scalar functions of an application's code. */
public final class JavaFunctions {
  private JavaFunctions() {}

  /** A function whose body takes and gives objects of the given classes. */
  public static UserFunction boxed(
      String name,
      List<? extends Type> arguments,
      Type result,
      UserFunction.Boxed body,
      ZoneId zone) {
    Signature signature = signature(arguments, result);
    List<JavaReader> readers = readers(arguments, zone);
    Converter toSql = resultConverter(result, signature);
    UserFunction.Boxed converting =
        values -> {
          Object[] converted = new Object[values.size()];
          Arrays.setAll(converted, i -> readers.get(i).read(values.get(i)));
          return toSql.convert(body.apply(Arrays.asList(converted)));
        };
    return new UserFunction(name, signature, false, converting);
  }

  static List<JavaReader> readers(List<? extends Type> arguments, ZoneId zone) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> new JavaReader(arguments.get(i), "argument " + (i + 1), zone))
        .toList();
  }

  /** A single value keeps its digits, since whether it has nanoseconds depends on the call. */
  static Converter resultConverter(Type result, Signature signature) {
    Converter converter =
        signature.result().isNested()
            ? JavaType.of(result).toSql(signature.result(), false)
            : value -> ParameterObjects.box(value, null);
    Converter named = converter.in("the result");
    return value -> value == null || ParameterObjects.isPlain(value) ? value : named.convert(value);
  }

  /** An overload for each public static method of a class that has the given name. */
  public static List<UserFunction> ofMethods(
      String name, Class<?> owner, String methodName, ZoneId zone) {
    String place = owner.getName() + "." + methodName;
    List<UserFunction> overloads = new ArrayList<>();
    for (Method method : owner.getMethods()) {
      if (method.getName().equals(methodName) && Modifier.isStatic(method.getModifiers())) {
        UserFunction added = ofMethod(name, method, zone);
        if (overloads.stream()
            .anyMatch(other -> other.signature().conflictsWith(added.signature()))) {
          throw invalid(
              "Two overloads of "
                  + place
                  + " both stand for "
                  + Signature.describe(name, added.signature().parameters()));
        }
        overloads.add(added);
      }
    }
    if (overloads.isEmpty()) {
      throw invalid("There is no public static method " + place);
    }
    return overloads;
  }

  private static UserFunction ofMethod(String name, Method method, ZoneId zone) {
    if (!method.trySetAccessible()) {
      throw invalid(
          "Make "
              + method.getDeclaringClass().getName()
              + " public and exported, or open its package to Rangefold");
    }
    List<Class<?>> arguments = List.of(method.getParameterTypes());
    Class<?> result = method.getReturnType();
    try {
      return result.isPrimitive() && arguments.stream().allMatch(Class::isPrimitive)
          ? new UserFunction(
              name, signature(arguments, result), false, UnboxedMethods.of(name, method))
          : boxed(
              name,
              List.of(method.getGenericParameterTypes()),
              method.getGenericReturnType(),
              values -> invoke(method, values),
              zone);
    } catch (RangefoldException e) {
      throw new RangefoldException(e.code(), e.getMessage() + ", in " + method, e);
    }
  }

  private static @Nullable Object invoke(Method method, List<Object> values) throws Exception {
    try {
      return method.invoke(null, values.toArray());
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Exception thrown ? thrown : e;
    }
  }

  /** The parts of an argument may be of any type, as in a plain {@code List}. */
  static Signature signature(List<? extends Type> arguments, Type result) {
    DataType given = JavaType.of(result).declaredType();
    if (given.contains(DataType.UNTYPED::equals)) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "The result's class %s does not tell its SQL type; use an array, a record, or a method with a generic type"
              .formatted(result.getTypeName()));
    }
    return new Signature(arguments.stream().map(JavaFunctions::argumentType).toList(), given);
  }

  private static DataType argumentType(Type argument) {
    DataType type = JavaType.of(argument).declaredType();
    if (type.equals(DataType.UNTYPED)) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH, "No SQL type corresponds to " + argument.getTypeName());
    }
    return type;
  }

  private static RangefoldException invalid(String message) {
    return new RangefoldException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
