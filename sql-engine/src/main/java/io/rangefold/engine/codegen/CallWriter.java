package io.rangefold.engine.codegen;

import io.rangefold.engine.function.Routine;
import io.rangefold.engine.function.UserFunction;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.function.Arithmetic;
import io.rangefold.runtime.function.Comparisons;
import io.rangefold.runtime.function.Derived;
import io.rangefold.runtime.function.ListIndex;
import io.rangefold.runtime.function.NumberCasts;
import io.rangefold.runtime.function.SafeForZero;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Zone;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Writes calls of routines and user functions, which are skipped where an operand is NULL. */
record CallWriter(JavaMethod method) {
  private static final Set<Class<?>> QUICK_OWNERS =
      Set.of(Arithmetic.class, Comparisons.class, NumberCasts.class);

  Value invoke(Routine routine, DataType type, List<Value> operands) {
    String anyNull = Value.anyNull(operands);
    String isNull =
        anyNull.equals(Value.NEVER) ? anyNull : method.variable("boolean", "isNull", anyNull);
    Value result = Value.declare(method, type, isNull);
    if (result.isNullable() && type.isOneWord() && takesZeros(routine)) {
      // A branch would be mispredicted where NULLs are many.
      String word = call(routine, type, operands).word();
      String masked = "(%s) & ~Masks.of(%s)".formatted(word, isNull);
      method.add("%s = %s;", result.main(), Value.fromWord(type, masked));
    } else {
      unlessNull(result, () -> result.assign(method, call(routine, type, operands)));
    }
    return result;
  }

  /** Whether a routine is quick, and cannot fail where an operand is 0, as that of a NULL is. */
  private static boolean takesZeros(Routine routine) {
    Method target = routine.method();
    return QUICK_OWNERS.contains(target.getDeclaringClass())
        && Arrays.stream(target.getParameterTypes()).noneMatch(Text.class::equals)
        && (routine.isTotal(operand -> false) || target.isAnnotationPresent(SafeForZero.class));
  }

  Value apply(UserFunction function, List<Value> operands) {
    String isNull = method.variable("boolean", "isNull", Value.anyNull(operands));
    Value result = Value.declare(method, function.signature().result(), isNull);
    unlessNull(
        result,
        () -> {
          if (function.code() instanceof UserFunction.Unboxed code) {
            applyUnboxed(code, operands, result);
          } else if (function.code() instanceof UserFunction.Boxed code) {
            applyBoxed(function, code, operands, result);
          }
        });
    return result;
  }

  private void applyUnboxed(UserFunction.Unboxed code, List<Value> operands, Value result) {
    int arity = operands.size();
    String words = method.slot(long[].class, "operands", runner -> new long[arity]);
    for (int i = 0; i < arity; i++) {
      method.add("%s[%s] = %s;", words, i, operands.get(i).word());
    }
    method.add("%s.checkCancelled();", method.slot(Query.class, "query", Runner::query));
    String call =
        method.slot(UserFunction.Unboxed.class, "user", runner -> code) + ".apply(" + words + ")";
    method.add("%s = %s;", result.main(), Value.fromWord(result.type(), call));
  }

  private void applyBoxed(
      UserFunction function, UserFunction.Boxed code, List<Value> operands, Value result) {
    String call =
        method.slot(UserCall.class, "user", runner -> new UserCall(function, code, runner.query()));
    for (int i = 0; i < operands.size(); i++) {
      operands.get(i).store(method, method.variable("Cell", "cell", call + ".operands[" + i + "]"));
    }
    Value cell = Value.inCell(result.type(), method.variable("Cell", "cell", call + ".call()"));
    result.assign(method, cell);
    method.add("%s = %s;", result.isNull(), cell.isNull());
  }

  Value extreme(Operation.Extreme extreme, DataType type, Value left, Value right) {
    List<Value> ordered = extreme.greatest() ? List.of(left, right) : List.of(right, left);
    String takesRight = invoke(extreme.less(), DataType.BOOLEAN, ordered).main() + " != 0";
    boolean nullable = left.isNullable() && right.isNullable();
    Value result =
        Value.declare(
            method,
            type,
            nullable
                ? method.variable("boolean", "isNull", left.isNull() + " & " + right.isNull())
                : Value.NEVER);
    method.add("if (%s) {", left.isNullable() ? left.isNull() + " || " + takesRight : takesRight);
    result.assign(method, right);
    method.add("} else {");
    result.assign(method, left);
    method.add("}");
    return result;
  }

  private void unlessNull(Value result, Runnable statements) {
    if (result.isNullable()) {
      method.add("if (!%s) {", result.isNull());
    }
    statements.run();
    if (result.isNullable()) {
      method.add("}");
    }
  }

  /** The routine's result in the variables' terms. */
  private Value call(Routine routine, DataType type, List<Value> operands) {
    Method target = routine.method();
    String call =
        target.getDeclaringClass().getName()
            + "."
            + target.getName()
            + arguments(routine, type, operands);
    if (target.getReturnType() == Int128.class) {
      String wide = method.variable("Int128", "wide", call);
      return new Value(type, wide + ".low()", wide + ".high()", Value.NEVER, null);
    } else if (target.getReturnType() == Interval.class) {
      String interval = method.variable("Interval", "interval", call);
      return new Value(type, interval + ".micros()", interval + ".highWord()", Value.NEVER, null);
    }
    return Value.of(
        type, target.getReturnType() == boolean.class ? call + " ? 1L : 0L" : call, Value.NEVER);
  }

  private String arguments(Routine routine, DataType type, List<Value> operands) {
    StringJoiner arguments = new StringJoiner(", ", "(", ")");
    Iterator<Value> remaining = operands.iterator();
    Iterator<DataType> types =
        List.of(operands.isEmpty() ? type : operands.get(0).type(), type).iterator();
    Class<?>[] parameters = routine.method().getParameterTypes();
    for (int i = 0; i < parameters.length; i++) {
      Class<?> parameter = parameters[i];
      if (routine.isResultBuffer(i)) {
        arguments.add(
            method.slot(Text.class, "buffer", runner -> new Text(runner.query())) + ".clear()");
      } else if (parameter == DataType.class) {
        DataType next = types.next();
        arguments.add(method.slot(parameter, "type", runner -> next));
      } else if (parameter == NestedCodec.class) {
        NestedCodec codec = new NestedCodec(operands.get(0).type());
        arguments.add(method.slot(parameter, "codec", runner -> codec));
      } else if (parameter == ListIndex.class) {
        DataType list = operands.get(0).type();
        arguments.add(
            method.slot(parameter, "index", runner -> new ListIndex(list, runner.query())));
      } else if (parameter == Query.class) {
        arguments.add(method.slot(parameter, "query", Runner::query));
      } else if (parameter == Zone.class) {
        arguments.add(
            method.slot(
                parameter, "zone", runner -> new Zone(runner.query().options().timeZone())));
      } else if (parameter == Derived.class) {
        arguments.add(method.slot(parameter, "derived", runner -> new Derived<>(runner.query())));
      } else {
        arguments.add(remaining.next().as(parameter));
      }
    }
    return arguments.toString();
  }
}
